#include "pipeline/cluster/block_export.h"

#include "pipeline/demand.h"
#include "pipeline/request.h"

namespace lamina::cluster {
namespace {

Index leastForBands(Backend& backend, const Node& node, const Box& slab, Index rows) {
  const SlabPool pool(backend, 0);
  Index least = 0;
  Box band = slab;
  for (Index top = 0; top < slab.y.end; top += rows) {
    band.y = Range{top, top + rows}.within(slab.y);
    least = std::max(least,
                     leastByAnyThrift(pool, [&](Demand& demand) { return demand.leastToScan(node, band); }));
  }
  return least;
}

Index rowsOfChunk(const Node& node) {
  return io::zarr::pyramidOf(node.info.shape).front().chunk.y;
}

/// As few bands as the budget allows, since a reader may decode all of a slice for each. They are whole rows
/// of chunks.
Index rowsOfBand(Evaluator& evaluator, const Node& node, const Box& slab, Index chunk_rows) {
  const auto fits = [&](Index rows) {
    return leastForBands(evaluator.backend(), node, slab, rows) <= evaluator.memory().budget_bytes;
  };
  Index chunks = divideUp(slab.y.size(), chunk_rows);
  while (chunks > 1 && !fits(chunks * chunk_rows)) chunks = divideUp(chunks, 2);
  return chunks * chunk_rows;
}

void exportSlab(Evaluator& evaluator, const Node& node, const Box& slab, io::zarr::ImageWriter& writer,
                Index host_bytes, const Job& job) {
  const Index chunk_rows = rowsOfChunk(node);
  const Index rows = rowsOfBand(evaluator, node, slab, chunk_rows);
  // A row of chunks on each lower level is half as wide as the last, and at most twice as high as the first.
  const Index held_bytes = 2 * chunk_rows * slab.x.size() * sampleBytes(node.info.type);
  const Index depth = rows >= slab.y.size() ? slab.z.size() : std::max<Index>(1, host_bytes / held_bytes);
  const auto write = [&](Index z, const PlaneView& band) { writer.add({slab.t, slab.c, z}, band); };
  for (Index z = slab.z.begin; z < slab.z.end; z += depth) {
    Box band = slab.withZ(Range{z, z + depth}.within(slab.z));
    for (Index top = 0; top < slab.y.end; top += rows) {
      band.y = Range{top, top + rows}.within(slab.y);
      evaluator.read(node, band, write, job);
    }
  }
}

}  // namespace

void checkBudgetForBands(Backend& backend, const Graph& graph, Index budget_bytes) {
  const NodePtr result = graph.result();
  const SlabPool pool(backend, 0);
  Index least = 0;
  for (Index c = 0; c < result->info.shape.c; ++c)
    least = std::max(least,
                     leastForBands(backend, *result, result->info.shape.volume(0, c), rowsOfChunk(*result)));
  for (const BoundStep& step : graph.steps)
    least = std::max(
        least, leastByAnyThrift(pool, [&](Demand& demand) { return demand.leastToSummarize(*step.result); }));
  if (least > budget_bytes) throw budgetTooSmall(least, *result);
}

void exportPlanes(Evaluator& evaluator, const Node& node, Range planes, io::zarr::ImageWriter& writer,
                  Index host_bytes, const Job& job) {
  const Shape& shape = node.info.shape;
  while (!planes.empty()) {
    const auto [t, c, z] = io::planePosition("TCZ", shape, planes.begin);
    const Box slab = shape.volume(t, c).withZ({z, std::min(z + planes.size(), shape.z)});
    exportSlab(evaluator, node, slab, writer, host_bytes, job.silent());
    planes.begin += slab.z.size();
  }
}

}  // namespace lamina::cluster
