#pragma once

#include <string>
#include <string_view>

#include "io/dicom/codestream.h"

namespace lamina::io::dicom {

/// As JpegCodecs::decode, for lossy and lossless JPEG of up to 8, 12 or 16 bits. It calls GDCM's builds of
/// the IJG library itself, since GDCM's own wrapper aborts the program at any warning about a header.
template <int kBits>
std::string decodeWithIjg(std::string_view bytes, const Codestream& codestream, const PixelFormat& format);

}  // namespace lamina::io::dicom
