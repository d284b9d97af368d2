#include "io/raw_source.h"

#include "io/file.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/plane_order.h"
#include "io/planes.h"
#include "io/shortfall.h"
#include "io/stored_source.h"

namespace lamina::io {
namespace {

class RawSource final : public StoredSource {
 public:
  /// `steps` holds the bytes from one index to the next along each axis.
  RawSource(std::shared_ptr<const File> file, StackInfo info, std::string order, RawLayout layout,
            Shape steps)
      : StoredSource(file->path(), std::move(info), std::move(order)),
        file_(std::move(file)),
        layout_(std::move(layout)),
        steps_(steps) {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    file_->checkUnchanged();
    const Index offset = layout_.offset + slice.t * steps_.t + slice.c * steps_.c + slice.z.begin * steps_.z +
                         slice.y.begin * steps_.y + slice.x.begin * steps_.x;
    readSamples(*file_, offset, steps_.y, steps_.x, into);
    convertByteOrder(into, layout_.byte_order);
  }

  std::shared_ptr<const File> file_;
  RawLayout layout_;
  Shape steps_;
};

}  // namespace

Shape stepsOf(Shape shape, SampleType type, std::string_view axes) {
  Shape steps;
  Index step = sampleBytes(type);
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    lengthOf(steps, *axis) = step;
    step *= lengthOf(shape, *axis);
  }
  return steps;
}

std::string planeOrderOf(std::string axes) {
  std::erase_if(axes, [](char axis) { return axis == 'Y' || axis == 'X'; });
  return axes;
}

Index countWholePlanes(const StackInfo& info, const std::string& axes, Index bytes) {
  const Shape steps = stepsOf(info.shape, info.type, axes);
  const std::string order = planeOrderOf(axes);
  // Planes end in the order in which they are stored, so the whole ones are found by bisection.
  const Index plane_span =
      (info.shape.y - 1) * steps.y + (info.shape.x - 1) * steps.x + sampleBytes(info.type);
  return countLeading(info.shape.planes(), [&](Index index) {
    const auto [t, c, z] = planePosition(order, info.shape, index);
    return t * steps.t + c * steps.c + z * steps.z + plane_span <= bytes;
  });
}

void warnOfSurplus(const File& file, const StackInfo& info, Index offset, Opening& opening) {
  // Some programs pad a file to whole blocks.
  constexpr Index kMostPadding = 512;
  const Index end = checkedSum({offset, info.bytes()});
  if (!file.holds(end, std::max(info.planeBytes(), kMostPadding))) return;
  opening.warn(aboutFile(file.path(), "has ", formatBytes(file.size() - end),
                         " more than its header describes (", describe(info.shape), ", ", nameOf(info.type),
                         "), which are not read. Check the header, or read the file with --raw."));
}

std::shared_ptr<const Source> openRaw(const std::shared_ptr<const File>& file, StackInfo info,
                                      const RawLayout& layout, Opening& opening) {
  checkLimits(file->path(), info.shape, info.type);
  const Shape steps = stepsOf(info.shape, info.type, layout.axes);
  const std::string order = planeOrderOf(layout.axes);
  const Index bytes = file->holds(layout.offset, 0) ? file->size() - layout.offset : 0;
  info.shape = opening.keepWhole(file->path(), info.shape, order, countWholePlanes(info, layout.axes, bytes));
  return std::make_shared<RawSource>(file, std::move(info), order, layout, steps);
}

}  // namespace lamina::io
