// A pixel costs two look-ups in each layer: its column, and its value's colour. A row of pixels that shows
// the same voxels as the one above is a copy. A pixel of an object also looks at four others, for the
// outline.

#include "cpu/presenter.h"

#include "core/error.h"
#include "cpu/averaged_layer.h"
#include "cpu/simd/instruction_set.h"
#include "ops/rays.h"

namespace lamina::cpu {
namespace {

constexpr Index kBandRows = 32;

/// A layer, placed in the viewport.
struct PlacedLayer {
  const Block& block;
  const ColourTable& colours;
  Index first_pixel = 0;
  /// The block's column under each pixel of a row that it covers, from the first on.
  std::vector<Index> columns{};
  std::optional<AveragedLayer> averaged{};
};

PlacedLayer place(const Block& block, const ColourTable& colours, const Viewport& viewport) {
  PlacedLayer layer{block, colours};
  for (int pixel = 0; pixel < viewport.width; ++pixel) {
    const Index x = voxelUnder(pixel, viewport.left, viewport.zoom);
    if (!block.box.x.contains(x)) continue;
    if (layer.columns.empty()) layer.first_pixel = pixel;
    layer.columns.push_back(x - block.box.x.begin);
  }
  if (averages(viewport) && !layer.columns.empty()) {
    layer.averaged.emplace(block, colours, viewport,
                           Range{layer.first_pixel, layer.first_pixel + std::ssize(layer.columns)});
  }
  return layer;
}

/// An object layer, placed in the viewport.
class PlacedObjects {
 public:
  PlacedObjects(const ObjectLayer& layer, const Scene& scene)
      : block_(layer.block),
        viewport_(scene.viewport),
        marker_(Marker::of(layer.marking, scene.styles ? scene.styles->data() : nullptr,
                           scene.styles ? std::ssize(*scene.styles) : 0)),
        reach_(2 * layer.marking.outline_width) {
    for (int pixel = -reach_; pixel < viewport_.width + reach_; ++pixel) {
      columns_.push_back(nearestVoxel(pixel, viewport_.left, viewport_.zoom, block_.box.x));
      if (pixel < 0 || pixel >= viewport_.width) continue;
      if (!block_.box.x.contains(voxelUnder(pixel, viewport_.left, viewport_.zoom))) continue;
      covered_ = {covered_.empty() ? pixel : covered_.begin, pixel + 1};
    }
  }

  /// How many pixels away an outline looks.
  int reach() const { return reach_; }

  void paint(int row, std::span<std::uint32_t> pixels) const {
    if (!block_.box.y.contains(voxelUnder(row, viewport_.top, viewport_.zoomDown()))) return;
    std::vector<const std::byte*> rows;
    for (int near = row - reach_; near <= row + reach_; ++near) {
      rows.push_back(block_.slices.front() +
                     nearestVoxel(near, viewport_.top, viewport_.zoomDown(), block_.box.y) *
                         block_.pitch_bytes);
    }
    visitType(block_.type, [&]<class T>(T) { paintRow<T>(&rows[reach_], pixels.data()); });
  }

 private:
  template <class T>
  void paintRow(const std::byte* const* rows, std::uint32_t* pixels) const {
    const Marker marker = marker_;
    const Index* columns = &columns_[reach_];
    std::uint64_t inked = 0;
    Ink ink;
    for (Index x = covered_.begin; x < covered_.end; ++x) {
      const auto label_at = [&](int down, int right) {
        return labelOfSample(reinterpret_cast<const T*>(rows[down])[columns[x + right]]);
      };
      pixels[x] |= packPixel({});
      const std::uint64_t label = label_at(0, 0);
      if (label == 0) continue;
      if (label != inked) ink = marker.inkFor(label);
      inked = label;
      pixels[x] = marker.paint(pixels[x], label, ink, label_at);
    }
  }

  const Block& block_;
  Viewport viewport_;
  Marker marker_;
  int reach_;
  /// The block's nearest column for each pixel of a row, and for `reach_` more on either side.
  std::vector<Index> columns_;
  Range covered_;
};

/// Adds up the layers in a row of pixels, whose middle is on row `y` of the slice. `shaded` is scratch, as
/// long as `row`, and `scratch` has an entry for each layer.
void shadeRow(std::span<const PlacedLayer> layers, int pixel_row, Index y, std::span<std::uint32_t> row,
              std::uint32_t* shaded, std::span<AveragedLayer::Scratch> scratch) {
  // Every colour is opaque, so 0 is left only where no layer is.
  std::ranges::fill(row, 0);
  for (const PlacedLayer& layer : layers) {
    const Block& block = layer.block;
    if (!block.box.y.contains(y)) continue;
    const bool first = &layer == layers.data();
    std::uint32_t* const target = first ? row.data() + layer.first_pixel : shaded;
    if (layer.averaged) {
      layer.averaged->shade(pixel_row, scratch[&layer - layers.data()], target);
    } else {
      layer.colours.shade(block.hostView<std::byte>().row(block.box.z.begin, y), layer.columns, target);
    }
    if (first) continue;
    vectorised([shaded, sums = row.subspan(layer.first_pixel, layer.columns.size())] {
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = addPixels(sums[i], shaded[i]);
    });
  }
}

void fillBackground(std::span<std::uint32_t> row, std::uint32_t background) {
  vectorised([=] {
    for (std::uint32_t& pixel : row) pixel = pixel == 0 ? background : pixel;
  });
}

void paintStrokes(const Scene& scene, std::span<std::uint32_t> pixels) {
  const int width = scene.viewport.width;
  const auto held = [](float pixel, int length) {
    return static_cast<int>(RayVoxels::held(pixel, static_cast<float>(length)));
  };
  for (const Stroke& stroke : scene.strokes) {
    const float reach = reachOfStroke(stroke) + 1;
    const auto [top, bottom] = std::minmax(stroke.from_y, stroke.to_y);
    const auto columnAt = [&](float y, float if_level) {
      const float along = (y - stroke.from_y) / (stroke.to_y - stroke.from_y);
      return stroke.from_y == stroke.to_y ? if_level
                                          : std::lerp(stroke.from_x, stroke.to_x, RayVoxels::held(along, 1));
    };
    for (int row = held(top - reach, scene.viewport.height);
         row < held(bottom + reach, scene.viewport.height); ++row) {
      const auto y = static_cast<float>(row);
      const auto [left, right] =
          std::minmax({columnAt(y - reach, stroke.from_x), columnAt(y + reach, stroke.to_x)});
      std::uint32_t* line = &pixels[Index{row} * width];
      for (int column = held(left - reach, width); column < held(right + reach, width); ++column)
        line[column] = paintStroke(line[column], stroke, row, column);
    }
  }
}

class CpuPresenter final : public Presenter {
 public:
  explicit CpuPresenter(std::shared_ptr<ThreadPool> threads) : threads_(std::move(threads)) {}

  void draw(const Scene& scene, std::span<std::uint32_t> pixels) override {
    if (pixels.empty()) return;
    scene.rays ? castRays(scene, pixels) : drawSlices(scene, pixels);
    paintStrokes(scene, pixels);
  }

  void attachTexture(unsigned /*texture*/) override { throw Error(kNoTexture); }
  void detachTexture() noexcept override {}
  void drawToTexture(const Scene& /*scene*/) override { throw Error(kNoTexture); }

  std::string readValue(const Block& block, Index y, Index x) override {
    const std::byte* row = block.hostView<std::byte>().row(block.box.z.begin, y);
    return formatSample(block.type, row + (x - block.box.x.begin) * sampleBytes(block.type));
  }

 private:
  static constexpr const char* kNoTexture = "The CPU cannot share memory with OpenGL.";

  void drawSlices(const Scene& scene, std::span<std::uint32_t> pixels) {
    const Viewport& viewport = scene.viewport;
    const std::vector<PlacedLayer> layers = placeLayers(scene);
    std::vector<PlacedObjects> objects;
    int reach = 0;
    for (const ObjectLayer& layer : scene.objects) {
      reach = std::max(reach, objects.emplace_back(layer, scene).reach());
    }
    const auto voxelRow = [&](Index row) {
      return voxelUnder(static_cast<int>(row), viewport.top, viewport.zoomDown());
    };
    threads_->forEach(divideUp(viewport.height, kBandRows), [&](Index band) {
      const Range rows = Range{band * kBandRows, (band + 1) * kBandRows}.within({0, viewport.height});
      std::vector<std::uint32_t> shaded(viewport.width);
      std::vector<AveragedLayer::Scratch> scratch(layers.size());
      for (Index row = rows.begin; row < rows.end; ++row) {
        const auto line = pixels.subspan(row * viewport.width, viewport.width);
        if (row > rows.begin && voxelRow(row + reach) == voxelRow(row - 1 - reach)) {
          std::copy_n(line.data() - viewport.width, viewport.width, line.data());
        } else {
          shadeRow(layers, static_cast<int>(row), voxelRow(row), line, shaded.data(), scratch);
          for (const PlacedObjects& placed : objects) placed.paint(static_cast<int>(row), line);
          fillBackground(line, packPixel(scene.background));
        }
      }
    });
  }

  /// In squares, whose rays find each other's voxels in the cache.
  void castRays(const Scene& scene, std::span<std::uint32_t> pixels) {
    constexpr int kSide = 16;
    const int width = scene.viewport.width;
    const int height = scene.viewport.height;
    const std::vector<std::byte*> table = rayTableOf(scene);
    const RayScene rays(scene, table.data(), scene.styles ? scene.styles->data() : nullptr);
    const Index across = divideUp(width, kSide);
    threads_->forEach(across * divideUp(height, kSide), [&](Index square) {
      const RayCaster caster = rays.caster;
      const int top = static_cast<int>(square / across) * kSide;
      const int left = static_cast<int>(square % across) * kSide;
      for (int row = top; row < std::min(height, top + kSide); ++row) {
        for (int column = left; column < std::min(width, left + kSide); ++column)
          pixels[Index{row} * width + column] = caster.pixelAt(row, column);
      }
    });
  }

  std::vector<PlacedLayer> placeLayers(const Scene& scene) {
    tables_.resize(scene.layers.size());
    std::vector<PlacedLayer> placed;
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      const auto& [block, shading, bricks] = scene.layers[i];
      if (!tables_[i] || !tables_[i]->isFor(shading, block.type)) {
        tables_[i] = std::make_unique<ColourTable>(shading, block.type);
      }
      placed.push_back(place(block, *tables_[i], scene.viewport));
    }
    return placed;
  }

  std::shared_ptr<ThreadPool> threads_;
  /// Those of the last scene's layers, which stay the same while the user scrubs or pans.
  std::vector<std::unique_ptr<ColourTable>> tables_;
};

}  // namespace

std::unique_ptr<Presenter> makePresenter(std::shared_ptr<ThreadPool> threads) {
  return std::make_unique<CpuPresenter>(std::move(threads));
}

}  // namespace lamina::cpu
