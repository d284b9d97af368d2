#include "io/process.h"

#include <gtest/gtest.h>

namespace lamina::testing {
namespace {

TEST(Process, InheritsNothingOfAnother) {
  const auto descriptors = [] {
    io::Process lister("/bin/ls", {"/proc/self/fd"});
    EXPECT_EQ(lister.finish({}), std::nullopt);
    return lister.messages();
  };
  const std::string alone = descriptors();
  const io::Process other("/bin/cat", {});
  EXPECT_EQ(descriptors(), alone);
}

}  // namespace
}  // namespace lamina::testing
