#include "io/dicom/series.h"

#include <cmath>
#include <map>
#include <set>

#include "io/opening.h"
#include "io/units.h"

namespace lamina::io::dicom {
namespace {

using Frames = std::vector<Frame>;
using Warn = std::function<void(const std::string&)>;

/// The least cosine between the normals of one stack.
constexpr double kParallel = 0.9999;

/// Closer than this, two positions are the same. Scanners round them anew for each time point.
double samePlaceMm(const Frame& frame) {
  const double pixel_mm = frame.instance->info.calibration.spacing.x.value_or(0);
  return std::clamp(pixel_mm / 100, 1e-5, 2e-3);
}

std::string describePixels(const Frame& frame) {
  const StackInfo& info = frame.instance->info;
  return concat(describe(info.shape), ", ", nameOf(info.type));
}

double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

std::vector<Frames> groupFrames(Frames frames) {
  std::vector<Frames> groups;
  std::map<std::string, std::vector<std::size_t>> groups_of_series;
  for (Frame& frame : frames) {
    const Instance& instance = *frame.instance;
    // A film, which has no positions to interleave it with others by, is a series of its own.
    const std::string own = frame.position             ? "placed"
                            : instance.has_many_frames ? toUtf8(instance.stamp.path)
                                                       : "";
    std::vector<std::size_t>& candidates =
        groups_of_series[concat(instance.series_key, " ", describePixels(frame), " ", own)];
    auto group = std::find_if(candidates.rbegin(), candidates.rend(), [&](std::size_t i) {
      return dot(groups[i].front().normal, frame.normal) > kParallel;
    });
    if (group == candidates.rend()) {
      candidates.push_back(groups.size());
      groups.emplace_back();
      group = candidates.rbegin();
    }
    groups[*group].push_back(std::move(frame));
  }
  return groups;
}

/// Slices that only their size or type keeps out of a larger stack would otherwise not be missed.
void warnOfMisfits(const std::vector<Frames>& groups, const std::filesystem::path& path, Opening& opening) {
  std::map<std::string, const Frames*> largest;
  for (const Frames& group : groups) {
    const Frames*& known = largest[group.front().instance->series_key];
    if (known == nullptr || group.size() > known->size()) known = &group;
  }
  std::vector<std::string> misfits;
  for (const Frames& group : groups) {
    const Frame& own = group.front();
    const Frame& usual = largest[own.instance->series_key]->front();
    if (!own.position || dot(own.normal, usual.normal) <= kParallel ||
        describePixels(own) == describePixels(usual))
      continue;
    misfits.push_back(concat(toUtf8(own.instance->stamp.path.filename()), " (", describePixels(own), ")"));
  }
  if (misfits.empty()) return;
  opening.warn(
      aboutFile(path, "some slices are not of the size and type of their series, and so begin other series: ",
                listBriefly(misfits), "."));
}

/// Numbers may go in tens, so a gap is a step that is longer than the shortest.
void warnOfSkipped(const std::set<Index>& numbers, std::string_view what, const Warn& warn) {
  const auto stepAfter = [](auto at) {
    return static_cast<double>(*std::next(at)) - static_cast<double>(*at);
  };
  if (numbers.size() < 3) return;
  double shortest = INFINITY;
  for (auto at = numbers.begin(); std::next(at) != numbers.end(); ++at)
    shortest = std::min(shortest, stepAfter(at));
  std::vector<std::string> gaps;
  for (auto at = numbers.begin(); std::next(at) != numbers.end(); ++at) {
    if (stepAfter(at) > shortest) gaps.push_back(concat(*at));
  }
  if (!gaps.empty())
    warn(concat("has a gap in its ", what, ", after ", listBriefly(gaps),
                ". Check whether files are missing"));
}

/// Of what one calibration and one grid cannot show.
void warnOfUnevenness(const Frames& frames, const Warn& warn) {
  const Instance& first = *frames.front().instance;
  std::set<Index> times;
  std::set<Index> numbers;
  std::vector<std::string> other_sizes;
  for (const Frame& frame : frames) {
    const Instance& own = *frame.instance;
    times.insert(frame.temporal_position);
    if (!frame.position) numbers.insert(own.number);
    if (sameVoxelSize(first.info.calibration, own.info.calibration, false)) continue;
    std::string name = toUtf8(own.stamp.path.filename());
    if (other_sizes.empty() || other_sizes.back() != name) other_sizes.push_back(std::move(name));
  }
  warnOfSkipped(times, "temporal positions", warn);
  warnOfSkipped(numbers, "instance numbers", warn);
  if (other_sizes.empty()) return;
  warn(concat("gets the pixel size of ", toUtf8(first.stamp.path.filename()),
              ", although these state another: ", listBriefly(other_sizes)));
}

/// By the clock of each volume's first slice.
std::optional<double> intervalOf(const Frames& frames, Index slices) {
  constexpr double kDayS = 86400;
  std::vector<double> times_s;
  for (Index i = 0; i < std::ssize(frames); i += slices) {
    double time_s = frames[i].instance->acquired_s.value_or(NAN);
    // Only a clock that has passed midnight goes back so far.
    if (!times_s.empty() && time_s < times_s.back() - kDayS / 2) time_s += kDayS;
    if (!times_s.empty() && time_s <= times_s.back()) return std::nullopt;
    times_s.push_back(time_s);
  }
  return evenStepOf(times_s);
}

FrameStack stackOf(Frames frames, Index slices, const Warn& warn) {
  warnOfUnevenness(frames, warn);
  StackInfo info = frames.front().instance->info;
  info.shape.z = slices;
  info.shape.t = std::ssize(frames) / slices;
  std::optional<double>& interval_s = info.calibration.frame_interval_s;
  if (info.shape.t == 1 || !interval_s) interval_s = intervalOf(frames, slices);
  const Rescale first = frames.front().rescale;
  if (std::ranges::all_of(frames, [&](const Frame& frame) { return frame.rescale == first; }))
    info.rescale = first;
  return {std::move(info), std::move(frames)};
}

/// The frames at one position, in order of time.
struct Slice {
  double depth_mm = 0;
  Frames frames{};
};

std::vector<Slice> slicesOf(Frames frames) {
  const Vector normal = frames.front().normal;
  const double same_mm = samePlaceMm(frames.front());
  std::map<double, Frames> by_depth;
  for (Frame& frame : frames) {
    const double depth_mm = dot(frame.position.value_or(Vector{}), normal);
    const auto near = by_depth.lower_bound(depth_mm - same_mm);
    const bool repeats = near != by_depth.end() && near->first <= depth_mm + same_mm;
    (repeats ? near->second : by_depth[depth_mm]).push_back(std::move(frame));
  }
  std::vector<Slice> slices;
  slices.reserve(by_depth.size());
  for (auto& [depth_mm, repeats] : by_depth) slices.push_back({depth_mm, std::move(repeats)});
  return slices;
}

/// The distance between slices. Whatever would make the volume look other than it was is said by `warn`.
double spacingOf(const std::vector<Slice>& slices, const Warn& warn) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < slices.size(); ++i)
    steps.push_back(slices[i].depth_mm - slices[i - 1].depth_mm);
  std::vector<double> sorted = steps;
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  std::vector<std::string> gaps;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (std::abs(steps[i] - usual) > usual / 10)
      gaps.push_back(concat(formatNumber(steps[i], 4), " mm after slice ", i));
  }
  if (!gaps.empty()) {
    warn(concat("has a gap, or uneven spacing: slices are ", formatNumber(usual, 4), " mm apart, but ",
                listBriefly(gaps), ". Check whether files are missing"));
  }
  const double depth_mm = slices.back().depth_mm - slices.front().depth_mm;
  const Vector first = slices.front().frames.front().position.value_or(Vector{});
  const Vector last = slices.back().frames.front().position.value_or(Vector{});
  if (std::hypot(last[0] - first[0], last[1] - first[1], last[2] - first[2]) > 1.0002 * depth_mm + 1e-3) {
    warn("has slices that are shifted against each other, as by a tilted gantry. They are shown unshifted");
  }
  // Positions are decimal text, so further digits come from the arithmetic alone.
  const double spacing = gaps.empty() ? depth_mm / static_cast<double>(steps.size()) : usual;
  return parseNumber(formatNumber(spacing, 10)).value_or(spacing);
}

/// Takes as many whole volumes from `slices` as there are, and removes the slices that it has emptied.
FrameStack takeVolumes(std::vector<Slice>& slices, const Warn& warn) {
  const std::optional<double> spacing =
      slices.size() > 1 ? std::optional(spacingOf(slices, warn)) : std::nullopt;
  Index volumes = std::ssize(slices.front().frames);
  for (const Slice& slice : slices) volumes = std::min(volumes, std::ssize(slice.frames));
  Frames frames;
  for (Index t = 0; t < volumes; ++t) {
    for (Slice& slice : slices) frames.push_back(std::move(slice.frames[t]));
  }
  FrameStack stack = stackOf(std::move(frames), std::ssize(slices), warn);
  if (spacing) stack.info.calibration.spacing.z = spacing;
  for (Slice& slice : slices) slice.frames.erase(slice.frames.begin(), slice.frames.begin() + volumes);
  std::erase_if(slices, [](const Slice& slice) { return slice.frames.empty(); });
  return stack;
}

}  // namespace

std::vector<FrameStack> sortIntoStacks(std::vector<Frame> frames, const std::filesystem::path& path,
                                       Opening& opening) {
  std::ranges::stable_sort(frames, {}, [](const Frame& frame) {
    const Instance& file = *frame.instance;
    return std::tuple(file.series_number, frame.temporal_position, file.number, file.acquisition,
                      file.acquired_s);
  });
  std::vector<FrameStack> stacks;
  std::vector<Frames> groups = groupFrames(std::move(frames));
  warnOfMisfits(groups, path, opening);
  const auto warn = [&](const std::string& what) {
    opening.warn(aboutFile(path, "series ", stacks.size(), " ", what, "."));
  };
  for (Frames& group : groups) {
    if (!group.front().position) {
      const Index slices = group.front().instance->is_film ? 1 : std::ssize(group);
      stacks.push_back(stackOf(std::move(group), slices, warn));
      continue;
    }
    for (std::vector<Slice> slices = slicesOf(std::move(group)); !slices.empty();) {
      FrameStack stack = takeVolumes(slices, warn);
      if (!slices.empty()) {
        warn(
            "has more pictures at some positions than at others, and the next series holds the surplus. "
            "Check whether files are missing or are there twice");
      }
      stacks.push_back(std::move(stack));
    }
  }
  return stacks;
}

}  // namespace lamina::io::dicom
