#include "core/thread_pool.h"
#include "io/arrays/chunked_source.h"
#include "io/raw_format.h"
#include "io/utf8_path.h"
#include "tests/io/files.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

constexpr std::array kArrayNames = {"a.ome.zarr", "a.mrc", "a.nii", "a.nii.gz", "a.nrrd"};

/// The first row of each slice holds its number within the chunk. The rest is never written, so a large
/// chunk takes little memory.
class CountingSource final : public io::ChunkedSource {
 public:
  CountingSource(const Shape& shape, const Shape& chunk) : ChunkedSource("counted", {shape}, {chunk}) {}

  mutable std::atomic<Index> decoded = 0;

 private:
  io::Piece decode(const Shape&) const override {
    ++decoded;
    const Shape& chunk = layout().chunk;
    io::Piece piece = io::newPiece(chunkBytes());
    for (Index z = 0; z < chunk.z; ++z)
      std::memset(&piece[z * chunk.y * chunk.x], static_cast<int>(z), chunk.x);
    return piece;
  }
  void checkUnchanged(const Box&) const override {}
};

void expectSliceNumbers(const CountingSource& source, Index chunk_depth, const Range& slices) {
  const Shape& shape = source.info().shape;
  ThreadPool(3).forEach(slices.size() * shape.c, [&](Index i) {
    const Index z = slices.begin + i / shape.c;
    EXPECT_EQ(readBox(source, {0, i % shape.c, {z, z + 1}, {0, 1}, {0, shape.x}}).at(z, 0, shape.x - 1),
              z % chunk_depth);
  });
}

TEST(Chunks, EachIsDecodedOnceWhenPlanesAreReadInTurn) {
  const CountingSource source({.c = 2, .z = 128, .y = 1024, .x = 1024}, {.z = 64, .y = 1024, .x = 128});
  expectSliceNumbers(source, 64, {0, 64});
  expectSliceNumbers(source, 64, {64, 128});
  EXPECT_EQ(source.decoded, 2 * 2 * 8);
}

TEST(Chunks, ThoseTooDeepToKeepAreDecodedOnceForEachRunOfPlanes) {
  // Eight of these planes are as much as is kept.
  const CountingSource source({.z = 20, .y = 1 << 20, .x = 64}, {.z = 20, .y = 1, .x = 32});
  expectSliceNumbers(source, 20, {0, 20});
  EXPECT_EQ(source.decoded, 3 * 2);
}

TEST(Arrays, ALargeGzipFileIsReadInAnyOrderByManyThreads) {
  const TemporaryFolder folder;
  const StackInfo info{.shape = {.z = 70, .y = 500, .x = 1000}};
  Volume plane({.z = {0, 1}, .y = {0, 500}, .x = {0, 1000}}, info.type);
  io::save(folder / "a.nii.gz", info, [&](Index, Index, const PlaneVisitor& visit) {
    for (Index z = 0; z < info.shape.z; ++z) {
      plane.set(0, 499, 999, static_cast<double>(z));
      visit(z, plane.plane(0));
    }
  });
  const std::shared_ptr<const io::Source> source = io::open({folder / "a.nii.gz"}).series[0].source;
  ThreadPool(4).forEach(140, [&](Index i) {
    const Index z = (50 + i * 33) % 70;
    EXPECT_EQ(readBox(*source, {0, 0, {z, z + 1}, {499, 500}, {990, 1000}}).at(z, 499, 999), z);
  });
}

TEST(Arrays, AllThatIsKnownOfAStackComesBack) {
  const std::string recipe = R"({"lamina_recipe": 1, "text": "a=b & 5% \n 漢字"})";
  const std::vector<Calibration> calibrations = {{}, {{1, 1, 1}}, {{std::nullopt, 0.01, 0.3}, {}, 0.25}};
  for (const std::string name : kArrayNames) {
    for (const Calibration& calibration : calibrations) {
      SCOPED_TRACE(name + " " + describeVoxel(calibration));
      const TemporaryFolder folder;
      const std::filesystem::path path = folder / io::pathFromUtf8("Größe 細胞 " + name);
      const MemorySource stack({.shape = {2, name == "a.mrc" ? 1 : 3, 2, 5, 7},
                                .type = SampleType::UInt16,
                                .kind = StackKind::Labels,
                                .calibration = calibration,
                                .channels = {{"β-actin = 1 ", colourRamp({1, 2, 3}), Interval{-1.5, 900}}}},
                               3);
      saveStack(path, stack, {.compress = calibration.spacing.x.has_value(), .recipe = recipe});
      const io::Dataset dataset = io::open({path});
      EXPECT_TRUE(dataset.series[0].source->info() == stack.info())
          << describe(dataset.series[0].source->info());
      EXPECT_EQ(dataset.recipe, recipe);
      expectSameStack(*dataset.series[0].source, stack);
    }
  }
}

TEST(Arrays, ACancelledSaveLeavesTheOldFileAndNothingElse) {
  const MemorySource old({.shape = {.t = 2, .z = 3, .y = 8, .x = 8}, .type = SampleType::Int16}, 1);
  const MemorySource fresh(old.info(), 2);
  const io::VolumeFeed cancelled = [&](Index t, Index c, const PlaneVisitor& visit) {
    if (t == 1) throw Cancelled();
    feedOf(fresh)(t, c, visit);
  };
  for (const char* name : kArrayNames) {
    const TemporaryFolder folder;
    saveStack(folder / name, old);
    EXPECT_THROW(io::save(folder / name, old.info(), cancelled, {.overwrite = true}), Cancelled);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1) << name;
    expectSameStack(*io::open({folder / name}).series[0].source, old);
  }
}

TEST(Arrays, AFileThatShrinksOrVanishesIsAnError) {
  const MemorySource stack({.shape = {.z = 3, .y = 64, .x = 64}, .type = SampleType::Int16}, 1);
  for (const char* name : kArrayNames) {
    const TemporaryFolder folder;
    saveStack(folder / name, stack);
    const std::shared_ptr<const io::Source> source = io::open({folder / name}).series[0].source;
    const auto read = [&] { readBox(*source, stack.volume().box()); };
    read();
    resize_file(is_directory(folder / name) ? folder / name / "0/.zarray" : folder / name, 10);
    EXPECT_THAT(read, failsWith(name, "has changed"));
    remove_all(folder / name);
    EXPECT_THAT(read, failsWith(name, "deleted"));
  }
}

TEST(Arrays, AZarrFolderThatWasSavedOverIsNeverMixedWithTheOldOne) {
  const TemporaryFolder folder;
  const MemorySource stack({.shape = {.z = 2, .y = 8, .x = 8}}, 1);
  saveStack(folder / "a.zarr", stack);
  const std::shared_ptr<const io::Source> source = io::open({folder / "a.zarr"}).series[0].source;
  saveStack(folder / "a.zarr", MemorySource({.shape = {.z = 12, .y = 8, .x = 8}}, 2), {.overwrite = true});
  EXPECT_THAT([&] { readBox(*source, stack.volume().box()); }, failsWith("a.zarr", "Open it again"));
}

TEST(Arrays, ARawFormatComesBackFromItsText) {
  for (const char* text : {"6x5,uint8", "6x5x4,float32,big,offset=128,c=3,t=2,order=TZYXC"}) {
    EXPECT_EQ(io::formatRawFormat(io::parseRawFormat(text)), text);
  }
}

}  // namespace
}  // namespace lamina::testing
