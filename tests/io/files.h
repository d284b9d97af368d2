#pragma once

#include <gmock/gmock.h>

#include <filesystem>

#include "io/dataset.h"
#include "io/save.h"
#include "tests/support/memory_source.h"

namespace lamina::testing {

inline io::VolumeFeed feedOf(const MemorySource& stack) {
  return [&stack](Index t, Index c, const PlaneVisitor& visit) {
    for (Index z = 0; z < stack.info().shape.z; ++z) visit(z, stack.volume(t, c).plane(z));
  };
}

inline void saveStack(const std::filesystem::path& path, const MemorySource& stack,
                      const io::SaveOptions& options = {}) {
  io::save(path, stack.info(), feedOf(stack), options);
}

inline Volume readBox(const io::Source& source, const Box& box) {
  Volume volume(box, source.info().type);
  for (Index z = box.z.begin; z < box.z.end; ++z) source.read(box.slice(z), volume.plane(z));
  return volume;
}

inline void expectSameStack(const io::Source& found, const MemorySource& expected) {
  const Shape& shape = expected.info().shape;
  ASSERT_EQ(found.info().shape, shape);
  for (Index t = 0; t < shape.t; ++t) {
    for (Index c = 0; c < shape.c; ++c) {
      EXPECT_TRUE(readBox(found, shape.volume(t, c)).bytes() == expected.volume(t, c).bytes())
          << "t " << t << ", c " << c;
    }
  }
}

/// Matches a function that throws an Error with both texts in its message.
inline auto failsWith(const std::string& file, const std::string& cause) {
  return ::testing::ThrowsMessage<Error>(
      ::testing::AllOf(::testing::HasSubstr(file), ::testing::HasSubstr(cause)));
}

}  // namespace lamina::testing
