#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "core/box.h"
#include "core/sample_type.h"

namespace lamina::io {

/// An array that is stored without compression or gaps.
struct RawLayout {
  Index offset = 0;
  /// Each of T, C, Z, Y and X once, slowest axis first. "TZYXC" has interleaved channels.
  std::string axes = "TCZYX";
  std::endian byte_order = std::endian::little;

  bool operator==(const RawLayout&) const = default;
};

/// What the user says about a file that has no header, or one that is to be ignored.
struct RawFormat {
  /// A z of 0 asks for as many slices as the file holds.
  Shape shape{.z = 0};
  SampleType type = SampleType::UInt8;
  RawLayout layout{};

  bool operator==(const RawFormat&) const = default;
};

/// "512x256x60,uint16", width first and with the slices optional, then any of "big", "offset=128", "c=3",
/// "t=5" and "order=TZYXC". Throws UsageError, which shows these forms.
RawFormat parseRawFormat(std::string_view text);
/// The text that parseRawFormat reads back.
std::string formatRawFormat(const RawFormat& format);

}  // namespace lamina::io
