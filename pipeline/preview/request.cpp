#include "pipeline/preview/request.h"

#include <algorithm>

namespace lamina::preview {
namespace {

Index indexWithin(Index index, Index length) {
  return std::clamp<Index>(index, 0, length - 1);
}

}  // namespace

Position Position::within(const Shape& shape) const {
  return {indexWithin(t, shape.t), indexWithin(c, shape.c), indexWithin(z, shape.z)};
}

std::vector<Box> Request::boxesIn(const StackInfo& stack) const {
  const Shape& shape = stack.shape;
  const Position at = position.within(shape);
  std::vector<Box> boxes;
  for (Index c = 0; c < shape.c; ++c) {
    if (c != at.c && (!composite || hidden_channels.contains(stack.originOf(c)))) continue;
    boxes.push_back(shape.volume(at.t, c).slice(at.z));
  }
  return boxes;
}

bool Request::sharesSteps(const Request& other, std::size_t steps) const {
  return dataset == other.dataset && series == other.series && recipe.steps.size() >= steps &&
         other.recipe.steps.size() >= steps &&
         std::equal(recipe.steps.begin(), recipe.steps.begin() + std::ptrdiff_t(steps),
                    other.recipe.steps.begin());
}

}  // namespace lamina::preview
