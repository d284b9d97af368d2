#include "gpu/queue.h"

namespace lamina::gpu {

std::byte* Queue::clearResults(Index bytes) {
  std::byte* results = results_.reserve(bytes);
  check(cudaMemsetAsync(results, 0, bytes, stream_.get()), "clearing results");
  return results;
}

const std::byte* Queue::fetchResults(Index bytes) {
  std::byte* copy = results_on_host_.reserve(bytes);
  check(cudaMemcpyAsync(copy, results_.reserve(bytes), bytes, cudaMemcpyDeviceToHost, stream_.get()),
        "fetching results");
  stream_.wait();
  return copy;
}

void Queue::inBursts(const Block& output, Index operations, const Job& job,
                     const std::function<void(const Block&)>& launch) {
  // A multiprocessor does about 2^31 operations in 10 ms.
  const Index voxels = (Index{limits_.multiprocessors} << 31) / std::max<Index>(operations, 1);
  const Box& box = output.box;
  const Index rows = std::clamp<Index>(voxels / box.x.size(), 1, box.y.size());
  const Index slices = std::clamp<Index>(voxels / box.slice(0).voxels(), 1, box.z.size());
  for (Index z = box.z.begin; z < box.z.end; z += slices) {
    for (Index y = box.y.begin; y < box.y.end; y += rows) {
      if (z != box.z.begin || y != box.y.begin) stream_.wait();
      job.throwIfStopped();
      launch(output.withZ(Range{z, z + slices}.within(box.z)).withY(Range{y, y + rows}.within(box.y)));
    }
  }
}

}  // namespace lamina::gpu
