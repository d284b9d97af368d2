#pragma once

#include <memory>
#include <span>
#include <string>

#include "io/file.h"

namespace lamina::io::tiff {

/// libtiff at one page, for one thread. What it finds wrong becomes an Error about `file`.
class Libtiff {
 public:
  /// A page of the file itself.
  Libtiff(const File& file, Index directory);
  /// The page of a TIFF in memory that stands for some of `file`.
  Libtiff(const File& file, std::string content);
  ~Libtiff();

  /// Decodes `stored` as if it were the first strip. JPEG's YCbCr becomes RGB. A JPEG may be smaller than its
  /// `tile`, which may reach beyond the page.
  void decode(std::span<std::byte> stored, std::span<std::byte> rows, bool tile);
  /// Reads one of the red, green and blue of the page, which is `height` by `width`.
  void render(Index height, Index width, Index sample, Range y, Range x, const PlaneView& into);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lamina::io::tiff
