#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/dicom/frame.h"

namespace lamina::io::dicom {

/// What a frame in one of the JPEG formats says about itself.
struct Codestream {
  Index height = 0;
  Index width = 0;
  Index samples = 0;
  int bits = 0;
  bool is_signed = false;
};

/// Nothing if `bytes` is no whole codestream of that kind.
std::optional<Codestream> describeCodestream(std::string_view bytes, Compression compression);

/// The module that holds GDCM.
struct JpegCodecs {
  static constexpr std::string_view kModule = "dicom";

  /// Interleaved samples of the fewest bytes that hold Codestream::bits. Empty if `bytes` is damaged.
  std::string (*decode)(std::string_view bytes, const Codestream& codestream, const PixelFormat& format);
};

}  // namespace lamina::io::dicom
