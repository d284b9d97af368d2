// Which pixels are inside, and ImageJ's files, are tested against ImageJ itself in
// tests/python/test_regions.py.
#include <gmock/gmock.h>

#include <cmath>

#include "io/atomic_file.h"
#include "regions/editing.h"
#include "regions/geometry.h"
#include "regions/placement.h"
#include "regions/region_json.h"
#include "regions/roi_file.h"
#include "regions/roi_layout.h"
#include "regions/tables.h"
#include "regions/zip.h"
#include "tests/pipeline/graphs.h"
#include "tests/support/backend_test.h"
#include "tests/support/environment.h"
#include "tests/support/refusal.h"

namespace lamina::testing {
namespace {

using namespace regions;
using ::testing::HasSubstr;

const Shape kHyperstack{3, 2, 11, 40, 70};

Region rectangle(double top, double left, double bottom, double right) {
  return {Kind::Rectangle, {Path{{top, left}, {bottom, right}}}, "box"};
}

Regions oneOfEach() {
  return {
      {Kind::Ellipse, {Path{{2, 3}, {20, 31}}}, "Zelle ü 細胞", 1, 4, 2, 1, Rgb{1, 2, 250}},
      {Kind::Polygon, {Path{{1.25, 2}, {9, 30.5}, {33, 7}}}, "a/b"},
      {Kind::Polygon, {Path{{0, 0}, {0, 9}, {9, 9}, {9, 0}}, Path{{2, 2}, {2, 5}, {5, 3}}}, "a/b"},
      {Kind::Freehand, {Path{{1, 2}, {9, 30}, {33, 7}}}, "free"},
      {Kind::Line, {Path{{0.5, 0.5}, {12.25, 40}}}, "wide", 5},
      {Kind::Line, {Path{{0.5, 0.5}, {12.5, 40.5}, {30.5, 2.5}}}, "bent"},
      {Kind::Points, {Path{{3.5, 4.5}, {7.75, 1}}}, "points"},
  };
}

const std::vector<double>& valuesOf(const Table& table, std::string_view name) {
  return std::ranges::find(table.columns, name, &Table::Column::name)->values;
}

double meanOver(const Volume& volume, const Box& box) {
  double sum = 0;
  forEachVoxel(box, [&](Index z, Index y, Index x) { sum += volume.at(z, y, x); });
  return sum / static_cast<double>(box.voxels());
}

TEST(RegionJson, GivesEveryKindBack) {
  EXPECT_EQ(regionsFromJson(regionsToJson(oneOfEach())), oneOfEach());
  const Regions stored = regionsFromJson(
      R"([{"kind": "line", "name": "Axon", "paths": [{"y": [2.5, 9.5], "x": [0.5, 30]}], "width": 3, "z": 4}])");
  EXPECT_EQ(stored, (Regions{{Kind::Line, {Path{{2.5, 0.5}, {9.5, 30}}}, "Axon", 3, 4}}));
}

TEST(RegionJson, NamesWhatIsWrong) {
  const std::initializer_list<std::pair<const char*, const char*>> cases = {
      {"{", "not a JSON array"},
      {"[3]", "Region 1 is damaged: it has no string \"kind\""},
      {R"([{"kind": "star", "paths": []}])", "'star'"},
      {R"([{"kind": "line", "paths": []}])", "no points"},
      {R"([{"kind": "line", "paths": [{"y": [1], "x": [1, 2]}]}])", "differ in length"},
      {R"([{"kind": "ellipse", "paths": [{"y": [1], "x": [1]}]}])", "two corners"},
      {R"([{"kind": "points", "paths": [{"y": [1e30], "x": [1]}]}])", "not within"},
      {R"([{"kind": "points", "paths": [{"y": [1], "x": [1]}], "z": -1}])", "\"z\" takes whole numbers"}};
  for (const auto& entry : cases)
    EXPECT_THAT(refusalOf<Error>([&] { regionsFromJson(entry.first); }), HasSubstr(entry.second));
}

TEST(RoiFile, GivesEveryKindBackWhateverTheNames) {
  const TemporaryFolder folder;
  saveRois(oneOfEach(), kHyperstack, folder / "RoiSet.zip", false);
  EXPECT_EQ(loadRois(folder / "RoiSet.zip", kHyperstack), oneOfEach());
}

TEST(RoiFile, KeepsCoordinatesThatDoNotFitSixteenBits) {
  for (const double left : {-3.0, 7000.0, 40000.0, -6000.0, 65000.0, 1e6}) {
    for (const Region& region : {rectangle(5, left, 9, left + 700),
                                 Region{Kind::Polygon, {Path{{0, left}, {1, left + 62000}, {9, left}}}, "p"}})
      EXPECT_EQ(roi::decode(roi::encode(region, {}), {}), Regions{region}) << left;
  }
}

TEST(RoiFile, KeepsMorePointsThanSixteenBitsCount) {
  Region many{Kind::Points, {Path(70000, {1.5, 2.5})}, "many"};
  many.paths[0].back() = {7.5, 9.5};
  EXPECT_TRUE(roi::decode(roi::encode(many, {}), {}) == Regions{many});
}

TEST(RoiFile, RefusesByNameAndCause) {
  const TemporaryFolder folder;
  const auto refusal = [&](const std::string& bytes) {
    io::writeTextFile(folder / "bad", bytes, true);
    return refusalOf<Error>([&] { loadRois(folder / "bad", {}); });
  };
  const std::string good = roi::encode(oneOfEach()[1], {});
  EXPECT_THAT(refusal("II*"), HasSubstr("bad: is neither"));
  EXPECT_THAT(refusal(good.substr(0, 70)), HasSubstr("bad: is damaged: it ends after 70 bytes"));
  EXPECT_THAT(refusal(zipped({{"a.roi", good}, {"b.roi", good.substr(0, 9)}})),
              HasSubstr("in b.roi, it ends"));
  EXPECT_THAT(refusal(zipped({{"a.txt", good}})), HasSubstr("holds no .roi"));
  std::string flipped = zipped({{"a.roi", good}});
  flipped[45] ^= 4;
  EXPECT_THAT(refusal(flipped), HasSubstr("a.roi cannot be unpacked"));
  EXPECT_THAT(refusalOf<Error>([&] { saveRois(oneOfEach(), {}, folder / "a.roi", false); }),
              HasSubstr("Save them as .zip"));
  EXPECT_FALSE(exists(folder / "a.roi"));
}

TEST(RegionEditing, ABoxTurnsOverAndStaysWhole) {
  const Region box = rectangle(10, 10, 20, 30);
  const std::vector<Handle> handles = handlesOf(box);
  EXPECT_EQ(withHandleAt(box, handles[3], {99, 4.4}, false), rectangle(10, 4, 20, 10));
  EXPECT_EQ(withHandleAt(box, handles[0], {15, 0}, true), rectangle(-10, 0, 20, 30));
}

TEST(RegionEditing, PointsGoOnTheNearestEdgeAndEnoughStay) {
  const Region triangle{Kind::Polygon, {Path{{0, 0}, {0, 10}, {10, 0}}}};
  const Region more = withPoint(triangle, {6, 6});
  EXPECT_EQ(more.paths[0], (Path{{0, 0}, {0, 10}, {6, 6}, {10, 0}}));
  EXPECT_EQ(withoutPoint(more, handlesOf(more)[2]), triangle);
  EXPECT_EQ(withoutPoint(triangle, handlesOf(triangle)[0]), triangle);
}

TEST(RegionEditing, AFreehandOutlineIsPulledSmoothly) {
  Region outline{Kind::Freehand, {Path()}};
  for (int i = 0; i < 32; ++i) outline.paths[0].push_back({0, 1.0 * i});
  const Path pulled = withHandleAt(outline, handlesOf(outline)[0], {8, 0}, false).paths[0];
  for (const auto& [index, y] : {std::pair{30, 0}, {31, 4}, {0, 8}, {1, 4}, {2, 0}})
    EXPECT_NEAR(pulled[index].y, y, 1e-12);
}

class RegionMeasuring : public BackendTest {};

TEST_P(RegionMeasuring, StaysOnItsVoxelsThroughGeometry) {
  const auto source = spottedStack(kHyperstack, SampleType::Float32);
  Region region = rectangle(8, 36, 20, 44);
  region.z = 6;
  region.t = 2;
  const double wanted = meanOver(source->volume(2, 1), {0, 0, {6, 7}, {8, 20}, {36, 44}});
  Evaluator evaluator(sharedBackend());
  for (const char* steps : {"", "crop t=1: z=3:9 y=5: x=33:50", "flip axis=x | crop y=2:30 | flip axis=z",
                            "crop x=4: | bin factor=1,2,4", "crop z=6 t=2 x=::-1"}) {
    const NodePtr node = graphOf(source, steps).result();
    const Placement placement(*node);
    const Table table = measureRegions(evaluator, *node, {placement.place(region)}, {0, 1}, {});
    EXPECT_NEAR(valuesOf(table, "mean")[0], wanted, 1e-5 * wanted) << steps;
    const auto& [z, y, x] = source->info().calibration.spacing;
    EXPECT_NEAR(valuesOf(table, "area")[0], 96 * y.value_or(0) * x.value_or(0), 1e-9) << steps;
    EXPECT_EQ(placement.unplace(placement.place(region)), region) << steps;
  }
  const Region doubled = Placement(*graphOf(source, "resample scale=1,2,2 | project").result()).place(region);
  EXPECT_EQ(doubled.paths, rectangle(16, 72, 40, 88).paths);
  EXPECT_EQ(doubled.z, 0);
}

TEST_P(RegionMeasuring, PlotsThroughDepthAndTimeThoughItIsStopped) {
  const auto source = spottedStack(kHyperstack);
  const NodePtr node = graphOf(source, "").result();
  Evaluator evaluator(sharedBackend());
  std::stop_source stopped;
  stopped.request_stop();
  for (const Along along : {Along::Z, Along::Time}) {
    Plotting plotting(node, {rectangle(-4, 60, 9, 99)}, {0, 1}, along, 1, 7);
    while (!plotting.finished()) {
      EXPECT_THROW(plotting.advance(evaluator, {stopped.get_token()}), Cancelled);
      plotting.advance(evaluator, {});
    }
    const Table table = joinCurves(plotting.curves());
    const Index length = along == Along::Z ? kHyperstack.z : kHyperstack.t;
    ASSERT_EQ(table.rows(), 2U * length);
    for (Index row = 0; row < 2 * length; ++row) {
      const Index z = along == Along::Z ? row % length : 7;
      const Volume& volume = source->volume(along == Along::Z ? 1 : row % length, row / length);
      EXPECT_DOUBLE_EQ(valuesOf(table, "mean")[row], meanOver(volume, {0, 0, {z, z + 1}, {0, 9}, {60, 70}}));
    }
  }
}

TEST_P(RegionMeasuring, LeavesOutNanAndWhatIsOutside) {
  Volume volume = Volume::constant(boxOf({1, 2, 3}), SampleType::Float64, 1e9);
  volume.set(0, 0, 0, NAN);
  volume.set(0, 1, 2, 1e9 + 5);
  Region elsewhere = rectangle(0, 0, 2, 3);
  elsewhere.z = 4;
  Evaluator evaluator(sharedBackend());
  const Table table = measureRegions(evaluator, *graphOf(std::make_shared<MemorySource>(volume), "").result(),
                                     {rectangle(-1, -1, 9, 9), rectangle(5, 5, 9, 9), elsewhere}, {}, {});
  EXPECT_EQ(valuesOf(table, "pixels"), (std::vector<double>{5, 0, 0}));
  EXPECT_EQ(valuesOf(table, "mean")[0], 1e9 + 1);
  EXPECT_DOUBLE_EQ(valuesOf(table, "std")[0], std::sqrt(5));
  EXPECT_TRUE(std::isnan(valuesOf(table, "mean")[1]));
  EXPECT_EQ(std::ranges::find(table.columns, "unit", &Table::Column::name)->words,
            std::vector<std::string>{"pixel"});
}

TEST_P(RegionMeasuring, ReadsALargePlaneInPieces) {
  const Box box = boxOf({1, 1500, 1500});
  const Volume volume = Volume::random(box, SampleType::UInt8, 3);
  const NodePtr node = graphOf(std::make_shared<MemorySource>(volume), "").result();
  Evaluator evaluator(sharedBackend());
  EXPECT_DOUBLE_EQ(Gauge(rectangle(0, 0, 1500, 1500), *node).measure(evaluator, 0, 0, {0, 1}, {})[0].mean(),
                   meanOver(volume, box));
  // Every fifth reading of this line is on the middle of a pixel.
  const Region line{Kind::Line, {Path{{0.5, 0.5}, {1110.5, 1480.5}}}};
  const std::vector<Reading> readings = Gauge(line, *node).profile(evaluator, 0, 0, 0, {});
  ASSERT_EQ(readings.size(), 1851U);
  for (Index i = 0; i <= 370; ++i) ASSERT_EQ(readings[5 * i].value, volume.at(0, 3 * i, 4 * i)) << i;
}

LAMINA_ON_EACH_BACKEND(RegionMeasuring);

}  // namespace
}  // namespace lamina::testing
