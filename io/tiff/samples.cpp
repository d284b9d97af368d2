#include "io/tiff/samples.h"

#include "io/planes.h"

namespace lamina::io::tiff {
namespace {

/// Calls `function` with the unsigned integer that is as wide as `type`.
template <class Function>
void visitWidth(SampleType type, Function function) {
  const int bytes = sampleBytes(type);
  if (bytes == 1) function(std::uint8_t{});
  if (bytes == 2) function(std::uint16_t{});
  if (bytes == 4) function(std::uint32_t{});
  if (bytes == 8) function(std::uint64_t{});
}

template <class T>
void accumulate(T* values, Index count, Index step) {
  for (Index first = 0; first < step; ++first) {
    T sum = 0;
    for (Index i = first; i < count; i += step) values[i] = sum += values[i];
  }
}

/// A row holds the differences of all the most significant bytes, then those of the next, and so on.
void undoFloatPredictor(const PlaneView& rows, Index step) {
  const Index bytes = sampleBytes(rows.type);
  std::vector<std::uint8_t> planes(rows.rowBytes());
  for (Index y = 0; y < rows.height; ++y) {
    auto* const row = rows.row<std::uint8_t>(y);
    std::copy_n(row, planes.size(), planes.begin());
    accumulate(planes.data(), std::ssize(planes), step);
    for (Index byte = 0; byte < bytes; ++byte) {
      for (Index x = 0; x < rows.width; ++x) row[x * bytes + byte] = planes[byte * rows.width + x];
    }
  }
  convertByteOrder(rows, std::endian::big);
}

/// The most significant bit comes first.
std::uint64_t loadBits(const std::byte* row, Index first, Index bits) {
  std::uint64_t value = 0;
  for (const Index end = first + bits; first < end;) {
    const Index taken = std::min(8 - first % 8, end - first);
    const unsigned byte = std::to_integer<unsigned>(row[first / 8]) >> (8 - first % 8 - taken);
    value = (value << taken) | (byte & ((1U << taken) - 1));
    first += taken;
  }
  return value;
}

template <class T>
void unpackRow(const std::byte* row, const Layout& layout, std::endian order, Index first,
               std::span<T> into) {
  const std::uint64_t sign = isUnsigned(layout.type) ? 0 : std::uint64_t{1} << (layout.bits - 1);
  for (Index x = 0; x < std::ssize(into); ++x) {
    std::uint64_t value = loadBits(row, (first + x * layout.chunkSamples()) * layout.bits, layout.bits);
    // Of the odd depths, this one alone follows the file's byte order.
    if (layout.bits == 24 && order == std::endian::little) {
      value = (value >> 16) | (value & 0xFF00) | ((value & 0xFF) << 16);
    }
    into[x] = static_cast<T>((value ^ sign) - sign);
  }
}

}  // namespace

void restoreSamples(std::span<std::byte> rows, const Layout& layout, std::endian order) {
  if (layout.packed() || layout.logarithmic()) return;
  const Index step = layout.chunkSamples();
  const Index row_bytes = layout.chunkRowBytes();
  const PlaneView plane{rows.data(), row_bytes, std::ssize(rows) / row_bytes, layout.chunk_width * step,
                        layout.type};
  if (layout.predictor == Predictor::FloatingPoint) {
    undoFloatPredictor(plane, step);
    return;
  }
  convertByteOrder(plane, order);
  if (layout.predictor == Predictor::None) return;
  visitWidth(layout.type, [&]<class T>(T) {
    for (Index y = 0; y < plane.height; ++y) accumulate(plane.row<T>(y), plane.width, step);
  });
}

void takeSamples(std::span<const std::byte> rows, const Layout& layout, std::endian order, Index sample,
                 Index y, Index x, const PlaneView& into) {
  const Index row_bytes = layout.chunkRowBytes();
  const std::byte* const top = rows.data() + y * row_bytes;
  const Index first = x * layout.chunkSamples() + sample;
  if (!layout.packed()) {
    const Index bytes = sampleBytes(layout.type);
    gatherSamples(top + first * bytes, row_bytes, layout.chunkSamples() * bytes, into);
    return;
  }
  visitWidth(layout.type, [&]<class T>(T) {
    for (Index row = 0; row < into.height; ++row) {
      unpackRow(top + row * row_bytes, layout, order, first, std::span(into.row<T>(row), into.width));
    }
  });
}

}  // namespace lamina::io::tiff
