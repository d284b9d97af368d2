#include <gtest/gtest.h>

#include "tests/pipeline/graphs.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

using Call = WatchedBackend::Call;

/// Its recipe has a margin, scratch memory, a scan, a second input and a summary.
class EvaluatorFault : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    watched_ = std::make_shared<WatchedBackend>(sharedBackend());
    watched_->piece_voxels = 3 * volume_.slice(0).voxels();
    Evaluator evaluator(sharedBackend());
    expected_ = readBox(evaluator, *graph_.result(), volume_);
  }

  /// Lets `strike` loose at the first call on the back end, then in a new evaluator at the second, and so on
  /// to the last. `attempt` is the work that meets it. The evaluator must then be as good as before.
  void atEveryCall(const std::function<void(Call)>& strike, const std::function<void(Evaluator&)>& attempt) {
    for (Index at = 0;; ++at) {
      SCOPED_TRACE(at);
      Evaluator evaluator(watched_);
      Index calls = 0;
      struck_ = false;
      watched_->before = [&](Call call) {
        if (calls++ != at) return;
        struck_ = true;
        strike(call);
      };
      attempt(evaluator);
      watched_->before = [](Call) {};
      ASSERT_TRUE(sameVoxels(result(evaluator), *expected_));
      evaluator.clear();
      ASSERT_EQ(watched_->liveBytes(), 0);
      if (struck_) continue;
      EXPECT_GT(at, 20);
      return;
    }
  }

  /// Whether the work ended in `Exception`. If it did not, its result is right.
  template <class Exception>
  bool throws(Evaluator& evaluator, const Job& job = {}) {
    try {
      EXPECT_TRUE(sameVoxels(result(evaluator, job), *expected_));
      return false;
    } catch (const Exception&) {
      return true;
    }
  }

  Volume result(Evaluator& evaluator, const Job& job = {}) {
    return readBox(evaluator, *graph_.result(), volume_, job);
  }

  std::shared_ptr<MemorySource> source_ = spottedStack({1, 1, 8, 5, 40});
  Graph graph_ = graphOf(source_,
                         "gaussian sigma=0.3 as=smooth | project method=mean as=mean | "
                         "math op=abs-difference from=smooth with=mean | threshold");
  Box volume_ = lastVolume(*graph_.result());
  std::shared_ptr<WatchedBackend> watched_;
  std::optional<Volume> expected_;
  bool struck_ = false;
};

TEST_P(EvaluatorFault, OneFailedAllocationIsNotNoticed) {
  const auto strike = [](Call call) {
    if (call == Call::Allocate || call == Call::Run) throw OutOfMemory("Refused.");
  };
  atEveryCall(strike, [&](Evaluator& evaluator) { EXPECT_FALSE(throws<OutOfMemory>(evaluator)); });
}

TEST_P(EvaluatorFault, MemoryThatStaysAwayIsAnErrorUntilItIsBack) {
  atEveryCall([&](Call) { watched_->capacity_bytes = 0; },
              [&](Evaluator& evaluator) {
                throws<OutOfMemory>(evaluator);
                watched_->capacity_bytes = std::numeric_limits<Index>::max();
              });
  watched_->capacity_bytes = 0;
  Evaluator evaluator(watched_);
  EXPECT_TRUE(throws<OutOfMemory>(evaluator));
}

TEST_P(EvaluatorFault, ADeviceWithLessThanItsBudgetStillFinishes) {
  watched_->piece_voxels = volume_.voxels();
  watched_->capacity_bytes = leastBudget(sharedBackend(), graph_);
  Evaluator evaluator(watched_);
  EXPECT_FALSE(throws<OutOfMemory>(evaluator));
}

TEST_P(EvaluatorFault, ALostDeviceIsReportedAndNothingUnfinishedIsCached) {
  atEveryCall([](Call) { throw DeviceError("Lost."); },
              [&](Evaluator& evaluator) {
                const bool thrown = throws<DeviceError>(evaluator);
                EXPECT_EQ(thrown, struck_);
              });
}

TEST_P(EvaluatorFault, AStopIsHeededAtOnce) {
  std::stop_source stop;
  Index cancelled = 0;
  atEveryCall([&](Call) { stop.request_stop(); },
              [&](Evaluator& evaluator) {
                stop = {};
                watched_->before = [&, strike = watched_->before](Call call) {
                  EXPECT_FALSE(call == Call::Run && stop.stop_requested()) << "A kernel began after the stop";
                  strike(call);
                };
                cancelled += throws<Cancelled>(evaluator, {stop.get_token()}) ? 1 : 0;
              });
  EXPECT_GT(cancelled, 20);
}

/// Cannot read slice 5 while it is broken.
class BrokenSource : public io::Source {
 public:
  explicit BrokenSource(const io::Source& whole) : whole_(whole) {}

  const StackInfo& info() const override { return whole_.info(); }
  void read(const Box& slice, const PlaneView& into) const override {
    if (broken && slice.z.begin == 5) throw Error("The disk has gone.");
    whole_.read(slice, into);
  }

  bool broken = true;

 private:
  const io::Source& whole_;
};

TEST_P(EvaluatorFault, ASliceThatCannotBeReadIsAskedForAgain) {
  const auto source = std::make_shared<BrokenSource>(*source_);
  const NodePtr node = graphOf(source, "").result();
  Evaluator evaluator(watched_);
  EXPECT_THROW(readBox(evaluator, *node, volume_), Error);
  EXPECT_FALSE(evaluator.holds(*node, volume_.slice(5)));
  source->broken = false;
  EXPECT_TRUE(sameVoxels(readBox(evaluator, *node, volume_), source_->volume()));
}

LAMINA_ON_EACH_BACKEND(EvaluatorFault);

}  // namespace
}  // namespace lamina::testing
