#include "bench/card.h"
#include "bench/timing.h"
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"

namespace lamina::bench {
namespace {

constexpr int kColumns = 8;
constexpr int kRowsInThread = 4;

struct InOneBlock {
  std::byte* data;
  Index slice_bytes;

  __device__ std::byte* slice(int z) const { return data + z * slice_bytes; }
};

struct ThroughTable {
  std::byte* const* table;

  __device__ std::byte* slice(int z) const { return gpu::inDeviceMemory(table)[z]; }
};

template <class Slices>
__global__ void increment(gpu::GridPart grid, Slices input, Slices output, Index pitch_bytes) {
  const auto [z, rows, vector] = grid.thread();
  const Index offset = rows * kRowsInThread * pitch_bytes + vector * kColumns * sizeof(std::uint16_t);
  const std::byte* from = input.slice(z) + offset;
  std::byte* to = output.slice(z) + offset;
  gpu::Vector<std::uint16_t, kColumns> values[kRowsInThread];
#pragma unroll
  for (int row = 0; row < kRowsInThread; ++row)
    values[row] = gpu::loadVector<kColumns>(reinterpret_cast<const std::uint16_t*>(from + row * pitch_bytes));
#pragma unroll
  for (int row = 0; row < kRowsInThread; ++row) {
    for (std::uint16_t& value : values[row].lanes) ++value;
    gpu::storeVector(reinterpret_cast<std::uint16_t*>(to + row * pitch_bytes), values[row]);
  }
}

/// A volume in slabs of `depth` slices.
struct SlabbedVolume {
  SlabbedVolume(const Zyx<Index>& size, Index depth) {
    for (Index z = 0; z < size.z; ++z) {
      if (z % depth == 0) slabs.push_back(std::make_unique<gpu::PitchedSlab>(2 * size.x, depth * size.y));
      slices.push_back(slabs.back()->data() + z % depth * size.y * pitchBytes());
    }
  }
  Index pitchBytes() const { return slabs.front()->pitchBytes(); }

  std::vector<std::unique_ptr<gpu::PitchedSlab>> slabs;
  std::vector<std::byte*> slices;
};

}  // namespace

double timeDeviceCopy(const Zyx<Index>& size) {
  const SlabbedVolume from(size, size.z);
  const SlabbedVolume to(size, size.z);
  const gpu::Stream stream;
  return medianMilliseconds([&] {
    gpu::check(cudaMemcpyAsync(to.slices[0], from.slices[0], size.z * size.y * from.pitchBytes(),
                               cudaMemcpyDeviceToDevice, stream.get()),
               "copying");
    stream.wait();
  });
}

double timeIncrement(const Zyx<Index>& size, Layout layout) {
  constexpr Index kSlicesInSlab = 32;
  const SlabbedVolume from(size, layout == Layout::OneBlock ? size.z : kSlicesInSlab);
  const SlabbedVolume to(size, layout == Layout::OneBlock ? size.z : kSlicesInSlab);
  const Index pitch = from.pitchBytes();
  const gpu::Grid grid = gpu::Grid::covering(size, {32, 4}, {1, kRowsInThread, kColumns});
  gpu::Queue queue({});
  return medianMilliseconds([&] {
    if (layout == Layout::OneBlock) {
      gpu::launchKernel(queue.stream(), grid, increment<InOneBlock>, {from.slices[0], size.y * pitch},
                        {to.slices[0], size.y * pitch}, pitch);
    } else {
      gpu::launchKernel(queue.stream(), grid, increment<ThroughTable>, {queue.send(from.slices)},
                        {queue.send(to.slices)}, pitch);
    }
    queue.stream().wait();
  });
}

}  // namespace lamina::bench
