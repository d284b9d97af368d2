#include <gmock/gmock.h>

#include <fstream>
#include <latch>
#include <mutex>
#include <regex>
#include <set>
#include <thread>

#include "core/text.h"
#include "cpu/backend.h"
#include "io/save.h"
#include "pipeline/batch/crew.h"
#include "pipeline/batch/patterns.h"
#include "pipeline/batch/run_item.h"
#include "pipeline/batch/stamp.h"
#include "pipeline/batch/store.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/environment.h"
#include "tests/support/memory_source.h"

namespace lamina::batch {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;
using Call = testing::WatchedBackend::Call;

constexpr int kFiles = 7;

class Batches : public ::testing::Test {
 protected:
  Batches() {
    create_directory(folder_ / "in");
    for (int n = 0; n < kFiles; ++n) {
      const testing::MemorySource source({.shape = {1, 1, 4, 9, 8 + n}}, n + 1);
      io::save(folder_ / "in" / concat(n, ".tif"), source.info(),
               [&](Index, Index, const PlaneVisitor& visit) {
                 for (Index z = 0; z < source.info().shape.z; ++z) visit(z, source.volume().plane(z));
               });
    }
    observer_.warned = [this](const std::string& warning) { warnings_.push_back(warning); };
  }

  Batch plan(const std::string& output = "out", const io::OpenOptions& open = {}) const {
    const Recipe recipe{{parseStep("threshold value=200"), parseStep("label"), parseStep("measure")}};
    return planBatch({{folder_ / "in"}}, {recipe, open, folder_ / output});
  }

  static std::shared_ptr<Backend> processor() { return cpu::makeBackend(1); }

  static Starter card(const std::function<void(Call)>& before) {
    return [before] {
      auto backend = std::make_shared<testing::WatchedBackend>(processor());
      backend->before = before;
      return backend;
    };
  }

  static void fallOff(Call call) {
    if (call == Call::Run) throw DeviceError("The card fell off the bus.");
  }

  /// The stacks and the tables are those of one processor that has no trouble.
  void expectPlainResults() const {
    runBatch(plan("plain"), {.processor = processor});
    const auto bytes_of = [](const std::filesystem::path& path) {
      std::ifstream file(path, std::ios::binary);
      return std::string(std::istreambuf_iterator<char>(file), {});
    };
    int compared = 0;
    for (const std::filesystem::path& path : entriesOf(folder_ / "plain")) {
      if (path.stem() == "report") continue;
      EXPECT_EQ(bytes_of(folder_ / "out" / path.filename()), bytes_of(path)) << path;
      ++compared;
    }
    EXPECT_EQ(compared, kFiles + 2);
  }

  static Index countOn(const Report& report, const std::string& device) {
    return std::ranges::count(report.standings, device,
                              [](const Standing& one) { return one.record.device; });
  }

  testing::TemporaryFolder folder_;
  Observer observer_;
  std::vector<std::string> warnings_;
};

TEST_F(Batches, CardsWorkAtOnceAndEachOnTheThreadThatStartedIt) {
  constexpr int kCards = 3;
  std::latch all_are_working(kCards);
  std::mutex mutex;
  std::set<std::thread::id> threads;
  const Starter starter = [&] {
    const std::thread::id own = std::this_thread::get_id();
    const std::lock_guard lock(mutex);
    threads.insert(own);
    return card([&all_are_working, own, first = true](Call call) mutable {
      // Backend allows it from any thread.
      if (call == Call::Download) return;
      EXPECT_EQ(std::this_thread::get_id(), own);
      if (std::exchange(first, false)) all_are_working.arrive_and_wait();
    })();
  };
  std::vector<std::size_t> finished;
  observer_.finished = [&](std::size_t place, const Record&, const Progress& progress) {
    finished.push_back(place);
    EXPECT_EQ(progress.finished, std::ssize(finished));
    EXPECT_TRUE(progress.seconds_left);
  };
  const Report report = runBatch(plan(), {std::vector(kCards, starter), processor}, observer_);
  EXPECT_EQ(threads.size(), kCards);
  EXPECT_EQ(countOn(report, "watched"), kFiles);
  EXPECT_THAT(finished, UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6));
  expectPlainResults();
}

TEST_F(Batches, TheOtherCardsCarryOnWhenOneIsLost) {
  std::latch lost(1);
  const Starter failing = card([&lost](Call call) {
    if (call == Call::Run) lost.count_down();
    fallOff(call);
  });
  const Starter absent = []() -> std::shared_ptr<Backend> { throw DeviceError("It is too old."); };
  const Report report =
      runBatch(plan(), {{absent, failing, card([&lost](Call) { lost.wait(); })}, processor}, observer_);
  EXPECT_EQ(countOn(report, "cpu"), 1);
  EXPECT_EQ(countOn(report, "watched"), kFiles - 1);
  EXPECT_THAT(warnings_, UnorderedElementsAre(HasSubstr("too old"), HasSubstr("starts again on the CPU")));
  expectPlainResults();
}

TEST_F(Batches, TheProcessorDoesTheRestWhenTheLastCardIsLost) {
  EXPECT_EQ(countOn(runBatch(plan(), {{card(fallOff)}, processor}, observer_), "cpu"), kFiles);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("fell off the bus")));
  expectPlainResults();
}

TEST_F(Batches, WithoutAProcessorALostCardLeavesTheRestForTheNextRun) {
  const Report report = runBatch(plan(), {{card(fallOff)}});
  EXPECT_EQ(describe(report.counts), "0 done, 1 failed, 6 still to do");
  EXPECT_THAT(report.standings[0].record.failure, HasSubstr("fell off the bus"));
  EXPECT_TRUE(runBatch(plan(), {{card([](Call) {})}}).complete());
  expectPlainResults();
}

TEST_F(Batches, ACardThatIsFullForOneItemGetsTheNext) {
  std::size_t current = 0;
  observer_.started = [&current](std::size_t place) { current = place; };
  const Starter crowded = card([&current](Call call) {
    if (call == Call::Allocate && current == 2) throw OutOfMemory("The device is full.");
  });
  const Report report = runBatch(plan(), {{crowded}, processor}, observer_);
  EXPECT_EQ(report.standings[2].record.device, "cpu");
  EXPECT_EQ(countOn(report, "watched"), kFiles - 1);
  expectPlainResults();
}

TEST_F(Batches, AStopGathersWhatIsDone) {
  std::stop_source stop;
  observer_.started = [&stop](std::size_t place) {
    if (place == 2) stop.request_stop();
  };
  EXPECT_EQ(describe(runBatch(plan(), {.processor = processor}, observer_, stop.get_token()).counts),
            "2 done, 5 still to do");
  EXPECT_TRUE(exists(folder_ / "out/table.csv"));
  EXPECT_FALSE(exists(folder_ / "out/2.tif"));
  EXPECT_EQ(describe(runBatch(plan(), {.processor = processor}).counts), "7 done (2 of them earlier)");
  expectPlainResults();
}

TEST_F(Batches, ItemsOfAStoredPlanRunInAnyOrder) {
  const std::string text = batchToJson(plan());
  EXPECT_EQ(batchToJson(plan()), text);
  prepareFolder(batchFromJson(text));
  for (int place = kFiles - 1; place >= 0; --place) {
    const Batch batch = batchFromJson(text);
    runItem(batch, batch.items[place], processor());
  }
  EXPECT_TRUE(gather(batchFromJson(text)).complete());
  EXPECT_EQ(reportOn(plan()).counts.reused, kFiles);
  expectPlainResults();

  const std::string with_options = batchToJson(plan("out", {true, "T", parseSize("2,1,1um"), {}, true}));
  EXPECT_EQ(batchToJson(batchFromJson(with_options)), with_options);
  EXPECT_THROW(batchFromJson(text.substr(0, text.size() / 2)), Error);
  EXPECT_THROW(batchFromJson(R"({"lamina_batch_plan": 1})"), Error);
}

TEST_F(Batches, AFileThatAppearsAfterThePlanIsNotReplaced) {
  const Batch batch = plan();
  prepareFolder(batch);
  std::ofstream(folder_ / "out/0.tif") << "precious";
  EXPECT_THAT(runItem(batch, batch.items[0], processor()).failure, HasSubstr("--overwrite"));
  EXPECT_EQ(file_size(folder_ / "out/0.tif"), 8);
}

TEST_F(Batches, TasksShareAFolderThatNoOtherBatchMayEnter) {
  const Store store(folder_ / "out");
  const FolderLock one(store, io::FileLock::Kind::Shared);
  const FolderLock other(store, io::FileLock::Kind::Shared);
  EXPECT_THROW(runBatch(plan(), {.processor = processor}), Error);
}

TEST(BatchProgress, TheTimeLeftGoesByVoxelsAndNotByFailures) {
  constexpr Index kVoxels = Index{1} << 40;
  ProgressMeter meter;
  meter.expect(0, kVoxels);
  meter.expect(4, 10 * kVoxels);
  meter.expect(5, 3 * kVoxels);
  EXPECT_FALSE(meter.after(5).seconds_left);
  meter.finish(4, true);
  meter.finish(0, false);
  EXPECT_NEAR(meter.after(10).seconds_left.value_or(0), 30, 1e-3);
  meter.advance(5, 2.0 / 3);
  meter.advance(5, 0.1);
  EXPECT_NEAR(meter.after(30).seconds_left.value_or(0), 10, 1e-3);
  meter.finish(5, false);
  EXPECT_EQ(meter.after(40).fraction, 1);

  EXPECT_EQ(describeTimeLeft(22), "about 20 s left");
  EXPECT_EQ(describeTimeLeft(58), "about 1 min left");
  EXPECT_EQ(describeTimeLeft(9100), "about 2.5 h left");
}

TEST(BatchPatterns, AgreeWithRegularExpressions) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string name;
    std::string pattern;
    std::string expression;
    for (auto letters = random() % 7; letters > 0; --letters) name += "ab"[random() % 2];
    for (auto letters = random() % 6; letters > 0; --letters) {
      pattern += "ab*?"[random() % 4];
      expression += pattern.back() == '*' ? ".*" : pattern.back() == '?' ? "." : concat(pattern.back());
    }
    EXPECT_EQ(matchesPattern(name, pattern), std::regex_match(name, std::regex(expression)))
        << name << " " << pattern;
  }
}

// Records are found by it, so it may never change. The value is FNV-1a's published one.
TEST(BatchStamps, TheDigestIsFixed) {
  EXPECT_EQ(digestOf("foobar"), "85944171f73967e8");
}

}  // namespace
}  // namespace lamina::batch
