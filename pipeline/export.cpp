#include "pipeline/export.h"

#include "pipeline/overlap/overlapped_save.h"
#include "pipeline/passes.h"
#include "pipeline/request.h"

namespace lamina {
namespace {

Index leastForAll(Demand& demand, const Graph& graph) {
  const NodePtr result = graph.result();
  Index bytes = 0;
  for (Index c = 0; c < result->info.shape.c; ++c) {
    bytes = std::max(bytes, demand.leastToScan(*result, result->info.shape.volume(0, c)));
  }
  for (const BoundStep& step : graph.steps) bytes = std::max(bytes, demand.leastToSummarize(*step.result));
  return bytes;
}

/// As in a reslice or a global step, where each slice of the result draws on all of the input's.
bool revisitsAllSlices(const Node& node) {
  const Shape& shape = node.info.shape;
  const Box middle = shape.volume(0, 0).slice(shape.z / 2);
  if (node.plan->borrow(middle)) return false;
  if (node.plan->grainOf(middle.z.begin)) return true;
  const auto spans_depth = [&](const InputBox& part) {
    return part.input == 0 && part.box.z.size() == node.inputs[0]->info.shape.z;
  };
  const Needs needs = node.plan->needs(middle);
  if (shape.z == 1) return needs.scanned.size() > 1;
  return std::ranges::any_of(needs.inputs, spans_depth) || std::ranges::any_of(needs.scanned, spans_depth);
}

/// Whether each slice is needed only for a while. A second image may be one picture, such as a dark frame.
bool isOnePass(const Node& node) {
  if (!node.plan) return true;
  const auto is_picture = [](const NodePtr& input) {
    return input->source && input->info.shape.planes() == 1;
  };
  return node.plan->summaryScope() == SummaryScope::None && !revisitsAllSlices(node) &&
         std::all_of(node.inputs.begin() + 1, node.inputs.end(), is_picture) && isOnePass(*node.inputs[0]);
}

}  // namespace

Index budgetForExport(Backend& backend, const Graph& graph, std::optional<Index> wanted_bytes) {
  const Index least =
      leastByAnyThrift(SlabPool(backend, 0), [&](Demand& demand) { return leastForAll(demand, graph); });
  const Index budget = wanted_bytes ? *wanted_bytes : backend.defaultBudgetBytes();
  if (least > budget) throw budgetTooSmall(least, *graph.result());
  // A step that the result does not draw on may still be asked for its table.
  const auto is_one_pass = [](const BoundStep& step) { return isOnePass(*step.result); };
  if (wanted_bytes || !std::ranges::all_of(graph.steps, is_one_pass)) return budget;
  // Fresh memory costs more time than most kernels, so what is not needed again had better be overwritten.
  constexpr Index kBytesPerPieceVoxel = 16;
  return std::min(budget, 4 * least + kBytesPerPieceVoxel * backend.pieceVoxels());
}

void computeStack(Evaluator& evaluator, const Node& node, const Job& job) {
  const Shape& shape = node.info.shape;
  Passes passes(evaluator, node, job);
  for (Index done = 0; done < shape.t * shape.c; ++done) {
    const Job part = passes.prepare(done / shape.c, done % shape.c);
    part.report(node.title, 0);
    evaluator.scan(
        node, shape.volume(done / shape.c, done % shape.c), [](const Block&) {}, part);
  }
}

void exportStack(Evaluator& evaluator, const Node& node, const std::filesystem::path& path,
                 const io::SaveOptions& options, const Job& job, const std::function<void()>& last_work) {
  job.report("save", 0);
  const auto save = [&](const io::VolumeFeed& feed) { io::save(path, node.info, feed, options); };
  OverlappedSave(evaluator, node, isOnePass(node), save, job).run(last_work);
}

}  // namespace lamina
