#include "pipeline/cluster/block_export.h"

#include <gmock/gmock.h>

#include <fstream>

#include "io/zarr/draft.h"
#include "pipeline/export.h"
#include "tests/pipeline/graphs.h"
#include "tests/support/backend_test.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

using io::zarr::ImageWriter;

std::map<std::filesystem::path, std::string> filesIn(const std::filesystem::path& folder) {
  std::map<std::filesystem::path, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    std::string& bytes = files[entry.path().lexically_relative(folder)];
    bytes.resize(entry.file_size());
    std::ifstream(entry.path(), std::ios::binary).read(bytes.data(), std::ssize(bytes));
  }
  return files;
}

class BlockExport : public BackendTest {
 protected:
  /// Each run of planes has an evaluator and a writer of its own, as in a process of its own.
  void expectAsOneExport(const Node& node, const std::vector<Range>& runs, std::optional<Index> budget_bytes,
                         Index host_bytes) const {
    const TemporaryFolder folder;
    Evaluator roomy(sharedBackend());
    exportStack(roomy, node, folder / "whole.zarr", {.compress = true});

    const io::zarr::FileSink sink = io::zarr::sinkIntoDraft(folder / "blocks.zarr");
    std::vector<Interval> ranges(node.info.shape.c, io::zarr::kNoValues);
    for (const Range planes : runs) {
      Evaluator evaluator(sharedBackend(), budget_bytes);
      ImageWriter writer(sink, node.info, true);
      cluster::exportPlanes(evaluator, node, planes, writer, host_bytes);
      std::ranges::transform(ranges, writer.flush(), ranges.begin(), io::zarr::unite);
    }
    ImageWriter(sink, node.info, true).describe(ranges, "");
    EXPECT_TRUE(filesIn(folder / "blocks.zarr") == filesIn(folder / "whole.zarr"));
  }
};

TEST_P(BlockExport, RunsOfPlanesInAnyOrderMakeTheFilesOfOneExport) {
  const Graph graph = graphOf(spottedStack({2, 2, 5, 131, 70}), "gaussian sigma=1 | median");
  expectAsOneExport(*graph.result(), {{13, 20}, {0, 1}, {4, 13}, {1, 4}}, std::nullopt, 0);
}

TEST_P(BlockExport, SlicesThatExceedTheBudgetGoInBands) {
  const Graph graph = graphOf(spottedStack({1, 1, 5, 4500, 40}), "gaussian sigma=1 | threshold value=100");
  const Index budget_bytes = leastBudget(sharedBackend(), graph) / 2;
  Evaluator starved(sharedBackend(), budget_bytes);
  EXPECT_THROW(readBox(starved, *graph.result(), lastVolume(*graph.result())), OutOfMemory);
  for (const Index host_bytes : {0, 150'000})
    expectAsOneExport(*graph.result(), {{3, 5}, {0, 3}}, budget_bytes, host_bytes);
}

LAMINA_ON_EACH_BACKEND(BlockExport);

}  // namespace
}  // namespace lamina::testing
