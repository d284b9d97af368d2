#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "ops/slab_pool.h"
#include "tests/support/volume.h"

namespace lamina::testing {

/// Writes the part of `volume` that `block` covers.
void upload(Backend& backend, const Volume& volume, const Block& block);
Volume download(Backend& backend, const Block& block);

/// A fixture whose cases run once on each back end. Derive from it, write the cases with TEST_P, and name the
/// suite in LAMINA_ON_EACH_BACKEND. The GPU's cases end in "/cuda", and skip where there is none.
class BackendTest : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  Backend& backend() const { return *backend_; }
  const std::shared_ptr<Backend>& sharedBackend() const { return backend_; }
  SlabPool& pool() const { return *pool_; }

  /// A new block with the volume's voxels, and poison in the padding of its rows.
  Block toBlock(const Volume& volume) const;
  /// A new block in which every byte, padding too, is kPoison.
  Block poisonedBlock(const BlockShape& shape) const;
  Volume toVolume(const Block& block) const { return download(*backend_, block); }

  /// Finite and huge as a float32 or a float64, so that a kernel that skips NaN does not hide it.
  static constexpr std::byte kPoison{0x7B};

 private:
  /// Poisons a new block, and has `fill` write over that.
  Block paddedBlock(const BlockShape& shape, const PlaneVisitor& fill) const;

  std::shared_ptr<Backend> backend_;
  std::unique_ptr<SlabPool> pool_;
};

}  // namespace lamina::testing

#define LAMINA_ON_EACH_BACKEND(Suite)                                 \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values("cpu", "cuda"), \
                           [](const auto& backend_name) { return backend_name.param; })
