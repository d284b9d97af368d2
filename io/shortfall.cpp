#include "io/shortfall.h"

#include "io/opening.h"

namespace lamina::io {

std::optional<Shape> Shortfall::keep(const std::string& name, const Shape& shape, std::string_view order,
                                     Index whole) {
  const Index planes = shape.planes();
  ++series_;
  planes_ += planes;
  whole_ += std::min(whole, planes);
  if (whole >= planes) return shape;

  std::optional<Shape> kept;
  if (whole > 0) kept = Opening(true, {}).keepWhole({}, shape, order, whole);
  causes_.push_back(concat(name, " has ", whole, " of ", planes));
  consequences_.push_back(
      concat(name.empty() ? "It" : name, kept ? " is opened as " + describe(*kept) : " is left out"));
  return kept;
}

std::string Shortfall::consequence() const {
  return listBriefly(consequences_);
}

void Shortfall::report(const File& file, Opening& opening) const {
  if (!any()) return;
  const std::string cause =
      concat("is truncated or incomplete: ", whole_, " of ", planes_, " planes are whole");
  if (whole_ == 0) throw file.error(cause, ". Copy it again from the original.");
  opening.reportDamage(file.path(), series_ > 1 ? concat(cause, " (", listBriefly(causes_), ")") : cause,
                       consequence());
}

}  // namespace lamina::io
