#include <gtest/gtest.h>

#include <set>

#include "pipeline/export.h"
#include "pipeline/overlap/overlapped_save.h"
#include "tests/pipeline/graphs.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/backend_test.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

/// Tells a function of each slice before it is read.
class WatchedSource : public MemorySource {
 public:
  using MemorySource::MemorySource;

  std::function<void(const Box&)> before = [](const Box&) {};

  void read(const Box& slice, const PlaneView& into) const override {
    before(slice);
    MemorySource::read(slice, into);
  }
};

/// Names that threads announce and wait for. The wait has a limit only so that a failure ends.
class Milestones {
 public:
  void reach(const std::string& name) {
    const std::lock_guard lock(mutex_);
    reached_.insert(name);
    changed_.notify_all();
  }
  bool await(const std::string& name) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::minutes(1), [&] { return reached_.contains(name); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<std::string> reached_;
};

class Overlap : public BackendTest {
 protected:
  /// Two slices are enough to be read ahead.
  static constexpr Index kSide = 256;
  static constexpr Index kAmpleBytes = Index{256} << 20;

  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    watched_ = std::make_shared<WatchedBackend>(sharedBackend());
    watched_->piece_voxels = 2 * kSide * kSide;
  }

  static std::shared_ptr<WatchedSource> sourceOf(Index t, Index c, Index z) {
    return std::make_shared<WatchedSource>(StackInfo{{t, c, z, kSide, kSide}, SampleType::UInt16}, 1);
  }

  void expectSaved(const std::filesystem::path& path, const Node& node) const {
    Evaluator evaluator(sharedBackend());
    const NodePtr saved = sourceNode(io::open({path}));
    const Shape& shape = node.info.shape;
    ASSERT_EQ(saved->info.shape, shape);
    for (Index volume = 0; volume < shape.t * shape.c; ++volume) {
      const Box box = shape.volume(volume / shape.c, volume % shape.c);
      ASSERT_EQ(readBox(evaluator, *saved, box).bytes(), readBox(evaluator, node, box).bytes());
    }
  }

  std::shared_ptr<WatchedBackend> watched_;
  TemporaryFolder folder_;
};

TEST_P(Overlap, WritesComputesAndReadsAtOnce) {
  Milestones milestones;
  const auto source = sourceOf(1, 1, 8);
  const NodePtr node = graphOf(source, "median radius=0,1,1").result();
  // Each stage stays in its piece until it has seen the other two in theirs.
  const auto meet = [&](const std::string& stage) {
    milestones.reach(stage);
    for (const char* other : {"write", "compute", "read"}) EXPECT_TRUE(milestones.await(other)) << other;
  };
  source->before = [&](const Box& slice) {
    if (slice.z.begin == 4) meet("read");
  };
  watched_->before = [&, kernels = 0](WatchedBackend::Call call) mutable {
    if (call == WatchedBackend::Call::Run && ++kernels == 2) meet("compute");
  };
  const auto save = [&](const io::VolumeFeed& feed) {
    feed(0, 0, [&](Index z, const PlaneView&) {
      if (z == 0) meet("write");
    });
  };
  Evaluator evaluator(watched_, kAmpleBytes);
  OverlappedSave(evaluator, *node, true, save, {}).run();
}

TEST_P(Overlap, ReadsEachSliceOnce) {
  for (const char* steps : {"", "gaussian sigma=0.5 | median radius=1", "flip axis=z | mean radius=1",
                            "crop z=1:9 y=3:250", "threshold | label"}) {
    SCOPED_TRACE(steps);
    const auto source = sourceOf(2, 2, 9);
    const NodePtr node = graphOf(source, steps).result();
    Evaluator evaluator(watched_, kAmpleBytes);
    exportStack(evaluator, *node, folder_.path() / "once.ome.tif", {.overwrite = true});
    EXPECT_EQ(source->reads(), node->info.shape.planes());
    expectSaved(folder_.path() / "once.ome.tif", *node);
  }
}

TEST_P(Overlap, KeepsToEveryBudgetInEitherOrderOfVolumes) {
  const Graph graph = graphOf(sourceOf(2, 2, 7), "median radius=1 | math op=add value=3");
  const Index least = leastBudget(watched_, graph);
  for (const Index budget : {least, least * 3 / 2, least * 3, least * 8}) {
    for (const char* name : {"channels-first.tif", "times-first.nii"}) {
      SCOPED_TRACE(budget);
      Evaluator evaluator(watched_, budget);
      exportStack(evaluator, *graph.result(), folder_.path() / name, {.overwrite = true});
      EXPECT_LE(evaluator.memory().peak_bytes, budget);
      expectSaved(folder_.path() / name, *graph.result());
    }
  }
}

TEST_P(Overlap, AFaultInAnyStageLeavesNoFileAndASoundEvaluator) {
  const auto source = sourceOf(1, 2, 6);
  const NodePtr node = graphOf(source, "median radius=1").result();
  const std::filesystem::path path = folder_.path() / "result.tif";
  for (const bool cancels : {false, true}) {
    for (Index at = 0;; ++at) {
      SCOPED_TRACE(at);
      std::stop_source stop;
      std::atomic<Index> calls = 0;
      const auto strike = [&](const auto&) {
        if (calls++ != at) return;
        if (!cancels) throw Error("The disk is gone.");
        stop.request_stop();
      };
      source->before = strike;
      watched_->before = strike;
      Evaluator evaluator(watched_, kAmpleBytes);
      try {
        exportStack(evaluator, *node, path, {}, {stop.get_token()});
        ASSERT_LE(calls, at);
        source->before = [](const Box&) {};
        watched_->before = [](WatchedBackend::Call) {};
        std::filesystem::remove(path);
        break;
      } catch (const Cancelled&) {
        ASSERT_TRUE(cancels);
      } catch (const Error& error) {
        ASSERT_STREQ(error.what(), "The disk is gone.");
      }
      ASSERT_TRUE(std::filesystem::is_empty(folder_.path()));
      exportStack(evaluator, *node, path, {});
      if (at % 8 == 0) expectSaved(path, *node);
      std::filesystem::remove(path);
      evaluator.clear();
      ASSERT_EQ(watched_->liveBytes(), 0);
    }
  }
}

TEST_P(Overlap, ReportsOnTheCallingThreadAndNeverGoesBack) {
  std::vector<double> fractions;
  const Job job{{}, [&, caller = std::this_thread::get_id()](std::string_view, double fraction) {
                  EXPECT_EQ(std::this_thread::get_id(), caller);
                  fractions.push_back(fraction);
                }};
  Evaluator evaluator(watched_, kAmpleBytes);
  exportStack(evaluator, *graphOf(sourceOf(3, 2, 5), "mean").result(), folder_.path() / "result.tif", {},
              job);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);
}

LAMINA_ON_EACH_BACKEND(Overlap);

}  // namespace
}  // namespace lamina::testing
