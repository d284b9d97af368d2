#include "io/properties.h"

#include <charconv>

#include "core/text.h"
#include "io/encoding.h"

namespace lamina::io {
namespace {

std::string unescaped(std::string_view value) {
  std::u16string text;
  for (std::size_t at = value.find("\\u"); at != std::string_view::npos && at + 6 <= value.size();
       at = value.find("\\u")) {
    std::uint16_t code = 0;
    const char* const end = value.data() + at + 6;
    const bool valid = std::from_chars(end - 4, end, code, 16).ptr == end;
    text += asUtf16(value.substr(0, valid ? at : at + 2));
    if (valid) text += static_cast<char16_t>(code);
    value.remove_prefix(at + (valid ? 6 : 2));
  }
  return asUtf8(text + asUtf16(value));
}

}  // namespace

std::string formatProperty(std::string_view key, std::string_view value) {
  std::string line = concat(key, "=");
  const std::u16string text = asUtf16(value);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char16_t code = text[i];
    const bool inner_space = code == ' ' && i > 0 && i + 1 < text.size();
    if (inner_space || (code > ' ' && code < 127 && code != '\\' && code != '=')) {
      line += static_cast<char>(code);
      continue;
    }
    line += "\\u";
    for (const int shift : {12, 8, 4, 0}) line += "0123456789ABCDEF"[(code >> shift) & 15];
  }
  return line + '\n';
}

std::string formatProperties(const KeyValues& values) {
  std::string text;
  for (const auto& [key, value] : values.entries) text += formatProperty(key, value);
  return text;
}

KeyValues parseProperties(std::string_view text) {
  KeyValues values = KeyValues::parse(text);
  for (auto& [key, value] : values.entries) value = unescaped(value);
  return values;
}

}  // namespace lamina::io
