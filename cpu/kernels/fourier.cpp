// One axis at a time with KISS FFT, eight lines to a call. y goes first, so that the lanes are neighbours in
// a row, and two real columns share one complex transform. The half spectrum that remains is stored with y in
// the lanes, as [z][y / 8][x]. A filter multiplies between the two transforms along z. Bound by arithmetic.

#include "ops/kernels/fourier.h"

#include <kissfft/kissfft.hh>

#include "core/thread_pool.h"
#include "cpu/fourier/lanes.h"
#include "ops/slab_pool.h"

namespace lamina::cpu {
namespace {

using ComplexLanes = std::complex<Lanes>;
using FourierLine = std::vector<ComplexLanes>;
constexpr Index kLanes = Lanes::kCount;

/// The transform along one axis. Threads may share it, since the length has no prime factor above 5.
class LineTransform {
 public:
  LineTransform(Index length, bool inverse) : length_(length), library_(length, inverse) {}

  void operator()(const ComplexLanes* from, ComplexLanes* to) const {
    if (length_ == 1) {
      *to = *from;
    } else {
      library_.transform(from, to);
    }
  }

 private:
  Index length_;
  kissfft<Lanes> library_;
};

/// The passes over a grid and its spectrum. None of them scales.
class Passes {
 public:
  Passes(const Zyx<Index>& size, const Block& spectrum, ThreadPool& threads, const Job& job)
      : size_(size),
        groups_(divideUp(size.y / 2 + 1, kLanes)),
        spectrum_(reinterpret_cast<ComplexLanes*>(spectrum.slices.front())),
        threads_(threads),
        job_(job) {}

  void fromColumns(const Block& grid) const {
    const LineTransform forward(size_.y, false);
    forEachBand([&](Index z, Index x, FourierLine& columns, FourierLine& both) {
      const PlaneView plane = grid.hostPlane(grid.box.z.begin + z);
      for (Index y = 0; y < size_.y; ++y)
        columns[y] = *reinterpret_cast<const ComplexLanes*>(plane.row<float>(y) + x);
      forward(columns.data(), both.data());
      for (Index group = 0; group < groups_; ++group) separate(both, group * kLanes, row(z, group) + x);
    });
  }

  void toColumns(const Block& grid) const {
    const LineTransform inverse(size_.y, true);
    forEachBand([&](Index z, Index x, FourierLine& both, FourierLine& columns) {
      for (Index group = 0; group < groups_; ++group) unite(row(z, group) + x, group * kLanes, both);
      inverse(both.data(), columns.data());
      const PlaneView plane = grid.hostPlane(grid.box.z.begin + z);
      for (Index y = 0; y < size_.y; ++y)
        *reinterpret_cast<ComplexLanes*>(plane.row<float>(y) + x) = columns[y];
    });
  }

  void alongX(bool inverse) const {
    const LineTransform transform(size_.x, inverse);
    forEachLine(size_.z * groups_, size_.x, [&](Index index, FourierLine& line, FourierLine&) {
      transform(spectrum_ + index * size_.x, line.data());
      std::ranges::copy(line, spectrum_ + index * size_.x);
    });
  }

  /// Transforms along z. With a `filter`, goes on to multiply by that spectrum times `factor`, and back.
  void alongZ(const ComplexLanes* filter = nullptr, const ComplexLanes& factor = {}) const {
    const LineTransform forward(size_.z, false);
    const LineTransform inverse(size_.z, true);
    const Index stride = groups_ * size_.x;
    forEachLine(stride, size_.z, [&](Index first, FourierLine& line, FourierLine& transformed) {
      for (Index z = 0; z < size_.z; ++z) line[z] = spectrum_[first + z * stride];
      forward(line.data(), transformed.data());
      if (filter == nullptr) {
        std::swap(line, transformed);
      } else {
        for (Index z = 0; z < size_.z; ++z) {
          const ComplexLanes& weight = filter[first + z * stride];
          transformed[z] *= ComplexLanes(weight.real() * factor.real(), weight.imag() * factor.imag());
        }
        inverse(transformed.data(), line.data());
      }
      for (Index z = 0; z < size_.z; ++z) spectrum_[first + z * stride] = line[z];
    });
  }

 private:
  ComplexLanes* row(Index z, Index group) const { return spectrum_ + (z * groups_ + group) * size_.x; }

  /// Calls `body(index, line, other_line)` for 0 to count - 1, with two lines of `length` to work in.
  template <class Body>
  void forEachLine(Index count, Index length, const Body& body) const {
    const Index per_task = divideUp(8192, length);
    threads_.forEach(divideUp(count, per_task), [&](Index task) {
      job_.throwIfStopped();
      FourierLine line(length);
      FourierLine other(length);
      for (Index index = task * per_task; index < std::min(count, (task + 1) * per_task); ++index)
        body(index, line, other);
    });
  }

  /// A band is 16 columns of a slice: eight for the real parts of a line, and eight for the imaginary ones.
  template <class Body>
  void forEachBand(const Body& body) const {
    const Index bands = size_.x / (2 * kLanes);
    forEachLine(size_.z * bands, size_.y, [&](Index index, FourierLine& line, FourierLine& other) {
      body(index / bands, index % bands * 2 * kLanes, line, other);
    });
  }

  Index opposite(Index frequency) const { return frequency == 0 ? 0 : size_.y - frequency; }

  /// Takes eight frequencies of a band apart into those of its 16 columns. Beyond the half they are 0.
  void separate(const FourierLine& both, Index first, ComplexLanes* columns) const {
    std::array<std::array<ComplexLanes, kLanes>, 2> halves{};
    for (Index k = first; k < std::min(first + kLanes, size_.y / 2 + 1); ++k) {
      const ComplexLanes& own = both[k];
      const ComplexLanes& mirror = both[opposite(k)];
      halves[0][k - first] = {(own.real() + mirror.real()) * 0.5, (own.imag() - mirror.imag()) * 0.5};
      halves[1][k - first] = {(own.imag() + mirror.imag()) * 0.5, (mirror.real() - own.real()) * 0.5};
    }
    transpose(halves[0].data(), columns);
    transpose(halves[1].data(), columns + kLanes);
  }

  void unite(const ComplexLanes* columns, Index first, FourierLine& both) const {
    std::array<std::array<ComplexLanes, kLanes>, 2> halves;
    transpose(columns, halves[0].data());
    transpose(columns + kLanes, halves[1].data());
    for (Index k = first; k < std::min(first + kLanes, size_.y / 2 + 1); ++k) {
      const ComplexLanes& left = halves[0][k - first];
      const ComplexLanes& right = halves[1][k - first];
      both[opposite(k)] = {left.real() + right.imag(), right.real() - left.imag()};
      both[k] = {left.real() - right.imag(), right.real() + left.imag()};
    }
  }

  /// Swaps the places of eight numbers with their lanes.
  static void transpose(const ComplexLanes* from, ComplexLanes* to) {
    for (int lane = 0; lane < kLanes; ++lane) {
      Lanes real;
      Lanes imaginary;
      for (int place = 0; place < kLanes; ++place) {
        real.values[place] = from[place].real().values[lane];
        imaginary.values[place] = from[place].imag().values[lane];
      }
      to[lane] = {real, imaginary};
    }
  }

  Zyx<Index> size_;
  Index groups_;
  ComplexLanes* spectrum_;
  ThreadPool& threads_;
  const Job& job_;
};

}  // namespace

void run(const FourierTransform& /*kernel*/, const Launch& launch, ThreadPool& threads) {
  const Block& grid = launch.inputs[0];
  const Passes passes(grid.box.size(), launch.outputs[0], threads, launch.job);
  passes.fromColumns(grid);
  passes.alongX(false);
  passes.alongZ();
}

void run(const FourierFilter& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& grid = launch.inputs[0];
  const Block spectrum = launch.pool.allocate(gridStorage(grid.box.size()));
  const Passes passes(grid.box.size(), spectrum, threads, launch.job);
  const double scale = 1 / static_cast<double>(grid.box.voxels());
  passes.fromColumns(grid);
  passes.alongX(false);
  passes.alongZ(reinterpret_cast<const ComplexLanes*>(launch.inputs[1].slices.front()),
                {scale, kernel.correlate ? -scale : scale});
  passes.alongX(true);
  passes.toColumns(launch.outputs[0]);
}

}  // namespace lamina::cpu
