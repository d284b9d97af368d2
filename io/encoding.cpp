#include "io/encoding.h"

#include <array>
#include <bit>
#include "io/byte_order.h"

namespace lamina::io {
namespace {

bool isSurrogate(char32_t code) {
  return code >= 0xD800 && code < 0xE000;
}

/// Removes the first character from `text`.
char32_t takeCharacter(std::string_view& text) {
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const auto first = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::countl_one(first);
  bool valid = length >= 2 && length <= 4 && length <= text.size();
  char32_t code = first & (0x7FU >> length);
  for (std::size_t i = 1; valid && i < length; ++i) {
    valid = (text[i] & 0xC0) == 0x80;
    code = (code << 6) | (text[i] & 0x3F);
  }
  valid = valid && code >= kLeastOfLength[length] && code <= 0x10FFFF && !isSurrogate(code);
  text.remove_prefix(valid ? length : 1);
  return valid ? code : first;
}

void appendUtf8(std::string& text, char32_t code) {
  const int followers = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(followers == 0 ? code : (0xFF80U >> followers) | (code >> (6 * followers)));
  for (int i = followers - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

}  // namespace

std::string asUtf8(std::string_view text) {
  std::string result;
  while (!text.empty()) appendUtf8(result, takeCharacter(text));
  return result;
}

std::string asUtf8(std::u16string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char32_t code = text[i];
    if ((code & 0xFC00) == 0xD800 && i + 1 < text.size() && (text[i + 1] & 0xFC00) == 0xDC00) {
      code = 0x10000 + ((code & 0x3FF) << 10) + (text[++i] & 0x3FF);
    }
    appendUtf8(result, isSurrogate(code) ? 0xFFFD : code);
  }
  return result;
}

std::string loadUtf16(std::string_view bytes, std::endian order) {
  std::u16string text(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < text.size(); ++i) text[i] = loadNumber<char16_t>(&bytes[2 * i], order);
  return asUtf8(text);
}

std::u16string asUtf16(std::string_view text) {
  std::u16string result;
  while (!text.empty()) {
    const char32_t code = takeCharacter(text);
    if (code >= 0x10000) result += static_cast<char16_t>(0xD800 + ((code - 0x10000) >> 10));
    result += static_cast<char16_t>(code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code);
  }
  return result;
}

std::string withLineBreaks(std::string_view xml) {
  std::string text;
  for (const char letter : xml) {
    if (letter == '<' && text.ends_with('>')) text += '\n';
    text += letter;
  }
  return text;
}

}  // namespace lamina::io
