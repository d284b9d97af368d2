// The ball is symmetric, and only the least of four mirrored voxels can touch it. So two rows are folded into
// one, and that is folded again about each voxel: three vector operations serve four points of the ball.
// Their loads bound the rolling. Shrinking and subtracting work on lines that stay in the first-level cache.

#include "ops/kernels/rolling_ball.h"

#include <utility>

#include "cpu/padded_row.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

constexpr Index kBallTileColumns = 1024;

/// Keeps `least` if the other is NaN.
float lesser(float least, float other) {
  return other < least ? other : least;
}

/// Shrinks the rows of one tile, from the top down.
class Shrinker {
 public:
  Shrinker(const ShrinkSmoothed& kernel, const Block& input, Range shrunken_columns)
      : kernel_(kernel),
        input_(input),
        columns_(Range{shrunken_columns.begin * kernel.factor, shrunken_columns.end * kernel.factor}.within(
            input.box.x)),
        raw_(shrunken_columns.size() * kernel.factor + 2),
        least_(shrunken_columns.size() * kernel.factor) {
    means_.fill(std::vector<float>(columns_.size()));
  }

  void shrink(Index z, Range rows, const StackView<float>& output) {
    const Index factor = kernel_.factor;
    enter(z, rows.begin * factor - 1);
    enter(z, rows.begin * factor);
    for (Index row = rows.begin; row < rows.end; ++row) {
      std::ranges::fill(least_, FLT_MAX);
      for (Index y = row * factor; y < std::min((row + 1) * factor, input_.box.y.end); ++y) {
        enter(z, y + 1);
        keepLeast();
      }
      std::copy_n(halved(), std::ssize(least_) / factor, &output.at(z, row, columns_.begin / factor));
    }
  }

 private:
  /// Makes the means along x of a row the last of the three.
  void enter(Index z, Index y) {
    std::rotate(means_.begin(), means_.begin() + 1, means_.end());
    readPaddedRow(input_, z, y, columns_.grown(1), raw_.data());
    vectorised([count = columns_.size(), sign = kernel_.sign, in = raw_.data(), out = means_[2].data()] {
      for (Index i = 0; i < count; ++i)
        out[i] = sign * ShrinkSmoothed::meanOfThree(in[i], in[i + 1], in[i + 2]);
    });
  }

  void keepLeast() {
    vectorised([count = columns_.size(), above = means_[0].data(), own = means_[1].data(),
                below = means_[2].data(), least = least_.data()] {
      for (Index i = 0; i < count; ++i) {
        least[i] = lesser(least[i], ShrinkSmoothed::meanOfThree(above[i], own[i], below[i]));
      }
    });
  }

  /// The least of each `factor` columns. It uses raw_ for every other halving.
  const float* halved() {
    float* from = least_.data();
    float* to = raw_.data();
    for (Index step = 2; step <= kernel_.factor; step *= 2) {
      vectorised([=, count = std::ssize(least_) / step] {
        for (Index i = 0; i < count; ++i) to[i] = lesser(from[2 * i], from[2 * i + 1]);
      });
      std::swap(from, to);
    }
    return from;
  }

  ShrinkSmoothed kernel_;
  const Block& input_;
  Range columns_;
  std::vector<float> raw_;
  std::vector<float> least_;
  std::array<std::vector<float>, 3> means_;
};

/// `folded` is centred on the first of `count` columns, which is a multiple of kColumnAlignment.
void rollAlongRow(std::span<const float> heights, const float* folded, Index count, float* greatest) {
  vectorised([=] {
    // Two points of the ball at a time halve the traffic of the result.
    for (Index dx = 0; dx < std::ssize(heights); dx += 2) {
      const Index next = std::min(dx + 1, std::ssize(heights) - 1);
      const float inner = heights[dx];
      const float outer = heights[next];
      float* __restrict out = greatest;
      for (Index i = 0; i < count; ++i) {
        const float nearer = inner - lesser(folded[i - dx], folded[i + dx]);
        const float farther = outer - lesser(folded[i - next], folded[i + next]);
        const float higher = nearer > farther ? nearer : farther;
        out[i] = higher > out[i] ? higher : out[i];
      }
    }
  });
}

void rollOverTile(const RollBall& ball, const StackView<const float>& input, const StackView<float>& output,
                  const Box& tile) {
  const Index count = roundUp(tile.x.size(), kColumnAlignment);
  const Range reached = Range{tile.x.begin, tile.x.begin + count}.grown(ball.reach);
  const Range held = reached.within(input.box.x);
  std::vector<float> folded(reached.size(), HUGE_VALF);
  const Index z = tile.z.begin;
  for (Index y = tile.y.begin; y < tile.y.end; ++y) {
    float* const greatest = &output.at(z, y, tile.x.begin);
    std::fill_n(greatest, count, -FLT_MAX);
    for (Index dy = 0; dy <= ball.reach && !held.empty(); ++dy) {
      const Index above = input.box.y.contains(y - dy) ? y - dy : y + dy;
      const Index below = input.box.y.contains(y + dy) ? y + dy : y - dy;
      if (!input.box.y.contains(above)) continue;
      vectorised([size = held.size(), first = &input.at(z, above, held.begin),
                  second = &input.at(z, below, held.begin), out = &folded[held.begin - reached.begin]] {
        for (Index i = 0; i < size; ++i) out[i] = lesser(first[i], second[i]);
      });
      rollAlongRow(std::span(ball.heights).subspan(dy * (ball.reach + 1), ball.reach + 1),
                   &folded[ball.reach], count, greatest);
    }
  }
}

/// The rows of a shrunken slice, enlarged along x to a tile's columns. It keeps one even and one odd row.
class EnlargedRows {
 public:
  EnlargedRows(const ShrunkenAxis& axis, const Block& shrunken, const Box& tile)
      : shrunken_(shrunken.hostView<const float>()), z_(tile.z.begin), taps_(tile.x.size()) {
    for (Index i = 0; i < tile.x.size(); ++i) taps_[i] = axis.tapsAt(tile.x.begin + i);
    lines_.fill(std::vector<float>(taps_.size()));
  }

  const float* row(int y) {
    float* const line = lines_[y % 2].data();
    if (std::exchange(held_[y % 2], y) == y) return line;
    const float* const values = shrunken_.row(z_, y);
    const Index origin = shrunken_.box.x.begin;
    std::ranges::transform(taps_, line, [=](const ShrunkenAxis::Taps& taps) {
      return ShrunkenAxis::between(values[taps.first - origin], values[taps.second - origin], taps.weight);
    });
    return line;
  }

 private:
  StackView<const float> shrunken_;
  Index z_;
  std::vector<ShrunkenAxis::Taps> taps_;
  std::array<std::vector<float>, 2> lines_;
  std::array<int, 2> held_{-1, -1};
};

}  // namespace

void run(const ShrinkSmoothed& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  const Zyx<Index> tile_size{1, 64 / kernel.factor, kBallTileColumns / kernel.factor};
  forEachTile(threads, launch.job, output.box, tile_size, [&](const Box& tile) {
    Shrinker(kernel, launch.inputs[0], tile.x).shrink(tile.z.begin, tile.y, output.hostView<float>());
  });
}

void run(const RollBall& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  forEachTile(threads, launch.job, output.box, {1, 8, kBallTileColumns}, [&](const Box& tile) {
    rollOverTile(kernel, launch.inputs[0].hostView<const float>(), output.hostView<float>(), tile);
  });
}

void run(const SubtractShrunken& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  visitKernelType(output.type, [&]<class T>(T) {
    forEachTile(threads, launch.job, output.box, {1, 64, kBallTileColumns}, [&](const Box& tile) {
      EnlargedRows background(kernel.x, launch.inputs[1], tile);
      for (Index y = tile.y.begin; y < tile.y.end; ++y) {
        const ShrunkenAxis::Taps taps = kernel.y.tapsAt(y);
        const Strip start{tile.z.begin, y, tile.x.begin};
        vectorised([kernel, count = tile.x.size(), weight = taps.weight, first = background.row(taps.first),
                    second = background.row(taps.second), in = start.in<T>(launch.inputs[0]),
                    out = start.in<T>(output)] {
          for (Index i = 0; i < count; ++i) {
            out[i] = kernel.apply(in[i], ShrunkenAxis::between(first[i], second[i], weight));
          }
        });
      }
    });
  });
}

}  // namespace lamina::cpu
