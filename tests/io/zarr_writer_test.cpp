#include <gtest/gtest.h>

#include <mutex>
#include <random>

#include "io/zarr/writer.h"
#include "tests/support/memory_source.h"

namespace lamina::testing {
namespace {

using ZarrFiles = std::map<std::string, std::vector<std::byte>>;

/// The planes go in together, in bands of as many rows as `next_rows` gives.
ZarrFiles writeInBands(const MemorySource& stack, const std::function<Index()>& next_rows) {
  ZarrFiles files;
  std::mutex mutex;
  const auto keep = [&](const std::string& name, std::span<const std::byte> bytes) {
    const std::lock_guard lock(mutex);
    EXPECT_TRUE(files.try_emplace(name, bytes.begin(), bytes.end()).second) << name << " is written twice";
  };
  io::zarr::ImageWriter writer(keep, stack.info(), false);
  const Shape& shape = stack.info().shape;
  for (Index top = 0; top < shape.y;) {
    const Range rows{top, std::min(top + next_rows(), shape.y)};
    for (Index z = 0; z < shape.z; ++z)
      writer.add({0, 0, z}, stack.volume().plane(z).region(rows, {0, shape.x}));
    top = rows.end;
  }
  writer.describe(writer.flush(), "");
  return files;
}

TEST(ZarrWriter, WritesEachFileOnceAndTheSameForAnyBandsOfRows) {
  std::mt19937 random(1);
  for (const Index height : {2, 129, 1025, 2051, 4999}) {
    for (const StackKind kind : {StackKind::Intensity, StackKind::Labels}) {
      const MemorySource stack({.shape = {1, 1, 2, height, 7}, .type = SampleType::UInt16, .kind = kind},
                               random());
      const ZarrFiles whole = writeInBands(stack, [&] { return height; });
      for (const Index most_rows : {1, 6, 3000}) {
        const ZarrFiles banded =
            writeInBands(stack, [&] { return 1 + static_cast<Index>(random()) % most_rows; });
        EXPECT_TRUE(banded == whole) << height << " rows, in bands of up to " << most_rows;
      }
    }
  }
}

}  // namespace
}  // namespace lamina::testing
