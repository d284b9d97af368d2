#include "io/nd2/series.h"

#include <cmath>

#include "io/limits.h"
#include "io/plane_order.h"
#include "io/stored_source.h"

namespace lamina::io::nd2 {
namespace {

/// Which frames a series has.
struct Numbering {
  Index first = 0;
  PlanePosition steps{};
  std::string order = "C";

  Index frameAt(Index t, Index z) const { return first + t * steps.t + z * steps.z; }
};

class FrameSource final : public StoredSource {
 public:
  FrameSource(std::shared_ptr<Frames> frames, StackInfo info, Numbering numbering)
      : StoredSource(frames->file().path(), std::move(info), numbering.order),
        frames_(std::move(frames)),
        numbering_(std::move(numbering)) {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    frames_->read(numbering_.frameAt(slice.t, slice.z.begin), slice, into);
  }

  std::shared_ptr<Frames> frames_;
  Numbering numbering_;
};

struct SeriesPlan {
  std::string name{};
  Shape shape{};
  Numbering numbering{};
};

SeriesPlan planSeries(const std::vector<Loop>& loops, const Shape& frame, Index series) {
  SeriesPlan plan{.shape = frame};
  std::vector<std::string> names;
  Index step = 1;
  for (auto loop = loops.rbegin(); loop != loops.rend(); step *= loop->count, ++loop) {
    if (loop->axis != 'S') {
      lengthOf(plan.shape, loop->axis) = loop->count;
      plan.numbering.steps[loop->axis] = step;
      plan.numbering.order.insert(0, 1, loop->axis);
    } else if (loop->count > 1) {
      const Index turn = series % loop->count;
      series /= loop->count;
      plan.numbering.first += turn * step;
      const bool named = turn < std::ssize(loop->names) && !loop->names[turn].empty();
      names.insert(names.begin(), named ? loop->names[turn] : concat(loop->word, " ", turn + 1));
    }
  }
  for (const char axis : {'Z', 'T'}) {
    if (plan.numbering.order.find(axis) == std::string::npos) plan.numbering.order.insert(0, 1, axis);
  }
  plan.name = join(names, ", ");
  return plan;
}

Index countWholePlanes(const SeriesPlan& plan, Index frames) {
  const Shape turns{.t = plan.shape.t, .z = plan.shape.z};
  return plan.shape.c * countLeading(turns.planes(), [&](Index index) {
           const PlanePosition position = planePosition(plan.numbering.order, turns, index);
           return plan.numbering.frameAt(position.t, position.z) < frames;
         });
}

/// The interval that was set, unless the time stamps show that the microscope did not keep to it.
std::optional<double> frameInterval(const Frames& frames, const Loop& loop, const Numbering& numbering,
                                    Index count) {
  if (count < 2 || !loop.even) return std::nullopt;
  const std::optional<double> first = frames.seconds(numbering.frameAt(0, 0));
  const std::optional<double> last = frames.seconds(numbering.frameAt(count - 1, 0));
  const double measured = first && last ? (*last - *first) / static_cast<double>(count - 1) : 0;
  return measured > 0 && std::abs(measured - loop.step) > 0.01 * loop.step ? measured : loop.step;
}

}  // namespace

std::vector<Series> arrangeSeries(const std::shared_ptr<Frames>& frames, const std::vector<Loop>& loops,
                                  const StackInfo& frame, Shortfall& shortfall) {
  const std::filesystem::path& path = frames->file().path();
  Index count = 1;
  for (const Loop& loop : loops) count = checkedProduct({count, loop.axis == 'S' ? loop.count : 1});
  checkSeriesLimit(path, checkedProduct({count, frame.shape.c}));
  if (countFrames(loops) / count > kMaxPlanes) {
    throw frames->file().damaged("its experiment claims more than the limit of ", kMaxPlanes, " planes");
  }

  std::vector<Series> series;
  for (Index index = 0; index < count; ++index) {
    const SeriesPlan plan = planSeries(loops, frame.shape, index);
    const std::optional<Shape> shape =
        shortfall.keep(plan.name, plan.shape, plan.numbering.order, countWholePlanes(plan, frames->count()));
    if (!shape) continue;
    StackInfo info = frame;
    info.shape = *shape;
    for (const Loop& loop : loops) {
      if (loop.axis == 'Z') info.calibration.spacing.z = loop.step;
      if (loop.axis == 'T')
        info.calibration.frame_interval_s = frameInterval(*frames, loop, plan.numbering, shape->t);
    }
    series.push_back({plan.name, std::make_shared<FrameSource>(frames, std::move(info), plan.numbering)});
  }
  return series;
}

}  // namespace lamina::io::nd2
