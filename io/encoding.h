#pragma once

#include <bit>
#include <string>
#include <string_view>

namespace lamina::io {

/// Text of unknown encoding as UTF-8. A byte that is no part of a UTF-8 character is taken as Latin-1.
std::string asUtf8(std::string_view text);
/// A surrogate without its partner becomes U+FFFD.
std::string asUtf8(std::u16string_view text);
/// The same for UTF-16 as a file has it.
std::string loadUtf16(std::string_view bytes, std::endian order);
/// Reads `text` as asUtf8 does.
std::u16string asUtf16(std::string_view text);

/// XML for people to read: tags that touch are put on lines of their own.
std::string withLineBreaks(std::string_view xml);

}  // namespace lamina::io
