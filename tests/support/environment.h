#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <random>
#include <string>

namespace lamina::testing {

/// The folder of real files that LAMINA_CORPUS names. A test that finds none skips.
inline std::optional<std::filesystem::path> corpus() {
  const char* folder = std::getenv("LAMINA_CORPUS");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return folder;
}

/// Skips the running test, or fails it if LAMINA_REQUIRE_GPU is set. The caller returns after this.
inline void skipWithoutGpu(const std::string& reason) {
  const char* required = std::getenv("LAMINA_REQUIRE_GPU");
  if (required != nullptr && *required != '\0' && std::string(required) != "0") FAIL() << reason;
  GTEST_SKIP() << reason;
}

/// A new folder, removed with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    do {
      path_ =
          std::filesystem::temp_directory_path() / ("lamina-test-" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(path_));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace lamina::testing
