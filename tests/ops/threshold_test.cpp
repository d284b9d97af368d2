#include <gtest/gtest.h>

#include "ops/segmentation/threshold_methods.h"

namespace lamina {
namespace {

/// Stands for a volume too large to make.
class HistogramOnly : public Workspace {
 public:
  explicit HistogramOnly(Histogram histogram) : histogram_(std::move(histogram)) {}

  Histogram histogram(const InputBox& /*source*/) override { return histogram_; }

  void run(const Kernel&, const std::vector<Block>&, const std::vector<Block>&) override { refuse(); }
  Block scratch(const BlockShape&) override { refuse(); }
  bool reserve(const BlockShape&) override { refuse(); }
  bool affords(const std::vector<BlockShape>&) const override { refuse(); }
  std::shared_ptr<Spill> spill(const BlockShape&) override { refuse(); }
  void upload(const Block&, const PlaneVisitor&) override { refuse(); }
  void download(const Block&, const PlaneVisitor&) override { refuse(); }
  void scan(const InputBox&, const std::function<void(const Block&)>&) override { refuse(); }
  const Summary& summary() const override { refuse(); }
  void note(Summary) override { refuse(); }
  void report(double) override { refuse(); }

 private:
  [[noreturn]] static void refuse() { throw std::logic_error("There is only a histogram"); }

  Histogram histogram_;
};

double thresholdWithCopies(ThresholdMethod method, std::uint64_t copies) {
  Histogram histogram{{10, 210}, true, std::vector<std::uint64_t>(201)};
  for (const int value : {10, 10, 20, 200, 210, 210}) histogram.counts[value - 10] += copies;
  HistogramOnly work(histogram);
  return chooseThreshold(method, work, {}, SampleType::UInt8);
}

TEST(ThresholdMethods, BillionsOfVoxelsOverflowNoSum) {
  using enum ThresholdMethod;
  EXPECT_EQ(thresholdWithCopies(Otsu, 1'000'000'000), 20);
  for (const ThresholdMethod method : {Li, Triangle, Yen, Mean, ImageJ}) {
    EXPECT_NEAR(thresholdWithCopies(method, 1'000'000'000), thresholdWithCopies(method, 1000), 1e-9)
        << static_cast<int>(method);
  }
}

}  // namespace
}  // namespace lamina
