#include "io/stored_source.h"

#include <cmath>

#include "io/encoding.h"
#include "io/file_error.h"
#include "io/limits.h"

namespace lamina::io {
namespace {

void forgetUnlessPositive(std::optional<double>& value) {
  if (value && !(std::isfinite(*value) && *value > 0)) value.reset();
}

}  // namespace

StoredSource::StoredSource(std::filesystem::path path, StackInfo info, std::string order)
    : path_(std::move(path)), info_(std::move(info)), order_(std::move(order)) {
  checkLimits(path_, info_.shape, info_.type);

  auto& [spacing, unit, frame_interval_s] = info_.calibration;
  for (std::optional<double>* value : {&spacing.z, &spacing.y, &spacing.x, &frame_interval_s}) {
    forgetUnlessPositive(*value);
  }
  if (!spacing.z && !spacing.y && !spacing.x) unit.reset();

  if (std::ssize(info_.channels) > info_.shape.c) info_.channels.resize(info_.shape.c);
  for (Channel& channel : info_.channels) {
    channel.name = asUtf8(channel.name);
    std::optional<Interval>& range = channel.display_range;
    if (range && !(std::isfinite(range->high - range->low) && range->low < range->high)) range.reset();
  }
  while (!info_.channels.empty() && info_.channels.back() == Channel{}) info_.channels.pop_back();
  if (info_.rescale == Rescale{}) info_.rescale.reset();
}

void StoredSource::read(const Box& slice, const PlaneView& into) const {
  if (!info_.shape.contains(slice) || slice.z.size() != 1 || into.type != info_.type ||
      into.height != slice.y.size() || into.width != slice.x.size()) {
    throw std::logic_error("A source was asked for a box that is not one of its slices, or does not fit");
  }
  try {
    readSlice(slice, into);
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(aboutFile(path_, "there is not enough memory to decode it. Close other programs."));
  }
}

}  // namespace lamina::io
