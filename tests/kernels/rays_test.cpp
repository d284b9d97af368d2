#include <cmath>

#include "ops/kernels/bricks.h"
#include "ops/shade.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

constexpr Size kCastSize{19, 42, 75};
constexpr Vector kCastSides{2.5, 1.25, 1};
constexpr auto kCastAngles =
    std::to_array<Orientation>({{0, 0, 0}, {25, 15, 0}, {-70, 20, 40}, {160, -80, 10}});

/// Where a voxel is, from the volume's centre.
Vector placeOfVoxel(double z, double y, double x) {
  return {(z - 9) * kCastSides.z, (y - 20.5) * kCastSides.y, (x - 37) * kCastSides.x};
}

double distanceBetween(const Vector& first, const Vector& second) {
  return std::hypot(first.z - second.z, first.y - second.y, first.x - second.x);
}

/// It falls by 10 for each unit of distance from `middle`, where it is 250.
Volume coneAround(const Vector& middle, SampleType type) {
  return tabulate(boxOf(kCastSize), type, [&](Index z, Index y, Index x) {
    return std::max(0.0, 250 - 10 * distanceBetween(placeOfVoxel(z, y, x), middle));
  });
}

class Casting : public KernelTest {
 protected:
  Block bricksOf(const Block& block) const {
    const Size size = block.box.size();
    Block bricks = poisonedBlock(
        {boxOf({divideUp(size.z, 8), divideUp(size.y, 8), 2 * divideUp(size.x, 8)}), SampleType::Float32});
    launch(FindBrickRanges{size}, {block}, {bricks});
    return bricks;
  }

  Layer layerOf(const Volume& volume, Rgb colour = {255, 255, 255}) const {
    const Block block = toScatteredBlock(volume);
    return {block, {{0, 255}, 1, colourRamp(colour)}, bricksOf(block)};
  }

  /// A pixel is one unit long.
  static Scene sceneOf(RayMode mode, const Orientation& orientation, std::vector<Layer> layers) {
    Scene scene{.viewport = {110, 90, -55, -45, 1}, .layers = std::move(layers)};
    scene.rays = Rays{.mode = mode,
                      .basis = orientation.basis(),
                      .sides = kCastSides,
                      .centre = {9, 20.5, 37},
                      .clip = {{-0.5, 18.5}, {-0.5, 41.5}, {-0.5, 74.5}}};
    return scene;
  }

  /// A slice for each of blue, green and red.
  Volume cast(const Scene& scene) const {
    const int width = scene.viewport.width;
    std::vector<std::uint32_t> pixels(Index{width} * scene.viewport.height);
    backend().makePresenter()->draw(scene, pixels);
    return tabulate(
        boxOf({3, scene.viewport.height, width}), SampleType::UInt8,
        [&](Index byte, Index row, Index column) { return pixels[row * width + column] >> 8 * byte & 255; });
  }

  /// How far a pixel's ray passes from a point.
  static double missOf(const Scene& scene, Index row, Index column, const Vector& point) {
    return std::hypot(column - 54.5 - dot(point, scene.rays->basis.right),
                      row - 44.5 - dot(point, scene.rays->basis.down));
  }
};

TEST_P(Casting, BricksHaveTheRangeOfTheirVoxelsAndTheNext) {
  for (const SampleType type :
       {SampleType::UInt8, SampleType::Int16, SampleType::UInt32, SampleType::Float32}) {
    Volume volume = Volume::random(boxOf({9, 16, 283}), type, 1);
    if (isFloat(type)) volume.sprinkle({kNan}, 0.1, 2);
    const Volume expected = tabulate(boxOf({2, 2, 72}), SampleType::Float32, [&](Index z, Index y, Index x) {
      double extreme = kNan;
      forEachVoxel(boxOf({9, 9, 9}), [&](Index k, Index j, Index i) {
        const double value = volume.nearest(8 * z + k, 8 * y + j, x / 2 * 8 + i);
        extreme = x % 2 == 0 ? std::fmin(extreme, value) : std::fmax(extreme, value);
      });
      return extreme;
    });
    ASSERT_TRUE(sameVoxels(toVolume(bricksOf(toBlock(volume))), expected)) << nameOf(type);
  }
}

TEST_P(Casting, AlongAnAxisTheMaximumIsThatOfTheVoxelsInTheClippingBox) {
  for (const SampleType type : kKernelTypes) {
    Volume volume = Volume::random(boxOf(kCastSize), type, 3, {0, 20});
    volume.sprinkle({60, 130, 200, 255, kNan}, 0.01, 4);
    for (const Orientation& orientation : {Orientation{}, Orientation{.turn = 90}, Orientation{.tilt = 90}}) {
      const int axis = orientation.turn != 0 ? 2 : orientation.tilt != 0 ? 1 : 0;
      Scene scene = sceneOf(RayMode::Maximum, orientation, {layerOf(volume)});
      scene.viewport = {axis == 2 ? 19 : 75, axis == 1 ? 19 : 42, -0.5, -0.5, 1};
      scene.rays->sides = {1, 1, 1};
      scene.rays->centre = {};
      scene.rays->clip[axis] = {2.5, 16.5};
      const Volume found = cast(scene);
      ASSERT_TRUE(sameVoxels(found, tabulate(found.box(), SampleType::UInt8,
                                             [&](Index, Index row, Index column) {
                                               double most = 0;
                                               for (Index i = 3; i < 17; ++i) {
                                                 most =
                                                     std::fmax(most, axis == 0   ? volume.at(i, row, column)
                                                                     : axis == 1 ? volume.at(row, i, column)
                                                                                 : volume.at(column, row, i));
                                               }
                                               return most;
                                             })))
          << nameOf(type) << " along axis " << axis;
    }
  }
}

TEST_P(Casting, TheMaximaOfChannelsAddUpFromAnySide) {
  const Vector red{-3, 4, -12};
  const Vector blue{5, -6, 15};
  const std::vector layers = {layerOf(coneAround(red, SampleType::UInt16), {255, 0, 0}),
                              layerOf(coneAround(blue, SampleType::Float32), {0, 0, 255})};
  for (const Orientation& orientation : kCastAngles) {
    const Scene scene = sceneOf(RayMode::Maximum, orientation, layers);
    const Volume found = cast(scene);
    forEachVoxel(found.box(), [&](Index byte, Index row, Index column) {
      const double miss = missOf(scene, row, column, byte == 0 ? blue : red);
      // The tip of a cone lies between voxels, and its foot is cut by the volume's faces.
      if (byte == 1 || miss > 27) {
        ASSERT_EQ(found.at(byte, row, column), 0);
      } else if (miss > 4 && miss < 16) {
        ASSERT_NEAR(found.at(byte, row, column), 250 - 10 * miss, 4) << row << ", " << column;
      }
    });
  }
}

TEST_P(Casting, FogDimsByTheLengthOfTheWayThroughIt) {
  const Layer fog = layerOf(Volume::constant(boxOf(kCastSize), SampleType::UInt8, 255), {255, 0, 0});
  for (const Orientation& orientation : kCastAngles) {
    Scene scene = sceneOf(RayMode::Translucent, orientation, {fog});
    scene.background = {0, 0, 200};
    scene.rays->opacities.fill(0.1F);
    scene.rays->opacity_depth = 10;
    const Basis basis = scene.rays->basis;
    const Volume found = cast(scene);
    const Volume expected =
        tabulate(found.box(), SampleType::Float64, [&](Index byte, Index row, Index column) {
          Interval way{-kInfinity, kInfinity};
          for (int axis = 0; axis < 3; ++axis) {
            // A ray that runs within a face belongs to the box only at its low end.
            const double start = (column - 54.5) * basis.right[axis] + (row - 44.5) * basis.down[axis] + 1e-9;
            const double half = kCastSize[axis] * kCastSides[axis] / 2;
            const auto [front, back] =
                std::minmax({(-half - start) / basis.ahead[axis], (half - start) / basis.ahead[axis]});
            way = {std::max(way.low, front), std::min(way.high, back)};
          }
          const double clear = std::pow(0.9, std::max(0.0, way.high - way.low) / 10);
          return byte == 0 ? 200 * clear : byte == 2 ? 255 * (1 - clear) : 0;
        });
    // A way is counted in whole steps, and one of 2.5 units takes 2.6% of the light.
    ASSERT_TRUE(closeVoxels(found, expected, 7)) << orientation.turn;
  }
}

TEST_P(Casting, SkippingBricksChangesNoPixel) {
  Volume sparse = Volume::random(boxOf(kCastSize), SampleType::UInt16, 5, {0, 30});
  sparse.sprinkle({120, 250}, 0.0006, 6);
  const Layer layer = layerOf(sparse);
  Layer unskipped = layer;
  unskipped.bricks = toBlock(tabulate(layer.bricks.box, SampleType::Float32,
                                      [](Index, Index, Index x) { return x % 2 == 0 ? -1e6 : 1e6; }));
  backend().finish();
  for (const RayMode mode : {RayMode::Maximum, RayMode::Translucent, RayMode::Surface}) {
    for (const Orientation& orientation : kCastAngles) {
      Scene scene = sceneOf(mode, orientation, {layer});
      std::fill(scene.rays->opacities.begin() + 40, scene.rays->opacities.end(), 0.6F);
      scene.rays->level = 0.2;
      const Volume skipped = cast(scene);
      ASSERT_FALSE(sameVoxels(skipped, Volume(skipped.box(), SampleType::UInt8)));
      scene.layers = {unskipped};
      ASSERT_TRUE(sameVoxels(skipped, cast(scene))) << int(mode) << ", turn " << orientation.turn;
    }
  }
}

TEST_P(Casting, TheNearerSurfaceHidesTheOtherAndIsLitAsABall) {
  for (const Orientation& orientation : kCastAngles) {
    const Basis basis = orientation.basis();
    const auto at = [&](double right, double ahead) {
      return Vector{right * basis.right.z + ahead * basis.ahead.z,
                    right * basis.right.y + ahead * basis.ahead.y,
                    right * basis.right.x + ahead * basis.ahead.x};
    };
    const Vector far = at(6, 10);
    const Vector near = at(-2, -10);
    // Both have a radius of 10.
    Scene scene = sceneOf(RayMode::Surface, orientation,
                          {layerOf(coneAround(far, SampleType::Float32), {0, 0, 255}),
                           layerOf(coneAround(near, SampleType::Float32), {255, 0, 0})});
    scene.rays->level = 150.0 / 255;
    const Volume found = cast(scene);
    forEachVoxel(found.box().slice(0), [&](Index, Index row, Index column) {
      const double redder = found.at(2, row, column) - found.at(0, row, column);
      const double from_near = missOf(scene, row, column, near);
      const double from_far = missOf(scene, row, column, far);
      if (from_near < 9.5) {
        const double right = (column - 54.5 + 2) / 10;
        const double down = (row - 44.5) / 10;
        const double facing = std::sqrt(1 - right * right - down * down);
        const double lamp = std::max(0.0, -0.42 * right - 0.54 * down + 0.73 * facing);
        ASSERT_NEAR(redder, 232 * (0.16 + 0.26 * facing + 0.56 * lamp), 20) << row << ", " << column;
      } else if (from_near > 10 && from_far < 9.5) {
        ASSERT_LT(redder, -30);
      } else if (from_near > 10 && from_far > 10) {
        ASSERT_EQ(found.at(0, row, column) + found.at(2, row, column), 0);
      }
    });
  }
}

TEST_P(Casting, TheFirstObjectOnARayHasItsOwnColour) {
  constexpr std::uint32_t kLabel = (1U << 24) + 1;
  const Vector first{-10, 0, -4};
  const Vector second{12, 0, 4};
  const Block block = toBlock(tabulate(boxOf(kCastSize), SampleType::UInt32, [&](Index z, Index y, Index x) {
    const Vector place = placeOfVoxel(z, y, x);
    return distanceBetween(place, first) < 10 ? kLabel : distanceBetween(place, second) < 10 ? kLabel - 1 : 0;
  }));
  for (const double turn : {0.0, 30.0, 180.0}) {
    Scene scene = sceneOf(RayMode::Maximum, {turn}, {});
    scene.objects = {{block, {}, bricksOf(block)}};
    scene.styles =
        std::make_shared<LabelStyles>(LabelStyles{{kLabel - 1, {0, 0, 255}}, {kLabel, {255, 0, 0}}});
    const Volume found = cast(scene);
    forEachVoxel(found.box().slice(0), [&](Index, Index row, Index column) {
      const double sign = turn < 90 ? 1 : -1;
      const double redder = sign * (found.at(2, row, column) - found.at(0, row, column));
      const double from_near = missOf(scene, row, column, turn < 90 ? first : second);
      const double from_far = missOf(scene, row, column, turn < 90 ? second : first);
      if (from_near < 8.5) {
        ASSERT_GT(redder, 35);
      } else if (from_near > 11.5 && from_far < 8.5) {
        ASSERT_LT(redder, -35);
      } else if (from_near > 11.5 && from_far > 11.5) {
        ASSERT_EQ(redder, 0);
      }
    });
  }
}

TEST_P(Casting, AnObjectIsHiddenByAsMuchOfTheImageAsLiesBeforeIt) {
  // A red wall across the left half of slices 2 to 5, and a blue object in all of slices 14 and 15.
  const Layer wall =
      layerOf(tabulate(boxOf(kCastSize), SampleType::UInt8,
                       [](Index z, Index, Index x) { return z >= 2 && z < 6 && x < 37 ? 255 : 0; }),
              {255, 0, 0});
  const auto blueOf = [&](RayMode mode, double turn, Index first_slice) {
    const Block block = toBlock(tabulate(boxOf(kCastSize), SampleType::UInt32, [&](Index z, Index, Index) {
      return z == first_slice || z == first_slice + 1;
    }));
    Scene scene = sceneOf(mode, {turn}, {wall});
    scene.rays->opacities.back() = 0.5F;
    scene.rays->opacity_depth = 5;
    scene.objects = {{block, {}, bricksOf(block)}};
    scene.styles = std::make_shared<LabelStyles>(LabelStyles{{1, {0, 0, 255}}});
    const Volume found = cast(scene);
    // Where the wall is, as a share of where it is not.
    return found.at(0, 45, turn == 0 ? 35 : 75) / found.at(0, 45, turn == 0 ? 75 : 35);
  };
  EXPECT_EQ(blueOf(RayMode::Maximum, 0, 14), 1);
  // The wall is 10 units thick, and lets half of the light through each 5.
  EXPECT_NEAR(blueOf(RayMode::Translucent, 0, 14), 0.25, 0.01);
  EXPECT_LT(blueOf(RayMode::Surface, 0, 14), 0.05);
  EXPECT_EQ(blueOf(RayMode::Surface, 0, 3), 1);
  for (const RayMode mode : {RayMode::Translucent, RayMode::Surface}) EXPECT_EQ(blueOf(mode, 180, 14), 1);
}

TEST_P(Casting, StrokesAreSmoothAndLieOverThePicture) {
  for (const Stroke& stroke :
       {Stroke{10, 5.5, 90, 5.5, 1}, Stroke{80, 70, -20, 9, 3}, Stroke{7, 200, 9, 30, 2},
        Stroke{60, 20, 30, 20, 4}, Stroke{40, 40, 40, 40, 5}}) {
    Scene scene = sceneOf(RayMode::Maximum, {}, {});
    scene.strokes = {stroke};
    scene.strokes[0].colour = {200, 200, 200};
    if (stroke.width > 2) scene.rays.reset();
    const Volume found = cast(scene);
    ASSERT_TRUE(closeVoxels(found,
                            tabulate(found.box(), SampleType::Float64,
                                     [&](Index, Index row, Index column) {
                                       const double x = column + 0.5 - stroke.from_x;
                                       const double y = row + 0.5 - stroke.from_y;
                                       const double across = stroke.to_x - stroke.from_x;
                                       const double down = stroke.to_y - stroke.from_y;
                                       const double along = std::clamp(
                                           (x * across + y * down) / (across * across + down * down + 1e-12),
                                           0.0, 1.0);
                                       const double apart = std::hypot(x - along * across, y - along * down);
                                       return 200 * std::clamp(stroke.width / 2 + 0.5 - apart, 0.0, 1.0);
                                     }),
                            1));
  }
}

LAMINA_ON_EACH_BACKEND(Casting);

}  // namespace
}  // namespace lamina::testing
