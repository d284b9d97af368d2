#include <sys/resource.h>

#include <csignal>

#include "io/colours.h"
#include "io/utf8_path.h"
#include "tests/io/files.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

constexpr std::array kSavedNames = {"a.tif", "a.ome.tif", "s_%03d.tif", "s_%d.png"};

std::ptrdiff_t countFiles(const std::filesystem::path& folder) {
  return std::distance(std::filesystem::recursive_directory_iterator(folder), {});
}

/// While it lives, writing fails past a few KiB of a file, as on a full disk.
class SmallDisk {
 public:
  SmallDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit small{4096, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;
  ~SmallDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST(Saving, AllThatIsKnownOfAStackComesBack) {
  const std::string recipe = "{\"lamina_recipe\": 1,\n \"text\": \"a=b <&> \\u0041 \\n 漢字 🔬\"}";
  const std::vector<Calibration> calibrations = {{},
                                                 {{0.3, 0.1, 0.1}, Unit::Micrometre, 0.25},
                                                 {{std::nullopt, 2, 4}, Unit::Angstrom},
                                                 {{1, 1, 1}},
                                                 {{1.5, std::nullopt, std::nullopt}, Unit::Millimetre},
                                                 {{std::nullopt, 0.01, 0.01}},
                                                 {{std::nullopt, 0.01, 0.01}, Unit::Inch}};
  for (const char* name : kSavedNames) {
    for (const Calibration& calibration : calibrations) {
      SCOPED_TRACE(name + (" " + describeVoxel(calibration)));
      const TemporaryFolder folder;
      const std::filesystem::path place = folder / io::pathFromUtf8("Größe 細胞");
      create_directory(place);
      const StackInfo info{
          .shape = {2, 3, 2, 5, 7},
          .type = SampleType::UInt16,
          .kind = calibration.unit ? StackKind::Labels : StackKind::Intensity,
          .calibration = calibration,
          .channels = {
              {"β-actin = 1", colourRamp({1, 2, 3}), Interval{-1.5, 900}}, {}, {"", io::invertedGreys()}}};
      const MemorySource stack(info, 3);
      saveStack(place / name, stack, {.compress = calibration.spacing.z.has_value(), .recipe = recipe});
      const io::Dataset dataset = io::open({place});
      EXPECT_TRUE(dataset.series[0].source->info() == info) << describe(dataset.series[0].source->info());
      EXPECT_EQ(dataset.recipe, recipe);
      EXPECT_THAT(dataset.warnings, ::testing::IsEmpty());
      expectSameStack(*dataset.series[0].source, stack);
    }
  }
}

TEST(Saving, AnyPixelSizeSurvivesTheResolutionTags) {
  const TemporaryFolder folder;
  std::mt19937 random(4);
  for (int i = 0; i < 100; ++i) {
    const double size = std::pow(10.0, std::uniform_real_distribution(-11.0, 4.0)(random));
    const MemorySource stack({.calibration = {{size, size, size}, Unit::Metre}}, 1);
    saveStack(folder / (std::to_string(i) + ".tif"), stack);
    const Calibration found =
        io::open({folder / (std::to_string(i) + ".tif")}).series[0].source->info().calibration;
    EXPECT_NEAR(
        convertLength(found.spacing.x.value_or(0), found.unit.value_or(Unit::Inch), Unit::Metre) / size, 1,
        1e-9)
        << size;
  }
}

TEST(Saving, AFailureLeavesTheOldFilesAndNothingElse) {
  const StackInfo info{.shape = {.c = 2, .z = 3, .y = 80, .x = 80}};
  const MemorySource old(info, 1);
  const MemorySource fresh(info, 2);
  const io::VolumeFeed cancelled = [&](Index t, Index c, const PlaneVisitor& visit) {
    if (c == 1) throw Cancelled();
    feedOf(fresh)(t, c, visit);
  };
  for (const char* name : kSavedNames) {
    SCOPED_TRACE(name);
    const TemporaryFolder folder;
    EXPECT_THROW(io::save(folder / name, info, cancelled), Cancelled);
    EXPECT_EQ(countFiles(folder.path()), 0);

    saveStack(folder / name, old);
    const std::ptrdiff_t files = countFiles(folder.path());
    EXPECT_THAT([&] { saveStack(folder / name, fresh); },
                failsWith(folder.path().string(), "already exists"));
    EXPECT_THROW(io::save(folder / name, info, cancelled, {.overwrite = true}), Cancelled);
    const auto saveOnSmallDisk = [&] {
      const SmallDisk disk;
      saveStack(folder / name, fresh, {.overwrite = true});
    };
    EXPECT_THAT(saveOnSmallDisk, failsWith(folder.path().string(), "cannot be written"));
    EXPECT_EQ(countFiles(folder.path()), files);
    expectSameStack(*io::open({folder.path()}).series[0].source, old);
  }
}

TEST(Saving, OverTheOpenFileTwiceKeepsItsSlices) {
  const TemporaryFolder folder;
  const MemorySource stack({.shape = {.z = 5, .y = 70, .x = 70}}, 1);
  saveStack(folder / "a.tif", stack);
  const std::shared_ptr<const io::Source> open = io::open({folder / "a.tif"}).series[0].source;
  Volume edited = stack.volume();
  edited.set(2, 0, 0, 255 - edited.at(2, 0, 0));
  for (int round = 0; round < 2; ++round) {
    const auto feed = [&](Index, Index, const PlaneVisitor& visit) {
      for (Index z = 0; z < 5; ++z)
        visit(z, z == 2 ? edited.plane(z) : readBox(*open, edited.box().slice(z)).plane(z));
    };
    io::save(folder / "a.tif", stack.info(), feed, {.overwrite = true});
    expectSameStack(*io::open({folder / "a.tif"}).series[0].source, MemorySource(edited));
  }
  expectSameStack(*open, stack);
}

}  // namespace
}  // namespace lamina::testing
