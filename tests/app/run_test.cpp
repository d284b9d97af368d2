#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "app/cli/commands.h"
#include "cpu/backend.h"
#include "io/save.h"
#include "ops/presenter.h"
#include "tests/support/environment.h"
#include "tests/support/memory_source.h"

namespace lamina::cli {
namespace {

/// Passes for a GPU, and fails at its second kernel, when a part of the result has been written.
class FailingGpu : public Backend {
 public:
  std::string name() const override { return "cuda"; }
  std::string description() const override { return "a failing card"; }
  Index defaultBudgetBytes() const override { return cpu_->defaultBudgetBytes(); }
  Index pieceVoxels() const override { return 1; }
  Index pitchFor(Index row_bytes) const override { return cpu_->pitchFor(row_bytes); }
  std::unique_ptr<Slab> allocate(Index row_bytes, Index rows) override {
    return cpu_->allocate(row_bytes, rows);
  }
  void upload(const Block& block, const PlaneVisitor& fill) override { cpu_->upload(block, fill); }
  void download(const Block& block, const PlaneVisitor& read) override { cpu_->download(block, read); }
  void run(const Kernel& kernel, const Launch& launch) override {
    if (++kernels_ == 2) throw DeviceError("The card fell off the bus.");
    cpu_->run(kernel, launch);
  }
  void finish() override { cpu_->finish(); }
  std::unique_ptr<Presenter> makePresenter() override { return cpu_->makePresenter(); }

 private:
  std::shared_ptr<Backend> cpu_ = cpu::makeBackend(1);
  int kernels_ = 0;
};

class RunWithFailingGpu : public ::testing::Test {
 protected:
  RunWithFailingGpu() {
    const testing::MemorySource source({.shape = {1, 1, 5, 6, 7}}, 1);
    io::save(folder_ / "in.tif", source.info(), [&source](Index, Index, const PlaneVisitor& visit) {
      for (Index z = 0; z < source.info().shape.z; ++z) visit(z, source.volume().plane(z));
    });
  }

  /// The bytes of the saved result.
  std::string runOn(app::Device device, const std::string& name) {
    Console console(results_, messages_, false);
    run({.input = {folder_ / "in.tif"},
         .work = {device},
         .output = folder_ / name,
         .steps = {"median"},
         .json = true},
        console, {}, [](app::Device asked) -> std::shared_ptr<Backend> {
          return asked == app::Device::Cpu ? cpu::makeBackend() : std::make_shared<FailingGpu>();
        });
    std::ifstream file(folder_ / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  testing::TemporaryFolder folder_;
  std::ostringstream results_;
  std::ostringstream messages_;
};

TEST_F(RunWithFailingGpu, AutoSaysSoAndFinishesOnTheCpu) {
  const std::string redone = runOn(app::Device::Auto, "redone.tif");
  EXPECT_THAT(messages_.str(), ::testing::HasSubstr("warning: The card fell off the bus."));
  EXPECT_THAT(results_.str(), ::testing::HasSubstr(R"("device":"cpu")"));
  EXPECT_THAT(redone, ::testing::Not(::testing::IsEmpty()));
  EXPECT_EQ(redone, runOn(app::Device::Cpu, "plain.tif"));
}

TEST_F(RunWithFailingGpu, CudaFailsAndLeavesNothing) {
  EXPECT_THROW(runOn(app::Device::Cuda, "out.tif"), DeviceError);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
  EXPECT_EQ(results_.str(), "");
}

}  // namespace
}  // namespace lamina::cli
