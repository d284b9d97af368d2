#include "ops/kernels/fourier.h"

namespace lamina {
namespace {

bool hasOnlySmallFactors(Index length) {
  for (const Index factor : {2, 3, 5}) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

Index fastLength(Index least, Index multiple) {
  Index length = roundUp(least, multiple);
  while (!hasOnlySmallFactors(length)) length += multiple;
  return length;
}

/// A back end keeps half of the frequencies along y or along x, and may round that up to its vectors.
Index spectrumBytes(const Zyx<Index>& size) {
  return size.z * (size.y + 32) * (size.x + 2) * sampleBytes(SampleType::Float32);
}

}  // namespace

Zyx<Index> fastGridSize(const Zyx<Index>& least) {
  return {fastLength(least.z, 1), fastLength(least.y, 1), fastLength(least.x, kColumnAlignment)};
}

BlockShape contiguousBytes(Index bytes) {
  constexpr Index kRowBytes = 4096;
  return {{0, 0, {0, 1}, {0, divideUp(bytes, kRowBytes)}, {0, kRowBytes}}, SampleType::UInt8};
}

BlockShape gridStorage(const Zyx<Index>& size) {
  return contiguousBytes(spectrumBytes(size));
}

Block gridIn(const Block& storage, const Zyx<Index>& size, const Box& place) {
  const auto [z, y, x] = place.origin();
  Block grid{{place.t, place.c, {z, z + size.z}, {y, y + size.y}, {x, x + size.x}},
             SampleType::Float32,
             size.x * sampleBytes(SampleType::Float32)};
  for (Index slice = 0; slice < size.z; ++slice) {
    grid.slices.push_back(storage.slices.front() + slice * size.y * grid.pitch_bytes);
  }
  grid.leases.assign(size.z, storage.leases.front());
  return grid;
}

std::vector<BlockShape> fourierScratch(const Zyx<Index>& size) {
  // One spectrum, and cuFFT's work area: a complex number for each voxel, and some more for the smallest
  // sizes.
  return {gridStorage(size), contiguousBytes(2 * spectrumBytes(size) + (Index{64} << 10))};
}

}  // namespace lamina
