#pragma once

#include <bit>
#include <memory>
#include <string>

#include "io/source.h"

namespace lamina::io {

class File;
class Opening;

/// An array that is stored without compression or gaps.
struct RawLayout {
  Index offset = 0;
  /// Each of T, C, Z, Y and X once, slowest axis first. "TZYXC" has interleaved channels.
  std::string axes = "TCZYX";
  std::endian byte_order = std::endian::little;
};

/// A source for such an array. A file that ends too soon is dealt with by Opening::keepWhole.
std::shared_ptr<const Source> openRaw(const std::shared_ptr<const File>& file, StackInfo info,
                                      const RawLayout& layout, Opening& opening);

}  // namespace lamina::io
