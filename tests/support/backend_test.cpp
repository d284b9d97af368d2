#include "tests/support/backend_test.h"

#include "app/devices.h"
#include "cpu/backend.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

/// Odd, and the same on every machine, so that work is always shared out unevenly.
constexpr int kCpuThreads = 3;
constexpr Index kTestBudgetBytes = Index{2} << 30;

}  // namespace

void upload(Backend& backend, const Volume& volume, const Block& block) {
  backend.upload(block, [&](Index z, const PlaneView& plane) {
    copyPlane(volume.crop(block.box.slice(z)).plane(z), plane);
  });
}

Volume download(Backend& backend, const Block& block) {
  Volume volume(block.box, block.type);
  backend.download(block, [&](Index z, const PlaneView& plane) { copyPlane(plane, volume.plane(z)); });
  return volume;
}

void BackendTest::SetUp() {
  try {
    backend_ = GetParam() == "cuda" ? app::startGpu() : cpu::makeBackend(kCpuThreads);
  } catch (const DeviceError& error) {
    skipWithoutGpu(error.what());
    return;
  }
  pool_ = std::make_unique<SlabPool>(*backend_, kTestBudgetBytes);
}

Block BackendTest::toBlock(const Volume& volume) const {
  return paddedBlock({volume.box(), volume.type()},
                     [&](Index z, const PlaneView& plane) { copyPlane(volume.plane(z), plane); });
}

Block BackendTest::poisonedBlock(const BlockShape& shape) const {
  return paddedBlock(shape, [](Index, const PlaneView&) {});
}

Block BackendTest::paddedBlock(const BlockShape& shape, const PlaneVisitor& fill) const {
  Block block = pool_->allocate(shape);
  Block padded = block;
  padded.box.x.end = shape.box.x.begin + roundUp(shape.box.x.size(), kColumnAlignment);
  backend_->upload(padded, [&](Index z, const PlaneView& plane) {
    for (Index y = 0; y < plane.height; ++y) std::fill_n(plane.row(y), plane.rowBytes(), kPoison);
    fill(z, plane);
  });
  return block;
}

}  // namespace lamina::testing
