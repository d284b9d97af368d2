#include <fstream>

#include "core/thread_pool.h"
#include "io/colours.h"
#include "io/sequence/names.h"
#include "io/words.h"
#include "tests/io/files.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

/// Boxes of any size, read by several threads into planes with gaps, equal the same part of the whole.
void expectBoxesAgree(const io::Source& source) {
  const Shape& shape = source.info().shape;
  const Box last = shape.volume(shape.t - 1, shape.c - 1).slice(shape.z - 1);
  const Volume whole = readBox(source, last);
  ThreadPool(3).forEach(6, [&](Index seed) {
    std::mt19937 random(seed);
    const auto part = [&](Index length) {
      const auto begin = static_cast<Index>(random() % length);
      return Range{begin, begin + 1 + static_cast<Index>(random() % (length - begin))};
    };
    Box box = last;
    box.y = part(shape.y);
    if (seed > 0) box.x = part(shape.x);
    Volume found(last, whole.type());
    source.read(box, found.plane(last.z.begin).region(box.y, box.x));
    Volume expected(last, whole.type());
    expected.paste(whole.crop(box));
    EXPECT_TRUE(found.bytes() == expected.bytes()) << describeBox(box);
  });
}

TEST(Reading, BoxesAgreeWithWholeSlicesInTheCorpus) {
  const std::optional<std::filesystem::path> folder = corpus();
  if (!folder) GTEST_SKIP() << "LAMINA_CORPUS is not set";
  for (const char* family : {"tiff-codec", "tiff-vendor", "sequence"}) {
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(*folder / family)) {
      SCOPED_TRACE(path);
      expectBoxesAgree(*io::open({path}).series[0].source);
    }
  }
}

TEST(Reading, ALargeCompressedPlaneIsSharedAmongThreads) {
  const TemporaryFolder folder;
  const Box box = boxOf({1, 2100, 2048});
  Volume volume(box, SampleType::UInt16);
  volume.sprinkle({1, 2, 60000}, 0.01, 1);
  const MemorySource stack(volume);
  saveStack(folder / "large.tif", stack, {.compress = true});
  expectSameStack(*io::open({folder / "large.tif"}).series[0].source, stack);
}

TEST(Reading, TheSampleIsCalibratedAndTheSameInAnyBox) {
  const std::shared_ptr<const io::Source> sample = io::openSample().series[0].source;
  EXPECT_EQ(sample->info().shape.c, 2);
  EXPECT_EQ(describeVoxel(sample->info().calibration), "0.2 x 0.2 x 0.5 µm");
  expectBoxesAgree(*sample);
  const Box middle{0, 0, {24, 25}, {0, 512}, {0, 512}};
  const Box part{0, 0, {24, 25}, {101, 333}, {7, 290}};
  EXPECT_TRUE(
      sameVoxels(readBox(*io::openSample().series[0].source, part), readBox(*sample, middle).crop(part)));
}

TEST(Reading, AFileThatShrinksOrVanishesIsAnError) {
  const MemorySource stack({.shape = {.z = 3, .y = 64, .x = 64}}, 1);
  for (const auto& [pattern, name] :
       {std::pair{"a.tif", "a.tif"}, {"s%d.tif", "s2.tif"}, {"s%d.png", "s2.png"}}) {
    for (const bool read_before : {false, true}) {
      const TemporaryFolder folder;
      saveStack(folder / pattern, stack);
      const std::shared_ptr<const io::Source> source = io::open({folder.path()}).series[0].source;
      const auto read = [&] { readBox(*source, stack.volume().box()); };
      if (read_before) read();
      resize_file(folder / name, 1000);
      EXPECT_THAT(read, failsWith(name, "has changed"));
      remove(folder / name);
      EXPECT_THAT(read, failsWith(name, read_before ? "was deleted" : "does not exist"));
    }
  }
}

TEST(Reading, IdentityFollowsTheFilesAndTheOptions) {
  const TemporaryFolder folder;
  const StackInfo info{.shape = {.z = 2, .y = 2, .x = 2}};
  saveStack(folder / "s%d.tif", MemorySource(info, 1));
  const std::string identity = io::open({folder.path()}).identity;
  EXPECT_EQ(io::open({folder.path()}).identity, identity);
  EXPECT_NE(io::open({folder.path()}, {.axes = "T"}).identity, identity);
  saveStack(folder / "s1.tif", MemorySource({.shape = {.y = 2, .x = 2}}, 2), {.overwrite = true});
  EXPECT_NE(io::open({folder.path()}).identity, identity);
}

TEST(Reading, ASelectionIsPutInNaturalOrderAndItsGapsAreNamed) {
  const TemporaryFolder folder;
  std::vector<std::filesystem::path> chosen;
  for (const int number : {10, 1, 2, 3}) {
    chosen.push_back(folder / ("s" + std::to_string(number) + ".tif"));
    saveStack(chosen.back(), MemorySource(Volume::constant(boxOf({1, 1, 1}), SampleType::UInt8, number)));
  }
  chosen.back() = folder / "notes.txt";
  std::ofstream(chosen.back()) << "Not an image";
  const io::Dataset dataset = io::open(chosen);
  EXPECT_THAT(readBox(*dataset.series[0].source, boxOf({3, 1, 1})).bytes(),
              ::testing::ElementsAre(std::byte{1}, std::byte{2}, std::byte{10}));
  EXPECT_THAT(dataset.warnings,
              ::testing::ElementsAre(::testing::HasSubstr("3 to 9"), ::testing::HasSubstr("notes.txt")));

  chosen.back() = folder / "absent.tif";
  EXPECT_THAT([&] { io::open(chosen); }, failsWith("absent.tif", "does not exist"));
}

TEST(Reading, NaturalOrderIsAStrictOrder) {
  const std::vector<std::string> names = {
      "1", "02", "2", "10", "99999999999999999999999", "a", "A1", "a1", "a1b", "a2", "A10", "b"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j < names.size(); ++j) {
      EXPECT_EQ(io::sequence::naturallyBefore(names[i], names[j]), i < j) << names[i] << " and " << names[j];
    }
  }
}

TEST(Reading, OpeningCanBeCancelled) {
  const TemporaryFolder folder;
  saveStack(folder / "s%d.tif", MemorySource({.shape = {.z = 4}}, 1));
  std::stop_source stop;
  const Job job{stop.get_token(), [&](std::string_view, double) { stop.request_stop(); }};
  EXPECT_THROW(io::open({folder.path()}, {}, job), Cancelled);
}

TEST(Reading, ColoursComeFromTheFile) {
  const std::optional<std::filesystem::path> folder = corpus();
  if (!folder) GTEST_SKIP() << "LAMINA_CORPUS is not set";
  const auto channel = [&](const char* name, Index c) {
    return io::open({*folder / name}).series[0].source->info().channel(c);
  };
  EXPECT_EQ(channel("tiff-codec/miniswhite-1c-1b.tiff", 0).colours, io::invertedGreys());
  EXPECT_EQ(channel("tiff-codec/shapes_deflate.tif", 2).colours, colourRamp({0, 0, 255}));
  EXPECT_EQ(channel("tiff-codec/shapes_lzw_palette.tif", 0).display_range, (Interval{0, 255}));
  EXPECT_EQ(channel("tiff-vendor/zeiss.lsm", 0), (Channel{"ChS1", colourRamp({255, 0, 0})}));
}

const std::filesystem::path kSamples = LAMINA_FUZZ_SAMPLES;

TEST(Reading, EveryFormatIsReadInBoxesUntilItShrinksOrVanishes) {
  for (const std::filesystem::path& format : std::filesystem::directory_iterator(kSamples)) {
    // These hold no stacks, or are for other tests.
    if (io::isAmong(format.filename().string(), "downgrade names raw roi")) continue;
    for (const std::filesystem::path& sample : std::filesystem::directory_iterator(format)) {
      if (is_directory(sample)) continue;
      SCOPED_TRACE(sample);
      const TemporaryFolder folder;
      copy_file(sample, folder / "scan");
      const io::Dataset dataset = io::open({folder / "scan"});
      for (const io::Series& series : dataset.series) expectBoxesAgree(*series.source);
      const auto read = [&] { readBox(*dataset.series[0].source, boxOf({1, 1, 1})); };
      resize_file(folder / "scan", file_size(sample) / 2);
      EXPECT_THAT(read, failsWith("scan", "has changed"));
      remove(folder / "scan");
      EXPECT_THAT(read, failsWith("scan", "deleted"));
    }
  }
}

TEST(Reading, APartOfAVirtualDatasetThatShrinksOrVanishesIsAnError) {
  const TemporaryFolder folder;
  copy(kSamples / "hdf5/virtual", folder.path());
  const io::Dataset dataset = io::open({folder / "a.h5"});
  const auto read = [&] { readBox(*dataset.series[0].source, boxOf({1, 1, 1})); };
  read();
  resize_file(folder / "part.h5", 100);
  EXPECT_THAT(read, failsWith("part.h5", "has changed"));
  remove(folder / "part.h5");
  EXPECT_THAT(read, failsWith("part.h5", "deleted"));
}

TEST(Reading, AFileThatWasRewrittenOpensAsItNowIsWhileTheOldOneIsHeld) {
  const TemporaryFolder folder;
  std::vector<io::Dataset> held;
  for (const char* name : {"hdf5/plain.h5", "hdf5/imaris.ims", "hdf5/plain.h5"}) {
    std::ofstream(folder / "scan", std::ios::binary)
        << std::ifstream(kSamples / name, std::ios::binary).rdbuf();
    held.push_back(io::open({folder / "scan"}));
    EXPECT_TRUE(held.back().series[0].source->info() == io::open({kSamples / name}).series[0].source->info())
        << name;
  }
}

TEST(Reading, RenamedRowsAndColumnsAreReadInBoxes) {
  for (const char* axes : {"YXC", "XYZ", "YZX"}) {
    expectBoxesAgree(*io::open({kSamples / "npy/plain.npy"}, {.axes = axes}).series[0].source);
  }
}

TEST(Reading, MicroscopeFilesGiveColoursAndMetadata) {
  const auto expect = [](const char* name, Rgb first, Rgb second, const char* words) {
    const io::Dataset dataset = io::open({kSamples / name});
    EXPECT_EQ(dataset.series[0].source->info().channel(0).colours, colourRamp(first)) << name;
    EXPECT_EQ(dataset.series[0].source->info().channel(1).colours, colourRamp(second)) << name;
    EXPECT_THAT(dataset.metadata, ::testing::HasSubstr(words));
  };
  expect("czi/stack.czi", {0, 128, 255}, {0, 255, 0}, "\n<SizeT>2</SizeT>\n");
  expect("lif/project.lif", {0, 255, 0}, {255, 0, 255}, "DyeName=\"Leica/FITC\"");
  expect("nd2/positions.nd2", {0, 128, 255}, {0, 255, 0}, "dCalibration = 0.25\n");
  expect("nd2/colour.nd2", {0, 0, 255}, {0, 255, 0}, "uiWidthBytes = 16\n");
}

}  // namespace
}  // namespace lamina::testing
