#pragma once

#include <string>
#include <string_view>

#include "io/key_values.h"

// Lines of key=value in plain ASCII, as ImageJ has them: any other character is written \uXXXX.
namespace lamina::io {

std::string formatProperty(std::string_view key, std::string_view value);
std::string formatProperties(const KeyValues& values);
/// The values become UTF-8.
KeyValues parseProperties(std::string_view text);

}  // namespace lamina::io
