#include "io/opening.h"

#include "io/plane_order.h"

namespace lamina::io {

std::shared_ptr<const File> Opening::openFile(const std::filesystem::path& path) {
  job_.throwIfStopped();
  auto file = std::make_shared<const File>(path);
  files_.push_back(file->stamp());
  return file;
}

void Opening::absorb(const Opening& part) {
  files_.insert(files_.end(), part.files_.begin(), part.files_.end());
  warnings_.insert(warnings_.end(), part.warnings_.begin(), part.warnings_.end());
}

void Opening::reportDamage(const std::filesystem::path& path, std::string_view cause,
                           std::string_view consequence) {
  if (!allow_partial_) {
    throw fileError(path, cause,
                    ". Copy it again from the original, or give --allow-partial to open what is whole.");
  }
  found_damage_ = true;
  warn(aboutFile(path, cause, ". ", consequence, "."));
}

Shape Opening::keepWhole(const std::filesystem::path& path, Shape shape, std::string_view order,
                         Index whole) {
  const Index planes = shape.planes();
  if (whole >= planes) return shape;
  if (whole <= 0) {
    throw fileError(path, "is truncated or damaged: ",
                    planes == 1 ? "its only plane is not" : concat("none of its ", planes, " planes is"),
                    " whole. Copy it again from the original.");
  }
  Index step = planes;
  for (const char axis : order) {
    step /= lengthOf(shape, axis);
    lengthOf(shape, axis) = std::max<Index>(whole / step, 1);
    if (whole >= step) break;
  }
  reportDamage(path, concat("is truncated or incomplete: ", whole, " of ", planes, " planes are whole"),
               concat("It is opened as ", describe(shape)));
  return shape;
}

std::string listBriefly(const std::vector<std::string>& items) {
  constexpr Index kShown = 5;
  if (std::ssize(items) <= kShown) return join(items, ", ");
  return concat(join({items.begin(), items.begin() + kShown}, ", "), " and ", items.size() - kShown, " more");
}

}  // namespace lamina::io
