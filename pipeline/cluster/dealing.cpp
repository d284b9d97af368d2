#include "pipeline/cluster/dealing.h"

#include <queue>
#include <random>

#include "core/text.h"
#include "io/utf8_path.h"
#include "pipeline/batch/run_item.h"
#include "pipeline/batch/stamp.h"
#include "pipeline/cluster/draft.h"

namespace lamina::cluster {
namespace {

/// A block is what a kill can cost, and is deep enough for a filter's margin to matter little.
Index planesOfBlock(const Graph& graph) {
  constexpr Index kBlockBytes = Index{1} << 30;
  constexpr Index kLeastPlanes = 32;
  const StackInfo& result = graph.result()->info;
  const Index bytes = std::max(graph.source->info.bytes(), result.bytes());
  return std::max(kLeastPlanes, kBlockBytes / divideUp(bytes, result.shape.planes()));
}

const batch::Item& onlyItemOf(const batch::Batch& batch) {
  if (batch.items.size() != 1) {
    throw UsageError(
        concat("--split blocks takes one stack, and these are ", batch.items.size(),
               ". Give --series for one of a file's, --sequences for a folder of slices, or --split files."));
  }
  if (!batch.items[0].failure.empty()) throw Error(batch.items[0].failure);
  return batch.items[0];
}

}  // namespace

std::vector<Share> dealItems(const std::vector<batch::Item>& items, Index most_tasks) {
  std::vector<Index> due;
  for (Index place = 0; place < std::ssize(items); ++place) {
    if (!items[place].due.empty()) due.push_back(place);
  }
  if (std::ssize(due) > most_tasks)
    std::ranges::stable_sort(due,
                             [&](Index one, Index other) { return items[one].voxels > items[other].voxels; });

  std::vector<Share> shares(std::min(std::ssize(due), most_tasks));
  using Load = std::pair<Index, std::size_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (std::size_t task = 0; task < shares.size(); ++task) lightest.emplace(0, task);
  for (const Index place : due) {
    const auto [voxels, task] = lightest.top();
    lightest.pop();
    shares[task].push_back({place, place + 1});
    lightest.emplace(voxels + std::max<Index>(items[place].voxels, 1), task);
  }
  return shares;
}

std::vector<Share> dealPlanes(const std::vector<Range>& missing, const Splitting& splitting, Index tasks,
                              Index block_planes) {
  Index left = countIn(missing);
  std::vector<Share> shares;
  Index room = 0;
  for (Range run : missing) {
    while (!run.empty()) {
      if (room <= 0) {
        room = std::max<Index>(1, left / (tasks - std::ssize(shares)));
        shares.emplace_back();
      }
      const Range block =
          run.within({run.begin, splitting.nextCut(run.begin + std::min(room, block_planes))});
      shares.back().push_back(block);
      run.begin = block.end;
      room -= block.size();
      left -= block.size();
    }
  }
  return shares;
}

Division divide(batch::Batch batch, Split split, std::optional<Index> wanted_tasks,
                const std::function<Index()>& most_tasks, const Job& job) {
  std::random_device random;
  Division division{{.batch = std::move(batch),
                     .name = "lamina-" + batch::digestOf(concat(random(), " ", random())),
                     .split = split}};
  Submission& submission = division.submission;
  const auto tasks_allowed = [&](Index by_default) {
    const Index most = most_tasks();
    if (wanted_tasks > most) division.notes.push_back(concat("An array has ", most, " tasks at most here."));
    return std::min(wanted_tasks.value_or(by_default), most);
  };
  // Clusters also limit the jobs that one user may have in the queue.
  constexpr Index kMostTasksByDefault = 1000;
  if (split == Split::Files) {
    submission.tasks = dealItems(submission.batch.items, tasks_allowed(kMostTasksByDefault));
    return division;
  }

  const batch::Item& item = onlyItemOf(submission.batch);
  const Graph graph = openItem(submission.batch, item, job).graph;
  const Splitting splitting(submission.batch.settings.recipe, graph);
  submission.shape = graph.result()->info.shape;
  if (item.due.empty()) return division;
  if (!splitting.note().empty()) division.notes.push_back(splitting.note());
  const Draft draft(submission);
  for (const std::filesystem::path& other : draft.rivals()) {
    division.notes.push_back(concat(io::toUtf8(other),
                                    " holds blocks from another recipe, input or version. ",
                                    "They are kept until this image is whole."));
  }
  const std::vector<Range> missing = draft.survey().missing;
  const Index block_planes = planesOfBlock(graph);
  const Index tasks = tasks_allowed(std::min(divideUp(countIn(missing), block_planes), kMostTasksByDefault));
  submission.tasks = dealPlanes(missing, splitting, tasks, block_planes);
  return division;
}

}  // namespace lamina::cluster
