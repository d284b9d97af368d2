#include "ops/presenter.h"

#include <cmath>
#include <set>

#include "ops/shade.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

struct HostLayer {
  Volume slice;
  Shading shading;
};

/// A picture is a volume with one slice for each byte of a pixel: blue, green, red and alpha.
Box boxOfPicture(const Viewport& viewport) {
  return boxOf({4, viewport.height, viewport.width});
}

int byteOf(Rgb colour, Index byte) {
  return std::array<int, 4>{colour.blue, colour.green, colour.red, 255}[byte];
}

Rgb colourOf(double value, const Shading& shading) {
  const auto [low, high] = shading.range;
  if (!(value > low)) return shading.colours.front();
  if (value >= high) return shading.colours.back();
  return shading
      .colours[std::lround(255 * std::pow((value / 2 - low / 2) / (high / 2 - low / 2), shading.gamma))];
}

constexpr Rgb kBackdrop{12, 34, 56};

/// The mean of a byte of the colours under a pixel, by area, or the one under its middle where they are
/// larger.
double meanByteOf(const HostLayer& layer, const Viewport& viewport, Index byte, Index row, Index column) {
  const auto shares = [](Index pixel, double start, double zoom, Range voxels) {
    const double middle = start + (pixel + 0.5) / zoom;
    zoom = std::abs(zoom);
    if (zoom >= 1) return std::vector{std::pair{Index(middle), 1.0}};
    std::vector<std::pair<Index, double>> overlaps;
    for (Index voxel = voxels.begin; voxel < voxels.end; ++voxel) {
      const double overlap =
          std::min(voxel + 1.0, middle + 0.5 / zoom) - std::max(voxel + 0.0, middle - 0.5 / zoom);
      if (overlap > 0) overlaps.emplace_back(voxel, overlap);
    }
    return overlaps;
  };
  const Box& box = layer.slice.box();
  const auto columns = shares(column, viewport.left, viewport.zoom, box.x);
  double sum = 0;
  double area = 0;
  for (const auto& [y, height] : shares(row, viewport.top, viewport.zoom * viewport.stretch, box.y)) {
    for (const auto& [x, width] : columns) {
      sum += height * width * byteOf(colourOf(layer.slice.at(box.z.begin, y, x), layer.shading), byte);
      area += height * width;
    }
  }
  return sum / area;
}

Volume pictureOf(const std::vector<HostLayer>& layers, const Viewport& viewport) {
  return tabulate(boxOfPicture(viewport), SampleType::UInt8, [&](Index byte, Index row, Index column) {
    const auto y = static_cast<Index>(std::floor(viewport.top + (row + 0.5) / viewport.zoomDown()));
    const auto x = static_cast<Index>(std::floor(viewport.left + (column + 0.5) / viewport.zoom));
    bool covered = false;
    double sum = 0;
    for (const HostLayer& layer : layers) {
      if (!layer.slice.box().y.contains(y) || !layer.slice.box().x.contains(x)) continue;
      covered = true;
      sum += viewport.zoom < 1 || std::abs(viewport.zoomDown()) < 1
                 ? meanByteOf(layer, viewport, byte, row, column)
                 : byteOf(colourOf(layer.slice.at(layer.slice.box().z.begin, y, x), layer.shading), byte);
    }
    return covered ? sum : byteOf(kBackdrop, byte);
  });
}

/// Labels to paint over the layers.
struct HostObjects {
  Volume labels;
  Marking marking;
  std::shared_ptr<const LabelStyles> styles{};
};

void paintOver(Volume& picture, const HostObjects& objects, const std::vector<HostLayer>& layers,
               const Viewport& viewport) {
  const Box& box = objects.labels.box();
  const Marking& marking = objects.marking;
  const auto y_of = [&](Index row) {
    return Index(std::floor(viewport.top + (row + 0.5) / viewport.zoomDown()));
  };
  const auto x_of = [&](Index at) { return Index(std::floor(viewport.left + (at + 0.5) / viewport.zoom)); };
  const auto label_at = [&](Index row, Index column) {
    const double label = objects.labels.nearest(box.z.begin, y_of(row), x_of(column));
    return std::isnan(label) ? 0 : marking.colour ? label != 0 : label;
  };
  const Volume below = layers.empty() ? Volume(picture.box(), picture.type()) : picture;
  forEachVoxel(picture.box(), [&](Index byte, Index row, Index column) {
    if (byte == 3 || !box.y.contains(y_of(row)) || !box.x.contains(x_of(column))) return;
    picture.set(byte, row, column, below.at(byte, row, column));
    const double label = label_at(row, column);
    if (label == 0) return;
    double colour =
        marking.colour ? byteOf(*marking.colour, byte) : labelPixel(Index(label)) >> 8 * byte & 255;
    Emphasis emphasis = Emphasis::Normal;
    for (std::size_t i = 0; objects.styles && !marking.colour && i < objects.styles->size(); ++i) {
      if ((*objects.styles)[i].label != label) continue;
      colour = byteOf((*objects.styles)[i].colour, byte);
      emphasis = (*objects.styles)[i].emphasis;
    }
    const Index width = marking.outline_width * (emphasis == Emphasis::Selected ? 2 : 1);
    const bool rim = label_at(row - width, column) != label || label_at(row + width, column) != label ||
                     label_at(row, column - width) != label || label_at(row, column + width) != label;
    int opacity = rim ? marking.outline : marking.fill;
    if (emphasis == Emphasis::Faint) opacity = rim ? opacity / 2 : 0;
    if (emphasis == Emphasis::Selected && rim) colour = opacity = 255;
    const double grey =
        std::max({below.at(0, row, column), below.at(1, row, column), below.at(2, row, column)});
    const double fading = emphasis == Emphasis::Faint ? 0 : std::min(1.0, 2 * marking.fill / 255.0);
    const double under = std::round(std::lerp(below.at(byte, row, column), grey, fading));
    picture.set(byte, row, column, std::lerp(under, colour, opacity / 255.0));
  });
}

/// Squares of 5 voxels, each with a label from 0 to 6.
Volume tiledLabels(const Box& box, SampleType type) {
  return tabulate(box, type, [](Index, Index y, Index x) { return (y / 5 * 3 + x / 5 * (y / 10 % 3)) % 7; });
}

/// Random uint8 voxels, each of which is the very entry of a random colour, so that nothing is rounded.
HostLayer exactLayer(const Box& box, std::uint64_t seed, double brightest = 255) {
  const Volume bytes = Volume::random(boxOf({1, 256, 3}), SampleType::UInt8, seed + 1000, {0, brightest});
  Shading shading{{0, 255}};
  for (Index entry = 0; entry < 256; ++entry) {
    const auto* rgb = bytes.plane(0).row<std::uint8_t>(entry);
    shading.colours[entry] = {rgb[0], rgb[1], rgb[2]};
  }
  return {Volume::random(box, SampleType::UInt8, seed), shading};
}

class Presenting : public KernelTest {
 protected:
  Presenter& presenter() {
    if (!presenter_) presenter_ = backend().makePresenter();
    return *presenter_;
  }

  ::testing::AssertionResult draws(const std::vector<HostLayer>& layers, const Viewport& viewport,
                                   double tolerance = 0, const std::optional<HostObjects>& objects = {}) {
    Scene scene{viewport, {}, kBackdrop};
    Volume expected = pictureOf(layers, viewport);
    if (objects) {
      scene.objects.push_back({toBlock(objects->labels), objects->marking});
      scene.styles = objects->styles;
      paintOver(expected, *objects, layers, viewport);
    }
    for (const auto& [slice, shading] : layers) scene.layers.push_back({toBlock(slice), shading});
    backend().finish();
    constexpr std::uint32_t kUntouched = 0x12345678;
    std::vector<std::uint32_t> pixels(Index{viewport.width} * viewport.height + 1, kUntouched);
    presenter().draw(scene, std::span(pixels).first(pixels.size() - 1));
    EXPECT_EQ(pixels.back(), kUntouched) << "The presenter wrote past the picture";

    const Volume found =
        tabulate(boxOfPicture(viewport), SampleType::UInt8, [&](Index byte, Index row, Index column) {
          return pixels[row * viewport.width + column] >> 8 * byte & 255;
        });
    // Each layer's mean is rounded by itself.
    if (viewport.zoom < 1 || std::abs(viewport.zoomDown()) < 1) tolerance += divideUp(std::ssize(layers), 2);
    return closeVoxels(found, expected, tolerance)
           << concat("\nz is the byte: blue, green, red, alpha. ", layers.size(), " layers, from left ",
                     viewport.left, " and top ", viewport.top, ", zoom ", viewport.zoom);
  }

 private:
  std::unique_ptr<Presenter> presenter_;
};

TEST_P(Presenting, ZoomsAndPans) {
  const std::vector layers = {exactLayer(boxOf({1, 71, 133}), 1)};
  for (const double zoom : {1.0, 2.0, 0.5, 0.013, 0.37, 1.5, 7.3, 300.0}) {
    for (const auto& [left, top] : {std::pair{0.0, 0.0}, {-20.25, -3.5}, {100.7, 60.1}, {-1e10, 1e10}}) {
      ASSERT_TRUE(draws(layers, {151, 83, left, top, zoom}));
    }
  }
}

TEST_P(Presenting, VoxelsNeedNotBeSquare) {
  const Box box{0, 0, {2, 3}, {4, 41}, {32, 85}};
  const HostObjects objects{tiledLabels(box, SampleType::UInt16), {90, 230}};
  for (const auto& [zoom, stretch] : {std::pair{1.0, 3.0}, {0.4, 5.5}, {3.0, 0.2}, {0.7, 0.5}}) {
    ASSERT_TRUE(draws({exactLayer(box, 11)}, {90, 70, 29.5, 2.25, zoom, stretch}, 0, objects));
  }
}

TEST_P(Presenting, RowsRunUpwardWithANegativeStretch) {
  const Box box{0, 0, {2, 3}, {4, 41}, {32, 85}};
  const HostObjects objects{tiledLabels(box, SampleType::UInt16), {90, 230}};
  for (const auto& [zoom, stretch] :
       {std::pair{1.0, -1.0}, {0.4, -5.5}, {3.0, -0.2}, {0.7, -0.5}, {9.0, -1.0}}) {
    ASSERT_TRUE(draws({exactLayer(box, 11)}, {90, 70, 29.5, 43.25, zoom, stretch}, 0, objects));
  }
}

TEST_P(Presenting, ZoomedOutFineStripesAreAnEvenGrey) {
  const Volume board = tabulate(boxOf({1, 400, 400}), SampleType::Float32,
                                [](Index, Index y, Index x) { return (y + x) % 2; });
  Scene scene{.layers = {{toBlock(board), {{0, 1}, 1, colourRamp({255, 255, 255})}}}};
  backend().finish();
  for (const double zoom : {0.5, 0.26, 0.125, 0.11}) {
    scene.viewport = {40, 40, 0, 0, zoom};
    std::vector<std::uint32_t> pixels(1600);
    presenter().draw(scene, pixels);
    for (const std::uint32_t pixel : pixels) ASSERT_NEAR(pixel & 255, 127.5, 2) << zoom;
  }
}

TEST_P(Presenting, PicturesOfOddSizes) {
  const std::vector layers = {exactLayer(boxOf({1, 300, 1100}), 2)};
  for (const auto& [width, height] : {std::pair{1, 1}, {3, 300}, {1025, 33}, {1920, 270}, {31, 7}, {0, 0}}) {
    ASSERT_TRUE(draws(layers, {width, height, -2, -1, 1}));
  }
}

TEST_P(Presenting, NoLayersLeaveTheBackground) {
  ASSERT_TRUE(draws({}, {70, 40}));
}

TEST_P(Presenting, LayersAddUpWhereTheyOverlap) {
  const std::vector layers = {exactLayer({0, 0, {5, 6}, {10, 40}, {32, 99}}, 3),
                              exactLayer({0, 1, {5, 6}, {25, 60}, {64, 150}}, 4),
                              exactLayer({0, 2, {0, 1}, {0, 30}, {0, 70}}, 5)};
  for (const double zoom : {1.0, 0.6, 2.5}) ASSERT_TRUE(draws(layers, {170, 90, -5, -5, zoom}));
}

TEST_P(Presenting, ManyLayers) {
  std::vector<HostLayer> layers;
  while (layers.size() < 40) {
    layers.push_back(exactLayer(boxOf({1, 9, 35}), layers.size(), 8));
    ASSERT_TRUE(draws(layers, {40, 12, -1, -1, 1}));
  }
}

TEST_P(Presenting, EveryTypeAtEveryContrast) {
  const Box box{0, 0, {3, 4}, {2, 33}, {32, 163}};
  for (const SampleType type : kSampleTypes) {
    Volume slice = awkwardVolume(box, type, 6);
    slice.paste(Volume::random({0, 0, box.z, {2, 12}, box.x}, type, 7, {-20, 120}));
    for (const Interval range : {limitsOf(type), Interval{-10.5, 99}, Interval{1, 1}}) {
      for (const double gamma : {1.0, 0.45, 2.2}) {
        ASSERT_TRUE(
            draws({{slice, {range, gamma, colourRamp({255, 128, 0}, {0, 0, 255})}}}, {140, 36, 28, 0, 1}, 1))
            << concat(nameOf(type), ", range ", range.low, " to ", range.high, ", gamma ", gamma);
      }
    }
  }
}

TEST_P(Presenting, ObjectsAreFilledAndOutlinedAtAnyZoom) {
  const Box box{0, 0, {2, 3}, {4, 41}, {32, 85}};
  const std::vector grey = {exactLayer(box, 9)};
  const Volume labels = tiledLabels(box, SampleType::UInt32);
  for (const Marking& marking :
       {Marking{90, 230}, Marking{0, 255, 2}, Marking{70, 200, 1, Rgb{250, 40, 9}}}) {
    for (const double zoom : {1.0, 0.4, 2.3, 9.0}) {
      ASSERT_TRUE(draws(grey, {90, 70, 29.5, 2.25, zoom}, 0, HostObjects{labels, marking}));
    }
  }
}

TEST_P(Presenting, ObjectsOfEveryTypeAloneLieOnBlack) {
  for (const SampleType type : kSampleTypes) {
    Volume labels = tiledLabels(boxOf({1, 20, 33}), type);
    if (isFloat(type)) labels.set(0, 7, 7, NAN);
    ASSERT_TRUE(draws({}, {70, 45, -1, -1, 2}, 0, HostObjects{labels, {}})) << nameOf(type);
  }
}

TEST_P(Presenting, StylesRecolourSelectAndFadeSingleLabels) {
  const Box box = boxOf({1, 30, 40});
  HostObjects objects{tiledLabels(box, SampleType::UInt32), {100, 220}};
  const std::vector<LabelStyles> in_turn = {
      {{1, {9, 200, 30}}, {3, {250, 0, 90}, Emphasis::Selected}, {6, {99, 99, 99}, Emphasis::Faint}},
      {{2, {1, 2, 3}, Emphasis::Selected}, {70000, {4, 5, 6}}},
      {}};
  for (const LabelStyles& styles : in_turn) {
    objects.styles = std::make_shared<LabelStyles>(styles);
    for (const double zoom : {1.0, 7.0})
      ASSERT_TRUE(draws({exactLayer(box, 10)}, {150, 110, 0, 0, zoom}, 0, objects));
  }
}

TEST_P(Presenting, LabelsAreBrightAndDifferFromTheNextHoweverLarge) {
  constexpr int kLabels = 2000;
  for (const double first : {1.0, 0x1p24 - 5, 0x1p32 - kLabels}) {
    const Volume labels = tabulate(boxOf({1, 1, kLabels}), SampleType::UInt32,
                                   [&](Index, Index, Index x) { return first + x; });
    const Scene scene{.viewport = {kLabels, 1}, .objects = {{toBlock(labels), {}}}};
    backend().finish();
    std::vector<std::uint32_t> pixels(kLabels);
    presenter().draw(scene, pixels);
    for (int x = 1; x < kLabels; ++x) {
      int brightest = 0;
      int difference = 0;
      for (const int shift : {0, 8, 16}) {
        const int part = pixels[x] >> shift & 255;
        brightest = std::max(brightest, part);
        difference += std::abs(part - int(pixels[x - 1] >> shift & 255));
      }
      ASSERT_GT(brightest, 150) << first + x;
      ASSERT_GT(difference, 80) << first + x;
    }
    EXPECT_GT(std::set(pixels.begin(), pixels.end()).size(), kLabels * 0.99);
  }
}

TEST_P(Presenting, ReadsExactValues) {
  for (const SampleType type : kSampleTypes) {
    const Volume slice = awkwardVolume({0, 0, {4, 5}, {7, 10}, {64, 99}}, type, 8);
    const Block block = toBlock(slice);
    backend().finish();
    forEachVoxel(slice.box(), [&](Index z, Index y, Index x) {
      ASSERT_EQ(presenter().readValue(block, y, x), formatSample(type, slice.sample(z, y, x)))
          << nameOf(type) << " at y " << y << ", x " << x;
    });
  }
}

LAMINA_ON_EACH_BACKEND(Presenting);

}  // namespace
}  // namespace lamina::testing
