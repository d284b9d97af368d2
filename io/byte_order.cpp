#include "io/byte_order.h"

namespace lamina::io {
namespace {

/// Written with shifts, which compilers turn into vector or byte-swap instructions.
template <class T>
void reverseSamples(const PlaneView& plane) {
  for (Index y = 0; y < plane.height; ++y) {
    T* const row = plane.row<T>(y);
    for (Index x = 0, width = plane.width; x < width; ++x) {
      T reversed = 0;
      for (std::size_t i = 0; i < sizeof(T); ++i) reversed = (reversed << 8) | ((row[x] >> (8 * i)) & 0xFF);
      row[x] = reversed;
    }
  }
}

}  // namespace

void convertByteOrder(const PlaneView& plane, std::endian order) {
  if (order == std::endian::native) return;
  const int bytes = sampleBytes(plane.type);
  if (bytes == 2) reverseSamples<std::uint16_t>(plane);
  if (bytes == 4) reverseSamples<std::uint32_t>(plane);
  if (bytes == 8) reverseSamples<std::uint64_t>(plane);
}

}  // namespace lamina::io
