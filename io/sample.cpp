// A confocal stack of cultured cells. Each slice is the light of the cells that it cuts, plus a smooth haze
// from those that it does not, counted by a detector with shot noise. All randomness is a hash of a position,
// so any box is the same whenever it is made.
#include <cmath>
#include <numbers>
#include <utility>

#include "io/dataset.h"
#include "io/stored_source.h"

namespace lamina::io {
namespace {

constexpr Shape kSampleShape{.t = 1, .c = 2, .z = 48, .y = 512, .x = 512};
constexpr float kPixelUm = 0.2F;
constexpr float kSliceUm = 0.5F;

/// Micrometres.
using Point = Zyx<float>;

constexpr std::uint32_t scramble(std::uint32_t value) {
  value = (value ^ (value >> 16)) * 0x7FEB352DU;
  value = (value ^ (value >> 15)) * 0x846CA68BU;
  return value ^ (value >> 16);
}

constexpr float squared(float value) {
  return value * value;
}

/// Falls smoothly from 1 at -1 to 0 at 1.
float softEdge(float position) {
  const float part = std::clamp(0.5F - 0.5F * position, 0.0F, 1.0F);
  return part * part * (3 - 2 * part);
}

/// The standard library's distributions differ between systems.
class Dice {
 public:
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(scramble(++throws_) >> 8) * 0x1p-24F;
  }

 private:
  std::uint32_t throws_ = 7000;
};

/// Smooth noise of deviation 1 that repeats along each axis.
class Grain {
 public:
  Grain() : values_(kDepth * kSide * kSide) {
    Dice dice;
    for (float& value : values_) value = dice.between(-1, 1);
    for (const Index step : {Index{1}, kSide, kSide * kSide}) smooth(step);
    for (int pass = 0; pass < 2; ++pass) {
      for (const Index step : {Index{1}, kSide}) smooth(step);
    }
    float sum = 0;
    for (const float value : values_) sum += squared(value);
    const float deviation = std::sqrt(sum / static_cast<float>(values_.size()));
    for (float& value : values_) value /= deviation;
  }

  float at(Index z, Index y, Index x) const {
    return values_[((z * kSide + y) * kSide + x) & (std::ssize(values_) - 1)];
  }

  /// The same noise `scale` times as coarse in the plane.
  float coarse(Index z, Index y, Index x, Index scale) const {
    const auto part = [scale](Index i) { return static_cast<float>(i % scale) / static_cast<float>(scale); };
    const auto along = [&](Index row) {
      return at(z, row, x / scale) * (1 - part(x)) + at(z, row, x / scale + 1) * part(x);
    };
    return along(y / scale) * (1 - part(y)) + along(y / scale + 1) * part(y);
  }

 private:
  static constexpr Index kSide = 128;
  static constexpr Index kDepth = 8;

  void smooth(Index step) {
    const std::vector<float> old = values_;
    const Index mask = std::ssize(old) - 1;
    for (Index i = 0; i <= mask; ++i)
      values_[i] = old[(i - step) & mask] + 2 * old[i] + old[(i + step) & mask];
  }

  std::vector<float> values_;
};

struct Spot {
  Point centre{};
  float radius = 0;
  float strength = 0;
};

struct Cell {
  Point centre{};
  /// Of the nucleus, along z and its own two axes.
  Point radii{};
  float cosine = 1;
  float sine = 0;
  float brightness = 0;
  float cytoplasm = 0;
  Index grain_shift = 0;
  std::vector<Spot> nucleoli{};
  std::vector<Spot> foci{};

  /// 1 on the surface of the nucleus, which is an egg bent a little out of shape.
  float distance(const Point& point) const {
    const float y = point.y - centre.y;
    const float x = point.x - centre.x;
    const float along = (x * cosine + y * sine) / radii.x;
    const float across = (y * cosine - x * sine) / radii.y + 0.12F * sine * squared(along);
    return std::sqrt(squared(along) + squared(across * (1 + 0.08F * along)) +
                     squared((point.z - centre.z) / radii.z));
  }
};

Cell makeCell(Dice& dice) {
  const float radius = dice.between(4.2F, 5.6F);
  const float stretch = dice.between(1.03F, 1.25F);
  const float angle = dice.between(0, 2 * std::numbers::pi_v<float>);
  Cell cell{.centre = {dice.between(8.5F, 15.5F), dice.between(1, 101), dice.between(1, 101)},
            .radii = {radius * dice.between(0.95F, 1.2F), radius / stretch, radius * stretch},
            .cosine = std::cos(angle),
            .sine = std::sin(angle),
            .brightness = dice.between(75, 135),
            .cytoplasm = dice.between(9, 24),
            .grain_shift = static_cast<Index>(dice.between(0, 9999))};
  const auto inside = [&](float reach) {
    const auto near = [&](float middle) { return middle + radius * dice.between(-reach, reach); };
    return Point{near(cell.centre.z), near(cell.centre.y), near(cell.centre.x)};
  };
  for (auto count = static_cast<int>(dice.between(2, 4.5F)); count > 0; --count) {
    cell.nucleoli.push_back({inside(0.4F), dice.between(0.7F, 1.3F), dice.between(0.5F, 0.7F)});
  }
  for (auto count = static_cast<int>(squared(dice.between(1.5F, 6))); count > 0; --count) {
    const Spot focus{inside(0.8F), dice.between(0.2F, 0.36F), dice.between(110, 330)};
    if (cell.distance(focus.centre) < 0.85F) cell.foci.push_back(focus);
  }
  return cell;
}

/// Nuclei may touch, but not run into each other.
std::vector<Cell> makeCells() {
  Dice dice;
  std::vector<Cell> cells;
  while (cells.size() < 44) {
    Cell cell = makeCell(dice);
    const auto collides = [&](const Cell& other) {
      return 1 / other.distance(cell.centre) + 1 / cell.distance(other.centre) > 1.03F;
    };
    if (std::ranges::none_of(cells, collides)) cells.push_back(std::move(cell));
  }
  return cells;
}

/// The photons that are expected in each pixel of a box.
class Light {
 public:
  explicit Light(const Box& box) : box_(box), photons_(box.voxels()) {}

  float depthUm() const { return static_cast<float>(box_.z.begin) * kSliceUm; }
  float* row(Index y) { return &photons_[(y - box_.y.begin) * box_.x.size()]; }

  /// Adds `shine(point, y, x)` to the pixels within `reach_um` of `centre`, along y and x.
  template <class Shine>
  void add(const Point& centre, float reach_um, Shine shine) {
    const auto around = [reach_um](float middle) {
      return Range{std::lround((middle - reach_um) / kPixelUm),
                   std::lround((middle + reach_um) / kPixelUm) + 1};
    };
    const Range rows = around(centre.y).within(box_.y);
    const Range columns = around(centre.x).within(box_.x);
    for (Index y = rows.begin; y < rows.end; ++y) {
      for (Index x = columns.begin; x < columns.end; ++x) {
        const Point point{depthUm(), static_cast<float>(y) * kPixelUm, static_cast<float>(x) * kPixelUm};
        row(y)[x - box_.x.begin] += shine(point, y, x);
      }
    }
  }

 private:
  Box box_;
  std::vector<float> photons_;
};

StackInfo sampleInfo() {
  return {.shape = kSampleShape,
          .type = SampleType::UInt16,
          .calibration = {.spacing = {0.5, 0.2, 0.2}, .unit = Unit::Micrometre},
          .channels = {{"DNA", colourRamp({0, 190, 255})}, {"Repair foci", colourRamp({255, 70, 160})}}};
}

class SampleSource final : public StoredSource {
 public:
  SampleSource() : StoredSource("Sample", sampleInfo(), "TZC") {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    Light light(slice);
    addHaze(slice, light);
    for (const Cell& cell : cells_) {
      if (slice.c == 0) {
        addNucleus(cell, slice.z.begin, light);
      } else {
        addFoci(cell, slice.z.begin, light);
      }
    }
    detect(slice, light, into);
  }

  /// Light from out of focus, and the cytoplasm. Both are smooth, so they are found on a coarse grid.
  float hazeAt(const Point& point, Index c) const {
    float photons = 1.5F;
    for (const Cell& cell : cells_) {
      const float lateral = squared(point.y - cell.centre.y) + squared(point.x - cell.centre.x);
      if (lateral > 400) continue;
      const float defocus = squared(point.z - cell.centre.z);
      const float spread = squared(cell.radii.x) + 0.35F * defocus;
      photons += (c == 0 ? 0.16F * cell.brightness : 3) * squared(cell.radii.x) / spread *
                 std::exp(-lateral / spread - defocus / 200);
      if (c == 0) continue;
      const float distance = cell.distance(point);
      photons += cell.cytoplasm * softEdge((distance - 1.55F) / 0.6F) *
                 (1 - 0.8F * softEdge((distance - 1) / 0.15F));
    }
    return photons;
  }

  void addHaze(const Box& slice, Light& light) const {
    constexpr Index kStep = 4;
    const Range columns{slice.x.begin / kStep, (slice.x.end - 1) / kStep + 2};
    const auto gridRow = [&](Index row) {
      std::vector<float> photons;
      for (Index column = columns.begin; column < columns.end; ++column) {
        const float haze = hazeAt({light.depthUm(), static_cast<float>(row * kStep) * kPixelUm,
                                   static_cast<float>(column * kStep) * kPixelUm},
                                  slice.c);
        photons.push_back(haze * (slice.c == 0 ? 1 : 1 + 0.16F * grain_.at(slice.z.begin / 2, row, column)));
      }
      return photons;
    };
    std::vector<float> above;
    std::vector<float> below = gridRow(slice.y.begin / kStep);
    for (Index y = slice.y.begin; y < slice.y.end; ++y) {
      if (y == slice.y.begin || y % kStep == 0) above = std::exchange(below, gridRow(y / kStep + 1));
      const float down = static_cast<float>(y % kStep) / kStep;
      const auto at = [&](Index i) { return above[i] + (below[i] - above[i]) * down; };
      for (Index x = slice.x.begin; x < slice.x.end; ++x) {
        const Index i = x / kStep - columns.begin;
        light.row(y)[x - slice.x.begin] = at(i) + (at(i + 1) - at(i)) * static_cast<float>(x % kStep) / kStep;
      }
    }
  }

  void addNucleus(const Cell& cell, Index z, Light& light) const {
    const float height = std::abs(light.depthUm() - cell.centre.z) / cell.radii.z;
    // The microscope blurs more along z, so the top and bottom of a nucleus are softer than its sides.
    const float blur = 0.09F + 0.14F * squared(height);
    if (height >= 1 + blur) return;
    light.add(cell.centre, 1.3F * cell.radii.x, [&](const Point& point, Index y, Index x) {
      const float distance = cell.distance(point);
      if (distance > 1.1F + blur) return 0.0F;
      const float clumps = grain_.coarse(z / 3, y + cell.grain_shift, x, 3);
      float stain = 1 + 0.1F * clumps + 0.11F * grain_.at(z, y + cell.grain_shift, x) +
                    0.22F * softEdge((0.88F - distance) / 0.15F);
      for (const Spot& spot : cell.nucleoli) {
        const float apart = squared(point.x - spot.centre.x) + squared(point.y - spot.centre.y) +
                            0.5F * squared(point.z - spot.centre.z);
        stain *= 1 - spot.strength * softEdge((apart / squared(spot.radius) - 1 + 0.15F * clumps) / 0.8F);
      }
      return cell.brightness * stain * softEdge((distance - 1 + 0.012F * clumps) / blur);
    });
  }

  static void addFoci(const Cell& cell, Index z, Light& light) {
    for (const Spot& spot : cell.foci) {
      const float defocus = squared((static_cast<float>(z) * kSliceUm - spot.centre.z) / (3 * spot.radius));
      if (defocus > 12) continue;
      const float spread = 2 * squared(spot.radius) * (1 + 0.3F * defocus);
      light.add(spot.centre, 2.5F * std::sqrt(spread), [&](const Point& point, Index, Index) {
        const float lateral = squared(point.y - spot.centre.y) + squared(point.x - spot.centre.x);
        return spot.strength * std::exp(-lateral / spread - defocus / 2);
      });
    }
  }

  /// Shot noise and read noise, on a 12-bit scale with an offset. Light fades with depth.
  static void detect(const Box& slice, Light& light, const PlaneView& into) {
    const float fading = std::exp(-light.depthUm() / 70);
    for (Index y = 0; y < into.height; ++y) {
      const float* const expected = light.row(slice.y.begin + y);
      auto* const counts = into.row<std::uint16_t>(y);
      const Index first =
          ((slice.c * kSampleShape.z + slice.z.begin) * kSampleShape.y + slice.y.begin + y) * kSampleShape.x +
          slice.x.begin;
      for (Index x = 0; x < into.width; ++x) {
        // The sum of four random bytes is close to normal, with a mean of 510 and a deviation of 147.8.
        const std::uint32_t bits = scramble(static_cast<std::uint32_t>(first + x));
        const auto sum =
            static_cast<int>((bits & 255) + ((bits >> 8) & 255) + ((bits >> 16) & 255) + (bits >> 24));
        const float photons = expected[x] * fading;
        const float counted = photons + std::sqrt(photons + 0.5F) * static_cast<float>(sum - 510) / 147.8F;
        counts[x] = static_cast<std::uint16_t>(std::clamp(100 + 11 * counted, 0.0F, 4095.0F));
      }
    }
  }

  Grain grain_;
  std::vector<Cell> cells_ = makeCells();
};

}  // namespace

Dataset openSample() {
  return {
      .name = "Sample nuclei",
      .format = "Generated sample",
      .identity = "sample nuclei " LAMINA_VERSION,
      .series = {{"Sample nuclei", std::make_shared<SampleSource>()}},
      .metadata = "A simulated confocal stack of cultured cells: DNA, and repair foci over faint cytoplasm."};
}

}  // namespace lamina::io
