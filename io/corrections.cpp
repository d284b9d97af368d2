#include "io/corrections.h"

#include <cmath>

#include "core/text.h"
#include "io/levels.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/permuted_source.h"
#include "io/plane_order.h"
#include "io/stored_source.h"
#include "io/units.h"
#include "io/utf8_path.h"

namespace lamina::io {
namespace {

struct NamedAxis {
  char letter = 'Z';
  /// 0 if it was not given.
  Index length = 0;
};

/// The letters of `text` in upper case, if it names rows and columns elsewhere than at its end: "ZYXC".
std::string parseWholeAxes(const std::string& text) {
  const std::string lower = lowerCase(trim(text));
  std::string names;
  for (const char letter : lower) {
    const std::size_t which = std::string_view("tczyx").find(letter);
    if (which == std::string_view::npos || std::ranges::count(lower, letter) > 1) return {};
    names += "TCZYX"[which];
  }
  const bool has_both = names.find('Y') != std::string::npos && names.find('X') != std::string::npos;
  return has_both && !names.ends_with("YX") ? names : std::string();
}

std::vector<NamedAxis> parseAxes(const std::string& text) {
  std::vector<NamedAxis> axes;
  std::string lower = lowerCase(trim(text));
  if (lower.ends_with("yx")) lower.resize(lower.size() - 2);
  for (std::size_t at = 0; at < lower.size();) {
    const std::size_t which = std::string_view("tcz").find(lower[at]);
    const std::size_t end = std::min(lower.find_first_not_of("0123456789", at + 1), lower.size());
    const Index length = parseInteger(lower.substr(at + 1, end - at - 1)).value_or(0);
    if (which == std::string_view::npos || lower.find(lower[at]) != at || (end > at + 1 && length < 1)) {
      throw UsageError(
          concat("'", text, "' is not a list of axes. Give T, C and Z at most once each, slowest ",
                 "first, with lengths where they are needed, as in T, TZ or T5Z. Or name every axis, ",
                 "without lengths, as in ZYXC."));
    }
    axes.push_back({"TCZ"[which], length});
    at = end;
  }
  return axes;
}

/// The same planes under other axes.
struct Renaming {
  Shape shape{};
  std::string order{};
  /// `shape` and `order` have all three axes; this is the file's order to go with them.
  std::string stored_order{};
};

/// An array of four unnamed dimensions is taken for CZYX, so there "TZ" means the channels too.
bool renamesChannels(const std::vector<NamedAxis>& axes, const Shape& stored, std::string_view stored_order) {
  return axes.size() == 2 && axes[0].length == 0 && axes[1].length == 0 && stored.t == 1 && stored.c > 1 &&
         stored.z > 1 && stored_order.find('C') < stored_order.find('Z');
}

/// Axes that are not named have length 1, but for channels, which are then kept.
std::optional<Renaming> fitAxes(std::vector<NamedAxis> axes, Shape stored, std::string stored_order) {
  const bool keeps_channels =
      std::ranges::count(axes, 'C', &NamedAxis::letter) == 0 && !renamesChannels(axes, stored, stored_order);
  std::vector<Index> lengths;
  for (const char axis : stored_order) {
    if (lengthOf(stored, axis) > 1 && !(axis == 'C' && keeps_channels))
      lengths.push_back(lengthOf(stored, axis));
  }
  // Without lengths, the axes rename those that the file has.
  const Index unknown = std::ranges::count(axes, 0, &NamedAxis::length);
  if (unknown > 1) {
    if (lengths.size() != axes.size()) return std::nullopt;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (axes[i].length == 0) axes[i].length = lengths[i];
    }
  }
  Index planes = stored.planes() / (keeps_channels ? stored.c : 1);
  for (const NamedAxis& axis : axes) {
    if (axis.length == 0) continue;
    if (planes % axis.length != 0) return std::nullopt;
    planes /= axis.length;
  }
  if (unknown != 1 && planes != 1) return std::nullopt;

  Renaming renaming{.shape = {1, keeps_channels ? stored.c : 1, 1, stored.y, stored.x}};
  for (const NamedAxis& axis : axes) {
    lengthOf(renaming.shape, axis.letter) = axis.length == 0 ? planes : axis.length;
    renaming.order += axis.letter;
  }
  if (renaming.shape.c > kMaxChannels) return std::nullopt;
  for (const char axis : {'T', 'Z', 'C'}) {
    if (renaming.order.find(axis) == std::string::npos) renaming.order += axis;
  }
  if (keeps_channels)
    std::stable_partition(stored_order.begin(), stored_order.end(), [](char axis) { return axis != 'C'; });
  renaming.stored_order = std::move(stored_order);
  return renaming;
}

class CorrectedSource final : public StoredSource {
 public:
  CorrectedSource(const std::string& name, std::shared_ptr<const Source> stored, StackInfo info,
                  const Renaming& renaming)
      : StoredSource(pathFromUtf8(name), std::move(info), renaming.order),
        stored_(std::move(stored)),
        stored_order_(renaming.stored_order) {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    const Index index = planeIndex(order(), info().shape, {slice.t, slice.c, slice.z.begin});
    const auto [t, c, z] = planePosition(stored_order_, stored_->info().shape, index);
    stored_->read({t, c, {z, z + 1}, slice.y, slice.x}, into);
  }

  std::shared_ptr<const Source> stored_;
  std::string stored_order_;
};

StackInfo correctedInfo(StackInfo info, const Shape& shape, const OpenOptions& options) {
  if (shape.c != info.shape.c) info.channels.clear();
  if (shape.z == 1 && info.shape.z > 1) info.calibration.spacing.z.reset();
  if (shape.t == 1 && info.shape.t > 1) info.calibration.frame_interval_s.reset();
  info.shape = shape;
  if (options.interval_s) info.calibration.frame_interval_s = options.interval_s;
  if (const std::optional<Size>& spacing = options.spacing) {
    info.calibration.spacing = {spacing->lengths.z, spacing->lengths.y, spacing->lengths.x};
    info.calibration.unit = spacing->unit;
  }
  return info;
}

/// The levels of `stored` under the new axes. Those that merge slices suit only the old ones.
std::vector<std::shared_ptr<const Source>> renamedLevels(const std::string& name, const Source& stored,
                                                         const Renaming& renaming) {
  const bool renames = renaming.shape != stored.info().shape || renaming.order != renaming.stored_order;
  std::vector<std::shared_ptr<const Source>> levels;
  for (const auto& [factor, source] : levelsOf(stored)) {
    if (!renames) {
      levels.push_back(source);
    } else if (factor.z == 1) {
      Shape shape = renaming.shape;
      shape.y = source->info().shape.y;
      shape.x = source->info().shape.x;
      levels.push_back(
          std::make_shared<CorrectedSource>(name, source, StackInfo{shape, source->info().type}, renaming));
    }
  }
  return levels;
}

}  // namespace

double parseInterval(std::string_view text) {
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const std::string_view unit = trim(text.substr(end));
  const double interval_s =
      inSeconds(parseNumber(trim(text.substr(0, end))), unit.empty() ? "s" : unit).value_or(0);
  if (interval_s > 0 && std::isfinite(interval_s)) return interval_s;
  throw UsageError(
      concat("'", text, "' is not a frame interval. Give a time above 0, as in 2.5s, 40ms or 5min."));
}

void applyCorrections(Dataset& dataset, const OpenOptions& options) {
  const std::string whole_axes = parseWholeAxes(options.axes);
  const std::vector<NamedAxis> axes = parseAxes(whole_axes.empty() ? options.axes : "");
  if (axes.empty() && whole_axes.empty() && !options.spacing && !options.interval_s) return;
  if (options.spacing) {
    const auto [z, y, x] = options.spacing->lengths;
    if (!(z >= 0 && y > 0 && x > 0)) {
      throw UsageError(concat("'", formatSize(*options.spacing),
                              "' is not a voxel size. Its lengths must be ",
                              "above 0, as in 2,0.5,0.5um; a z of 0 means unknown."));
    }
  }

  std::vector<std::string> misfits;
  for (Series& series : dataset.series) {
    const std::shared_ptr<const Source> permuted =
        whole_axes.empty()
            ? series.source
            : permute(pathFromUtf8(dataset.name), series.source, storedOrderOf(*series.source), whole_axes);
    if (permuted) series.source = permuted;
    const StackInfo info = series.source->info();
    const std::string order = storedOrderOf(*series.source);
    const std::optional<Renaming> fit = axes.empty() ? std::nullopt : fitAxes(axes, info.shape, order);
    if (!permuted || (!axes.empty() && !fit)) misfits.push_back(concat("(", describe(info.shape), ")"));
    const Renaming renaming = fit.value_or(Renaming{info.shape, order, order});
    const auto corrected = std::make_shared<CorrectedSource>(
        dataset.name, series.source, correctedInfo(info, renaming.shape, options), renaming);
    series.source = withLevels(pathFromUtf8(dataset.name), corrected,
                               renamedLevels(dataset.name, *series.source, renaming));
  }
  if (misfits.empty()) return;
  const std::string message =
      concat(dataset.name, ": the axes '", options.axes, "' do not fit ", listBriefly(misfits));
  if (misfits.size() == dataset.series.size()) {
    throw UsageError(message +
                     (whole_axes.empty()
                          ? ". Give lengths that divide the number of planes for all axes but one, as in T5Z."
                          : ". Give a letter for each of its axes."));
  }
  dataset.warnings.push_back(message + ". Those series keep the file's axes.");
}

}  // namespace lamina::io
