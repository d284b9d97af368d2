// The median copies a few columns of every slice side by side, and searches them all at once in vectors: one
// comparison per voxel for each bit of the type. Memory bounds the other two.

#include "ops/kernels/pick.h"
#include "cpu/median/keys.h"
#include "cpu/simd/for_type.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

/// Some neighbouring columns of every slice.
template <class T>
class ColumnBundle {
 public:
  static constexpr Index kColumns = 128 / sizeof(T);
  template <class Value>
  using Each = std::array<Value, kColumns>;

  explicit ColumnBundle(Index depth) : layers_(depth) {}

  void load(const Block& input, const Strip& strip) {
    for (Index z = 0; z < std::ssize(layers_); ++z) {
      std::copy_n(strip.inSlice(input.box.z.begin + z).in<T>(input), strip.voxels, layers_[z].data());
    }
  }

  Each<float> medians() const {
    Each<T> limits;
    limits.fill(MedianSearch<T>::kHighest);
    const Each<std::uint32_t> counts = count(limits, std::less_equal<T>());
    Each<MedianSearch<T>> searches{};
    for (std::uint32_t bit = MedianSearch<T>::kFirstBit; bit != 0; bit >>= 1) {
      for (Index i = 0; i < kColumns; ++i) limits[i] = searches[i].candidate(bit);
      const Each<std::uint32_t> below = count(limits, std::less<T>());
      for (Index i = 0; i < kColumns; ++i) searches[i].decide(bit, below[i], counts[i]);
    }
    for (Index i = 0; i < kColumns; ++i) limits[i] = searches[i].found();
    const Each<std::uint32_t> above = count(limits, std::greater<T>());
    const Each<T> next = leastAbove(limits);
    Each<float> results;
    for (Index i = 0; i < kColumns; ++i) results[i] = searches[i].median(counts[i], above[i], next[i]);
    return results;
  }

 private:
  /// Counts in lanes as narrow as the samples, and adds them up before they can overflow.
  template <class Compare>
  Each<std::uint32_t> count(const Each<T>& limits, Compare compare) const {
    constexpr Index kMostInLane = 255;
    const Index depth = std::ssize(layers_);
    Each<std::uint32_t> totals{};
    for (Index first = 0; first < depth; first += kMostInLane) {
      Each<KeyOf<T>> lanes{};
      for (Index z = first; z < std::min(first + kMostInLane, depth); ++z) {
#pragma GCC unroll 8
        for (Index i = 0; i < kColumns; ++i) lanes[i] += compare(layers_[z][i], limits[i]) ? 1 : 0;
      }
      for (Index i = 0; i < kColumns; ++i) totals[i] += lanes[i];
    }
    return totals;
  }

  Each<T> leastAbove(const Each<T>& limits) const {
    Each<T> least;
    least.fill(MedianSearch<T>::kHighest);
    for (const Each<T>& layer : layers_) {
      for (Index i = 0; i < kColumns; ++i) {
        const T value = layer[i] > limits[i] ? layer[i] : MedianSearch<T>::kHighest;
        least[i] = value < least[i] ? value : least[i];
      }
    }
    return least;
  }

  std::vector<Each<T>> layers_;
};

template <class T>
void projectMedians(const Block& input, const Block& output, const Box& tile) {
  ColumnBundle<T> bundle(input.box.z.size());
  for (Index y = tile.y.begin; y < tile.y.end; ++y) {
    for (Index x = tile.x.begin; x < tile.x.end; x += ColumnBundle<T>::kColumns) {
      const Strip strip{tile.z.begin, y, x, std::min(ColumnBundle<T>::kColumns, tile.x.end - x)};
      bundle.load(input, strip);
      vectorised([&] { std::copy_n(bundle.medians().data(), strip.voxels, strip.in<float>(output)); });
    }
  }
}

template <class T>
void keepSharpest(KeepSharpest kernel, const Launch& launch, const Strip& strip) {
  const auto in = [&]<class Sample>(Sample, const Block& block) {
    return strip.inSlice(block.box.z.begin).in<Sample>(block);
  };
  vectorisedFor<T>([kernel, count = strip.voxels, values = in(T{}, launch.inputs[0]),
                    sharpness = in(0.0F, launch.inputs[1]), kept = in(T{}, launch.outputs[0]),
                    kept_sharpness = in(0.0F, launch.outputs[1])] {
    for (Index i = 0; i < count; ++i) kernel.apply(values[i], sharpness[i], kept[i], kept_sharpness[i]);
  });
}

}  // namespace

void run(const ProjectMedian& /*kernel*/, const Launch& launch, ThreadPool& threads) {
  constexpr Index kInputVoxelsPerTile = Index{1} << 18;
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  const auto project = visitKernelType(input.type, []<class T>(T) { return &projectMedians<T>; });
  const Index voxels =
      std::max(ColumnBundle<std::uint8_t>::kColumns, kInputVoxelsPerTile / input.box.z.size());
  forEachTile(threads, launch.job, output.box, tileOfAbout(voxels, output.box),
              [&](const Box& tile) { project(input, output, tile); });
}

void run(const SquareLaplacian& /*kernel*/, const Launch& launch, ThreadPool& threads) {
  const auto input = launch.inputs[0].hostView<const float>();
  const Block& output = launch.outputs[0];
  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    const auto [z, y, x, count] = strip;
    std::array<float, Strip::kMostVoxels + 2> padded;
    padded[0] = input.nearest(z, y, x - 1);
    std::copy_n(&input.at(z, y, x), count, &padded[1]);
    padded[count + 1] = input.nearest(z, y, x + count);
    vectorised([voxels = count, row = padded.data(), above = &input.nearest(z, y - 1, x),
                below = &input.nearest(z, y + 1, x), out = strip.in<float>(output)] {
      for (Index i = 0; i < voxels; ++i) {
        out[i] = SquareLaplacian::apply(row[i + 1], row[i], row[i + 2], above[i], below[i]);
      }
    });
  });
}

void run(const KeepSharpest& kernel, const Launch& launch, ThreadPool& threads) {
  const auto keep = visitType(launch.inputs[0].type, []<class T>(T) { return &keepSharpest<T>; });
  forEachStrip(threads, launch.job, launch.outputs[0].box,
               [&](const Strip& strip) { keep(kernel, launch, strip); });
}

}  // namespace lamina::cpu
