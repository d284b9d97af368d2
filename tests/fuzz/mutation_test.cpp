// Damages each sample of samples/*/ in seeded ways. A sample is a file, or a folder that opens as one
// dataset.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/error.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

namespace fs = std::filesystem;

constexpr int kMutants = 150;
constexpr int kCuts = 24;

std::vector<std::string> sampleNames() {
  std::vector<std::string> names;
  for (const fs::path& parser : fs::directory_iterator(LAMINA_FUZZ_SAMPLES)) {
    if (findParser(parser.filename().string()) != nullptr) continue;
    for (const fs::path& sample : fs::directory_iterator(parser)) {
      names.push_back((parser.filename() / sample.filename()).generic_string());
    }
  }
  std::ranges::sort(names);
  return names;
}

/// Changes a few places, mostly near the ends, where headers and directories are.
std::string mutated(std::string bytes, std::mt19937& random) {
  using namespace std::string_view_literals;
  constexpr std::array kEdges = {
      "\0"sv,         "\1"sv,       "\xFF"sv, "\0\0\0\0"sv, "\xFF\xFF\xFF\xFF"sv, "\xFF\xFF\xFF\x7F"sv,
      "\0\0\0\x80"sv, "\0\0\1\0"sv, "9"sv,    "-1"sv,       "99999999"sv};
  for (auto changes = 1 + random() % 3; changes > 0 && !bytes.empty(); --changes) {
    const std::size_t near = random() % std::min<std::size_t>(bytes.size(), 512);
    const std::array places = {near, near, bytes.size() - 1 - near,
                               static_cast<std::size_t>(random() % bytes.size())};
    const std::size_t at = places[random() % places.size()];
    if (random() % 2 == 0) {
      bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
    } else {
      const std::string_view edge = kEdges[random() % kEdges.size()];
      bytes.replace(at, edge.size(), edge);
    }
  }
  return bytes;
}

class Damaged : public ::testing::TestWithParam<std::string> {
 protected:
  Damaged() {
    fs::copy(fs::path(LAMINA_FUZZ_SAMPLES) / GetParam(), sample_, fs::copy_options::recursive);
    if (!is_directory(sample_)) {
      files_ = {sample_};
      return;
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sample_)) {
      if (entry.is_regular_file()) files_.push_back(entry);
    }
    std::ranges::sort(files_);
  }

  /// What is read while `file` has `content`, or nothing if the sample is then refused.
  std::optional<std::string> readWith(const fs::path& file, const std::string& content,
                                      bool allow_partial) const {
    const std::string original = contentOf(file);
    replaceContent(file, content);
    std::optional<std::string> found;
    try {
      found = exercise(sample_, allow_partial);
    } catch (const Error& error) {
      EXPECT_NE(std::string_view(error.what()).find(folder_.path().string()), std::string_view::npos)
          << "It names no file: " << error.what();
    }
    replaceContent(file, original);
    return found;
  }

  TemporaryFolder folder_;
  fs::path sample_ = folder_ / fs::path(GetParam()).filename();
  std::vector<fs::path> files_;
  std::mt19937 random_{2026};
};

TEST_P(Damaged, IsReadOrRefusedByName) {
  for (int i = 0; i < kMutants; ++i) {
    const fs::path& file = files_[random_() % files_.size()];
    EXPECT_NO_THROW(readWith(file, mutated(contentOf(file), random_), i % 2 == 0)) << "Mutant " << i;
  }
}

TEST_P(Damaged, NeverLosesVoxelsInSilenceWhenCut) {
  const std::string whole = exercise(sample_, false);
  for (int i = 0; i < kCuts; ++i) {
    const fs::path& file = files_[random_() % files_.size()];
    const std::string content = contentOf(file);
    const std::string cut = content.substr(0, random_() % std::max<std::size_t>(content.size(), 1));
    EXPECT_TRUE(readWith(file, cut, false).value_or(whole) == whole)
        << file.filename() << " cut to " << cut.size();
    readWith(file, cut, true);
  }
}

TEST(Parsers, KeepTheirPromisesOnDamagedInput) {
  for (const Parser& parser : kParsers) {
    for (const fs::path& sample : fs::directory_iterator(fs::path(LAMINA_FUZZ_SAMPLES) / parser.name)) {
      std::mt19937 random(2026);
      const std::string content = contentOf(sample);
      for (int i = 0; i < 10 * kMutants; ++i)
        EXPECT_NO_THROW(parser.exercise(mutated(content, random))) << sample << ", mutant " << i;
    }
  }
}

std::string caseName(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Samples, Damaged, ::testing::ValuesIn(sampleNames()), caseName);

}  // namespace
}  // namespace lamina::testing
