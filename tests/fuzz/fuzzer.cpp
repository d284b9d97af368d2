// The libFuzzer entry point of every format. The input becomes one file of a copy of a sample, or the only
// file.
#include <cstdint>

#include "core/error.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

struct Stage {
  TemporaryFolder folder;
  std::filesystem::path opened = folder / "sample";
  std::filesystem::path replaced = opened;

  Stage() {
    if (std::string_view(LAMINA_FUZZ_PART).empty()) return;
    copy(std::filesystem::path(LAMINA_FUZZ_SAMPLE), opened, std::filesystem::copy_options::recursive);
    replaced /= LAMINA_FUZZ_PART;
  }
};

}  // namespace
}  // namespace lamina::testing

// These libraries lose some memory when they give up on damaged data.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
  return "leak:libgdcmMSFF\nleak:libopenjp2\nleak:libhdf5\n";
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (const auto* const parser = lamina::testing::findParser(LAMINA_FUZZ_NAME)) {
    parser->exercise(input);
    return 0;
  }
  static const lamina::testing::Stage stage;
  lamina::testing::replaceContent(stage.replaced, input);
  try {
    lamina::testing::exercise(stage.opened, true);
  } catch (const lamina::Error&) {
    return 0;
  }
  return 0;
}
