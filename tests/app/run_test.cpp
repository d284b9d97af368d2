#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "app/cli/commands.h"
#include "cpu/backend.h"
#include "io/save.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/environment.h"
#include "tests/support/memory_source.h"

namespace lamina::cli {
namespace {

class RunWithFailingGpu : public ::testing::Test {
 protected:
  RunWithFailingGpu() {
    const testing::MemorySource source({.shape = {1, 1, 5, 6, 7}}, 1);
    io::save(folder_ / "in.tif", source.info(), [&source](Index, Index, const PlaneVisitor& visit) {
      for (Index z = 0; z < source.info().shape.z; ++z) visit(z, source.volume().plane(z));
    });
  }

  /// At the second kernel, when a part of the result has been written.
  void loseDevice() {
    gpu_->piece_voxels = 1;
    gpu_->before = [kernels = 0](testing::WatchedBackend::Call call) mutable {
      if (call == testing::WatchedBackend::Call::Run && ++kernels == 2)
        throw DeviceError("The card fell off the bus.");
    };
  }

  /// The bytes of the saved result.
  std::string runOn(app::Device device, const std::string& name) {
    Console console(results_, messages_, false);
    run({.input = {folder_ / "in.tif"},
         .work = {device},
         .output = folder_ / name,
         .steps = {"median"},
         .json = true},
        console, {}, starter_);
    return bytesOf(name);
  }

  /// The bytes of the frames of a movie through the slices.
  std::string renderOn(app::Device device, const std::string& name) {
    Console console(results_, messages_, false);
    render({.input = {folder_ / "in.tif"},
            .work = {device},
            .output = folder_ / (name + "_%d.png"),
            .steps = {"median"},
            .figure = {{"--limits", "0:255"}}},
           console, {}, starter_);
    std::string frames;
    for (const char frame : {'0', '1', '2', '3', '4'}) frames += bytesOf(name + "_" + frame + ".png");
    return frames;
  }

  std::string bytesOf(const std::string& name) const {
    std::ifstream file(folder_ / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  BackendStarter starter_ = [this](app::Device asked) -> std::shared_ptr<Backend> {
    return asked == app::Device::Cpu ? cpu::makeBackend() : gpu_;
  };
  std::shared_ptr<testing::WatchedBackend> gpu_ =
      std::make_shared<testing::WatchedBackend>(cpu::makeBackend(1));
  testing::TemporaryFolder folder_;
  std::ostringstream results_;
  std::ostringstream messages_;
};

TEST_F(RunWithFailingGpu, AutoSaysSoAndFinishesOnTheCpu) {
  loseDevice();
  const std::string redone = runOn(app::Device::Auto, "redone.tif");
  EXPECT_THAT(messages_.str(), ::testing::HasSubstr("warning: The card fell off the bus."));
  EXPECT_THAT(results_.str(), ::testing::HasSubstr(R"("device":"cpu")"));
  EXPECT_THAT(redone, ::testing::Not(::testing::IsEmpty()));
  EXPECT_EQ(redone, runOn(app::Device::Cpu, "plain.tif"));
}

TEST_F(RunWithFailingGpu, AMovieIsFinishedOnTheCpuOrLeavesNoFrame) {
  loseDevice();
  EXPECT_THROW(renderOn(app::Device::Cuda, "lost"), DeviceError);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);

  loseDevice();
  const std::string redone = renderOn(app::Device::Auto, "redone");
  EXPECT_THAT(messages_.str(), ::testing::HasSubstr("warning: The card fell off the bus."));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 6);
  EXPECT_THAT(redone, ::testing::Not(::testing::IsEmpty()));
  EXPECT_EQ(redone, renderOn(app::Device::Cpu, "plain"));
}

TEST_F(RunWithFailingGpu, AutoLeavesACardThatIsFull) {
  gpu_->capacity_bytes = 0;
  EXPECT_THROW(runOn(app::Device::Cuda, "out.tif"), OutOfMemory);
  EXPECT_EQ(runOn(app::Device::Auto, "out.tif"), runOn(app::Device::Cpu, "plain.tif"));
  EXPECT_THAT(messages_.str(), ::testing::HasSubstr("warning: The GPU has too little free memory."));
}

TEST_F(RunWithFailingGpu, CudaFailsAndLeavesNothing) {
  loseDevice();
  EXPECT_THROW(runOn(app::Device::Cuda, "out.tif"), DeviceError);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
  EXPECT_EQ(results_.str(), "");
}

// The chunks of a Zarr folder are opened by name, so after the save they are those of the result.
TEST(Run, TheTableIsOfTheInputAlsoWhereTheResultReplacesIt) {
  const testing::TemporaryFolder folder;
  const testing::MemorySource source({.shape = {1, 1, 8, 64, 64}}, 1);
  StackInfo movie = source.info();
  movie.shape.t = 8;
  io::save(folder / "a.ome.zarr", movie, [&source](Index, Index, const PlaneVisitor& visit) {
    for (Index z = 0; z < source.info().shape.z; ++z) visit(z, source.volume().plane(z));
  });
  const auto table_when_saving_as = [&](const char* name) {
    std::ostringstream printed;
    Console console(printed, printed, false);
    run({.input = {folder / "a.ome.zarr"},
         .work = {app::Device::Cpu, 512 << 10, true},
         .output = folder / name,
         .steps = {"threshold value=250", "label", "measure", "math from=source op=invert"},
         .table = folder / "a.csv"},
        console, {});
    std::ifstream file(folder / "a.csv");
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  const std::string apart = table_when_saving_as("b.ome.zarr");
  EXPECT_GT(std::ranges::count(apart, '\n'), movie.shape.t);
  EXPECT_TRUE(table_when_saving_as("a.ome.zarr") == apart);
}

}  // namespace
}  // namespace lamina::cli
