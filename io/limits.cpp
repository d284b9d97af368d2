#include "io/limits.h"

#include "io/file_error.h"

namespace lamina::io {

void checkLimits(const std::filesystem::path& path, const Shape& shape, SampleType type) {
  const auto require = [&](bool met, const auto&... why) {
    if (met) return;
    throw fileError(path, "claims a size of ", shape.x, " x ", shape.y, " x ", shape.z, " with C = ", shape.c,
                    " and T = ", shape.t, ", ", why..., ". Its header is probably damaged.");
  };
  require(std::min({shape.t, shape.c, shape.z, shape.y, shape.x}) >= 1, "which holds no voxels");
  require(std::max(shape.y, shape.x) <= kMaxSide, "beyond the limit of ", kMaxSide, " pixels a side");
  require(shape.c <= kMaxChannels, "beyond the limit of ", kMaxChannels, " channels");
  const Index planes = checkedProduct({shape.t, shape.c, shape.z});
  require(planes <= kMaxPlanes, "beyond the limit of ", kMaxPlanes, " planes");
  require(checkedProduct({planes, shape.y, shape.x, sampleBytes(type)}) <= kMaxStackBytes,
          "beyond the limit of 64 PiB");
}

void checkSeriesLimit(const std::filesystem::path& path, Index channels) {
  if (channels <= kMaxSeriesChannels) return;
  throw fileError(path, "claims so many series that their channels are beyond the limit of ",
                  kMaxSeriesChannels, ". Its header is probably damaged.");
}

}  // namespace lamina::io
