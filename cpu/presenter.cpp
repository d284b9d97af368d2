// A pixel costs two look-ups in each layer: its column, and its value's colour. A row of pixels that shows
// the same voxels as the one above is a copy.

#include "cpu/presenter.h"

#include "core/error.h"
#include "cpu/colour_table.h"
#include "cpu/simd/instruction_set.h"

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
};

PlacedLayer place(const Block& block, const ColourTable& colours, const Viewport& viewport) {
  PlacedLayer layer{block, colours};
  for (int pixel = 0; pixel < viewport.width; ++pixel) {
    const Index x = voxelUnder(pixel, viewport.left, viewport.zoom);
    if (!block.box.x.contains(x)) continue;
    if (layer.columns.empty()) layer.first_pixel = pixel;
    layer.columns.push_back(x - block.box.x.begin);
  }
  return layer;
}

/// Draws row `y` of the slice. `shaded` is scratch, as long as `row`.
void drawRow(std::span<const PlacedLayer> layers, Index y, std::uint32_t background,
             std::span<std::uint32_t> row, std::uint32_t* shaded) {
  // Every colour is opaque, so 0 is left only where no layer is.
  std::ranges::fill(row, 0);
  for (const PlacedLayer& layer : layers) {
    const Block& block = layer.block;
    if (!block.box.y.contains(y)) continue;
    layer.colours.shade(block.hostView<std::byte>().row(block.box.z.begin, y), layer.columns, shaded);
    vectorised([shaded, sums = row.subspan(layer.first_pixel, layer.columns.size())] {
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = addPixels(sums[i], shaded[i]);
    });
  }
  vectorised([=] {
    for (std::uint32_t& pixel : row) pixel = pixel == 0 ? background : pixel;
  });
}

class CpuPresenter final : public Presenter {
 public:
  explicit CpuPresenter(std::shared_ptr<ThreadPool> threads) : threads_(std::move(threads)) {}

  void draw(const Scene& scene, std::span<std::uint32_t> pixels) override {
    const Viewport& viewport = scene.viewport;
    const std::vector<PlacedLayer> layers = placeLayers(scene);
    const auto voxelRow = [&](Index row) {
      return voxelUnder(static_cast<int>(row), viewport.top, viewport.zoom);
    };
    threads_->forEach(divideUp(viewport.height, kBandRows), [&](Index band) {
      const Range rows = Range{band * kBandRows, (band + 1) * kBandRows}.within({0, viewport.height});
      std::vector<std::uint32_t> shaded(viewport.width);
      for (Index row = rows.begin; row < rows.end; ++row) {
        const auto line = pixels.subspan(row * viewport.width, viewport.width);
        if (row > rows.begin && voxelRow(row) == voxelRow(row - 1)) {
          std::copy_n(line.data() - viewport.width, viewport.width, line.data());
        } else {
          drawRow(layers, voxelRow(row), packPixel(scene.background), line, shaded.data());
        }
      }
    });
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

  std::vector<PlacedLayer> placeLayers(const Scene& scene) {
    tables_.resize(scene.layers.size());
    std::vector<PlacedLayer> placed;
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      const auto& [block, shading] = scene.layers[i];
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
