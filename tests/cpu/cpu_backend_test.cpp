#include "cpu/backend.h"

#include <hwy/targets.h>

#include <latch>

#include "ops/kernels/convolve.h"
#include "ops/kernels/median.h"
#include "ops/kernels/pointwise.h"
#include "ops/kernels/project.h"
#include "ops/kernels/statistics.h"
#include "ops/presenter.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

/// Makes Highway choose one instruction set, for as long as it lives.
class ForcedInstructionSet {
 public:
  explicit ForcedInstructionSet(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  ForcedInstructionSet(const ForcedInstructionSet&) = delete;
  ForcedInstructionSet& operator=(const ForcedInstructionSet&) = delete;
  ~ForcedInstructionSet() { hwy::SetSupportedTargetsForTest(0); }
};

Volume resultOn(int threads, const Kernel& kernel, const Volume& input, const Box& box, const Job& job = {}) {
  const auto backend = cpu::makeBackend(threads);
  SlabPool pool(*backend, backend->defaultBudgetBytes());
  const Block in = pool.allocate({input.box(), input.type()});
  const Block out = pool.allocate({box, input.type()});
  upload(*backend, input, in);
  backend->run(kernel, {{&in, 1}, {&out, 1}, pool, job});
  return download(*backend, out);
}

std::vector<Kernel> someKernels() {
  const std::vector weights = {0.1F, 0.27F, 0.33F, 0.21F, 0.09F};
  return {Convolve{{weights, weights, weights}}, Median{Footprint::box({0, 1, 1})},
          Median{Footprint::box({1, 2, 2})},     Median{Footprint::box({0, 9, 9})},
          Arithmetic{Operator::Divide, 0.7},     Convert{{1.3, 0.5}},
          FoldProjection{Fold::Max, true}};
}

TEST(CpuBackend, GivesTheSameBitsWithAnyInstructionSetAndThreads) {
  const std::int64_t supported = hwy::SupportedTargets();
  for (const SampleType type :
       {SampleType::UInt8, SampleType::UInt16, SampleType::Int16, SampleType::Float32}) {
    Volume input = Volume::random(boxOf({5, 70, 301}), type, 1);
    input.sprinkle({0.0, -0.0}, 0.1, 2);
    for (const Kernel& kernel : someKernels()) {
      const Box box =
          kernel.description.type() == typeid(FoldProjection) ? input.box().slice(0) : input.box();
      const Volume expected = resultOn(1, kernel, input, box);
      int threads = 1;
      for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_STATIC_TARGET}) {
        if ((supported & target) == 0) continue;
        const ForcedInstructionSet forced(target);
        const Volume found = resultOn(++threads, kernel, input, box);
        ASSERT_TRUE(found.bytes() == expected.bytes())
            << hwy::TargetName(target) << ", kernel " << kernel.description.type().name() << ": "
            << sameVoxels(found, expected).message();
      }
    }
  }
}

// In double, (1 + 2^-23) + (1 + 2^-23) x (2^-24 - 2^-47) rounds to a tie between two floats, though it is
// just below.
TEST(CpuBackend, RoundsAMultiplyAddOnceWithoutAnInstructionForIt) {
  constexpr float kAboveOne = 1 + 0x1p-23F;
  Volume input = Volume::constant(boxOf({1, 1, 2}), SampleType::Float32, kAboveOne);
  const ForcedInstructionSet forced(HWY_STATIC_TARGET);
  const Convolve kernel{{{1}, {1}, {1, 0x1p-24F - 0x1p-47F, 0}}};
  EXPECT_TRUE(sameVoxels(resultOn(1, kernel, input, input.box()), input));
}

TEST(CpuBackend, StopsWhenAsked) {
  std::stop_source stopper;
  stopper.request_stop();
  const Volume input(boxOf({1, 9, 9}), SampleType::UInt8);
  for (const Kernel& kernel : someKernels()) {
    EXPECT_THROW(resultOn(2, kernel, input, input.box(), {stopper.get_token()}), Cancelled);
  }
}

TEST(CpuBackend, UploadsOnAllThreadsAtOnce) {
  constexpr int kThreads = 4;
  const auto backend = cpu::makeBackend(kThreads);
  const Block block = SlabPool(*backend, 1 << 24).allocate({boxOf({kThreads, 2, 2})});
  std::latch all_inside(kThreads);
  backend->upload(block, [&](Index, const PlaneView&) { all_inside.arrive_and_wait(); });
  EXPECT_TRUE(all_inside.try_wait());
}

TEST(CpuBackend, DescribesItself) {
  EXPECT_EQ(cpu::makeBackend(1)->name(), "cpu");
  EXPECT_EQ(cpu::makeBackend(1)->description(), "CPU, 1 thread");
  EXPECT_EQ(cpu::makeBackend(3)->description(), "CPU, 3 threads");
}

TEST(CpuBackend, ItsPresenterOutlivesItAndRefusesTextures) {
  const auto presenter = cpu::makeBackend(2)->makePresenter();
  EXPECT_THROW(presenter->attachTexture(1), Error);
  std::vector<std::uint32_t> pixels(300);
  presenter->draw({{3, 100}, {}, {1, 2, 3}}, pixels);
  EXPECT_EQ(pixels, std::vector<std::uint32_t>(300, 0xFF010203));
}

}  // namespace
}  // namespace lamina::testing
