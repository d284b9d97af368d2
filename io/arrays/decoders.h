#pragma once

#include <string>

#include "core/box.h"
#include "core/sample_type.h"

// Encodings that can only be read from their start. Each function decodes at most `bytes` from `offset` on,
// and gives fewer if the file ends before that.
namespace lamina::io {

class File;
class Opening;

std::string decodeBzip2(const File& file, Index offset, Index bytes, Opening& opening);
/// Numbers between spaces or commas, as samples in the host's byte order.
std::string decodeText(const File& file, Index offset, SampleType type, Index bytes);
/// Two hexadecimal digits for each byte.
std::string decodeHex(const File& file, Index offset, Index bytes);

}  // namespace lamina::io
