#pragma once

#include "io/arrays/piece_cache.h"
#include "io/czi/segments.h"

namespace lamina::io::czi {

struct PixelFormat {
  SampleType type = SampleType::UInt8;
  /// 1, or blue, green and red, or those and alpha.
  Index samples = 1;

  Index bytes() const { return samples * sampleBytes(type); }
};

/// Refuses a subblock whose pixels Lamina cannot decode, or that claims more pixels than it has room for.
PixelFormat checkPixels(const File& file, const Subblock& subblock);

/// Reads from the subblocks of one file, for all its series.
class PixelReader {
 public:
  PixelReader(std::shared_ptr<const File> file, const std::vector<Subblock>& subblocks);

  const File& file() const { return *file_; }

  /// Fills `into` with one sample of each pixel from `first` on, which counts from the subblock's own start.
  void read(const Subblock& subblock, PixelFormat format, Index sample, const Shape& first,
            const PlaneView& into);

 private:
  std::shared_ptr<const File> file_;
  PieceCache cache_;
};

}  // namespace lamina::io::czi
