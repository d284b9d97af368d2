#include "figure/look/marks.h"

#include "core/text.h"

namespace lamina {

std::string formatLength(const Length& length) {
  return concat(formatNumber(length.value, 6), " ", length.unit ? symbolOf(*length.unit) : "px");
}

std::optional<Length> parseLength(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string_view symbol = trim(text.substr(digits));
  const Length length{parseNumber(text.substr(0, digits)).value_or(0), parseUnit(symbol)};
  if (length.value > 0 && (length.unit || symbol == "px")) return length;
  return std::nullopt;
}

}  // namespace lamina
