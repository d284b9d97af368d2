#include <cmath>
#include <numbers>
#include <set>

#include "ops/shade.h"
#include "pipeline/views/nodes.h"
#include "tests/pipeline/graphs.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

using views::Cut;
using views::SlabMethod;
using views::View;

constexpr Zyx<Index> kViewedSize{13, 37, 70};

NodePtr nodeWithSpacing(const Volume& volume, const Vector& spacing, StackKind kind = StackKind::Intensity) {
  const auto [z, y, x] = volume.box().size();
  const StackInfo info{
      {1, 1, z, y, x}, volume.type(), kind, {{spacing.z, spacing.y, spacing.x}, Unit::Micrometre}};
  return graphOf(std::make_shared<MemorySource>(info, std::vector{volume}), "").result();
}

template <class ValueAt>
Volume volumeOfValues(const Zyx<Index>& size, SampleType type, const ValueAt& value_at) {
  Volume volume(boxOf(size), type);
  forEachVoxel(volume.box(), [&](Index z, Index y, Index x) { volume.set(z, y, x, value_at(z, y, x)); });
  return volume;
}

using Views = BackendTest;

TEST_P(Views, OrthogonalPlanesAndSlabsHaveTheStacksVoxels) {
  const Volume volume = Volume::random(boxOf(kViewedSize), SampleType::UInt16, 1);
  const NodePtr node = nodeWithSpacing(volume, {1.5, 0.5, 0.5});
  Evaluator evaluator(sharedBackend());
  struct Case {
    View view;
    Index thickness;
    Range slab;
  };
  // The planes cross at z 5, y 1 and x 40.
  for (const Case& one : {Case{View::XY, 1, {5, 6}}, Case{View::XY, 9, {4, 7}}, Case{View::XZ, 1, {1, 2}},
                          Case{View::XZ, 7, {0, 5}}, Case{View::YZ, 1, {40, 41}}, Case{View::YZ, 4, {39, 43}},
                          Case{View::YZ, Cut::kWholeDepth, {0, 70}}}) {
    for (const SlabMethod method : {SlabMethod::Max, SlabMethod::Mean, SlabMethod::Min}) {
      const views::Sighting sighting =
          views::takeSighting(evaluator, {{node}}, 0, 5, {one.view, 1, 40, one.thickness, method});
      const Zyx<Index> size{1, one.view == View::XZ ? 13 : 37, one.view == View::YZ ? 13 : 70};
      const Volume expected = volumeOfValues(size, SampleType::Float64, [&](Index, Index row, Index column) {
        std::vector<double> values;
        double sum = 0;
        for (Index i = one.slab.begin; i < one.slab.end; ++i) {
          sum += values.emplace_back(one.view == View::XY   ? volume.at(i, row, column)
                                     : one.view == View::XZ ? volume.at(row, i, column)
                                                            : volume.at(column, row, i));
        }
        if (method == SlabMethod::Mean) return sum / values.size();
        return method == SlabMethod::Max ? std::ranges::max(values) : std::ranges::min(values);
      });
      ASSERT_TRUE(closeVoxels(toVolume(sighting.blocks.at(0)), expected, 0, 1e-7)) << int(one.view);
      EXPECT_DOUBLE_EQ(sighting.stretch, one.view == View::XY ? 1 : one.view == View::XZ ? 3 : 1. / 3);
      EXPECT_EQ(sighting.column_length, one.view == View::YZ ? 1.5 : 0.5);
    }
  }
}

TEST_P(Views, AnObliquePlaneMixesNoLabels) {
  const auto label = [](Index z, Index y, Index x) { return 1000 * (1 + (z / 2 + y / 3 + x / 4) % 3); };
  const NodePtr node = nodeWithSpacing(volumeOfValues(kViewedSize, SampleType::UInt16, label), {2, 1, 1});
  Evaluator evaluator(sharedBackend());
  const Cut cut{.view = View::Oblique, .thickness = 2, .method = SlabMethod::Mean, .oblique = {20, 35, 5}};
  const Volume plane = toVolume(views::takeSighting(evaluator, {{node, 0, true}}, 0, 6, cut).blocks.at(0));
  std::set<double> found;
  forEachVoxel(plane.box(), [&](Index z, Index y, Index x) { found.insert(plane.at(z, y, x)); });
  EXPECT_EQ(found, (std::set<double>{0, 1000, 2000, 3000}));
}

/// A ball of radius 13 µm in voxels of 2 x 1 x 0.5 µm, whose middle is voxel (10, 20, 40).
TEST_P(Views, ABallIsRoundAndOfItsSizeInEveryView) {
  const auto ball = [](Index z, Index y, Index x) {
    return 1000 + 100 * (13 - std::hypot(2.0 * (z - 10), 1.0 * (y - 20), 0.5 * (x - 40)));
  };
  const NodePtr node = nodeWithSpacing(volumeOfValues({23, 45, 90}, SampleType::Int16, ball), {2, 1, 0.5});
  const std::unique_ptr<Presenter> presenter = backend().makePresenter();
  constexpr int kWidth = 150;
  constexpr int kHeight = 130;
  const Index whole_bytes = backend().pitchFor(192) * 23 * 45;
  for (const View view : {View::XY, View::XZ, View::YZ, View::Oblique, View::Volume}) {
    for (const Index budget : {100 * whole_bytes, 2 * whole_bytes}) {
      Evaluator evaluator(sharedBackend(), budget);
      const views::Sighting sighting = views::takeSighting(
          evaluator, {{node}}, 0, 10, {.view = view, .y = 20, .x = 40, .oblique = {40, -25, 70}});
      EXPECT_EQ(sighting.note.empty(), view != View::Volume || budget > 2 * whole_bytes);
      const views::VolumeLook look{.zoom = 1.5, .axes = false};
      Scene scene{sighting.fitted(kWidth, kHeight, {.look = look}),
                  {{sighting.blocks.at(0), {{999, 1001}, 1, colourRamp({255, 255, 255})}}}};
      sighting.finish(scene, {.look = look});
      std::vector<std::uint32_t> pixels(std::size_t{kWidth} * kHeight);
      presenter->draw(scene, pixels);

      // The moments of a disc give its radius along each direction.
      double area = 0;
      std::array<double, 2> sums{};
      std::array<double, 2> squares{};
      for (int i = 0; i < kWidth * kHeight; ++i) {
        const double weight = (pixels[i] & 255) / 255.0;
        area += weight;
        for (const int axis : {0, 1}) {
          const int at = axis == 0 ? i / kWidth : i % kWidth;
          sums[axis] += weight * at;
          squares[axis] += weight * at * at;
        }
      }
      const double pixel = sighting.pixelLength(scene.viewport).value();
      EXPECT_NEAR(std::sqrt(area / std::numbers::pi) * pixel, 13, 0.25) << int(view);
      for (const int axis : {0, 1}) {
        const double variance = squares[axis] / area - std::pow(sums[axis] / area, 2);
        EXPECT_NEAR(2 * std::sqrt(variance) * pixel, 13, 0.3) << int(view);
      }
    }
  }
}

LAMINA_ON_EACH_BACKEND(Views);

TEST(Orientation, RightAnglesGiveTheOrthogonalViews) {
  EXPECT_EQ((Orientation{.turn = 90}.basis()), (Basis{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}));
  EXPECT_EQ((Orientation{.tilt = 90}.basis()), (Basis{{0, 0, 1}, {1, 0, 0}, {0, -1, 0}}));
  EXPECT_EQ((Orientation{.roll = 90}.basis()), (Basis{{0, 1, 0}, {0, 0, -1}, {1, 0, 0}}));
}

TEST(Orientation, TheNearSideFollowsAPush) {
  for (const Orientation& from : {Orientation{}, Orientation{30, 90, -20}, Orientation{-100, 140, 75}}) {
    const Vector ahead = from.basis().ahead;
    const Vector near{-ahead.z, -ahead.y, -ahead.x};
    EXPECT_NEAR(dot(near, from.pushed(30, 0).basis().right), 0.5, 1e-9);
    EXPECT_NEAR(dot(from.basis().down, from.pushed(30, 0).basis().down), 1, 1e-9);
    EXPECT_NEAR(dot(near, from.pushed(0, 90).basis().down), 1, 1e-9);
    EXPECT_NEAR(dot(from.basis().right, from.pushed(0, 90).basis().right), 1, 1e-9);
  }
}

}  // namespace
}  // namespace lamina::testing
