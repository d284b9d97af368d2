#include "core/box.h"

#include "core/text.h"

namespace lamina {

bool Shape::contains(const Box& box) const {
  const auto inside = [](Range range, Index length) {
    return !range.empty() && Range{0, length}.contains(range);
  };
  return Range{0, t}.contains(box.t) && Range{0, c}.contains(box.c) && inside(box.z, z) && inside(box.y, y) &&
         inside(box.x, x);
}

Box Shape::grow(const Box& box, const Zyx<Index>& margin) const {
  return {box.t, box.c, box.z.grown(margin.z).within({0, z}), box.y.grown(margin.y).within({0, y}),
          box.x.grown(margin.x).within({0, x})};
}

std::string describe(const Shape& shape) {
  std::string text = concat(shape.x, " x ", shape.y);
  if (shape.z > 1) text += concat(" x ", shape.z);
  if (shape.c > 1) text += concat(", ", shape.c, " channels");
  if (shape.t > 1) text += concat(", ", shape.t, " time points");
  return text;
}

}  // namespace lamina
