#include "io/key_values.h"

#include "core/text.h"

namespace lamina::io {

KeyValues KeyValues::parse(std::string_view text, char separator) {
  KeyValues values;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const std::size_t middle = line.find(separator); middle != std::string_view::npos) {
      values.entries.emplace(trim(line.substr(0, middle)), trim(line.substr(middle + 1)));
    }
  }
  return values;
}

std::string_view KeyValues::text(std::string_view key) const {
  const auto entry = entries.find(key);
  return entry == entries.end() ? std::string_view() : entry->second;
}

std::optional<double> KeyValues::number(std::string_view key) const {
  return parseNumber(text(key));
}

std::optional<Index> KeyValues::integer(std::string_view key) const {
  return parseInteger(text(key));
}

}  // namespace lamina::io
