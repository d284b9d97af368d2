#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/plane_view.h"

namespace lamina::io::picture {

/// The pixels of a cv::Mat. Its samples are interleaved, and colour comes as blue, green, red.
struct Decoded {
  /// Null if the picture could not be decoded.
  std::shared_ptr<const void> owner{};
  const std::byte* data = nullptr;
  Index row_bytes = 0;
  Index height = 0;
  Index width = 0;
  Index samples = 0;
  SampleType type = SampleType::UInt8;
};

/// OpenCV's picture codecs take 0.13 s to load, so they are in a module (module.h).
struct OpenCvModule {
  static constexpr std::string_view kModule = "opencv";

  Decoded (*decode)(std::string_view file);
  /// The plane is uint8 or uint16. Unless `small` is set, speed counts for more than size. Empty if it fails.
  std::string (*encode_png)(const PlaneView& plane, bool small);
};

}  // namespace lamina::io::picture
