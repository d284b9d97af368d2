// What tifffile writes: the first page of each array gives its shape, and may name its axes.
#include "io/limits.h"
#include "io/tiff/json_fields.h"
#include "io/tiff/kinds.h"
#include "io/tiff/reshaped_source.h"
#include "io/tiff/scale.h"
#include "io/units.h"

namespace lamina::io::tiff {
namespace {

constexpr char kUnnamed = 'Q';

struct ShapedArray {
  JsonFields fields;
  /// Without those of length 1.
  std::vector<Axis> axes{};
  /// Whether the file says which are Y and X.
  bool named = false;
  Index page_count = 0;
  std::span<const PageRecord> pages{};
};

/// Early versions wrote "shape=(2,3,4)".
std::string asJson(const std::string& description) {
  if (!description.starts_with("shape=(")) return description;
  return concat("{\"shape\":[", description.substr(7, description.find(')') - 7), "]}");
}

/// The array that begins with the first of `pages`.
std::optional<ShapedArray> readArray(const Contents& contents, std::span<const PageRecord> pages) {
  const PageFormat& format = pages[0].format;
  // A description of the user's own comes before tifffile's.
  const std::string description = asJson(contents.directory(pages[0]).lastText(Tag::Description));
  if (format.samples == 0 || !description.starts_with('{')) return std::nullopt;
  ShapedArray array{JsonFields(description)};
  const std::vector<std::string> shape = array.fields.list("shape");
  std::string letters = array.fields.text("axes");
  for (char& letter : letters)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  if (letters.size() != shape.size()) letters.assign(shape.size(), kUnnamed);
  array.named = std::ranges::count(letters, 'Y') == 1 && std::ranges::count(letters, 'X') == 1;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const Index length = parseInteger(shape[i]).value_or(0);
    if (length != 1) array.axes.push_back({letters[i], length});
  }
  const Index values = pageCount(array.axes);
  const Index page_values = format.height * format.width * format.samples;
  if (shape.empty() || values < 1 || values == kTooLarge || values % page_values != 0) return std::nullopt;
  array.page_count = values / page_values;
  const bool one_directory = array.fields.text("truncated") == "true";
  array.pages = pages.first(one_directory ? 1 : std::min(array.page_count, std::ssize(pages)));
  return array;
}

bool isOnePage(const std::optional<ShapedArray>& array) {
  return array && array->page_count == 1;
}

/// Axes that are not of `known`, or come twice, take what is free of Z, T and C. Any more are positions.
void nameAxes(std::vector<Axis>& axes, std::string_view known, bool has_samples) {
  const bool has_channels = std::ranges::count(axes, 'C', &Axis::letter) > 0;
  std::string taken;
  Index unnamed = 0;
  for (Axis& axis : axes) {
    if (axis.letter == 'S' && !has_channels) axis.letter = 'C';
    if (known.find(axis.letter) == std::string_view::npos || taken.find(axis.letter) != std::string::npos) {
      axis.letter = kUnnamed;
      ++unnamed;
    }
    taken += axis.letter;
  }
  std::string free = has_samples ? "ZT" : "ZTC";
  std::erase_if(free, [&](char letter) { return taken.find(letter) != std::string::npos; });
  free.resize(unnamed, 'P');
  std::ranges::sort(free, {}, [](char letter) { return std::string_view("PTCZ").find(letter); });
  std::size_t next = 0;
  for (Axis& axis : axes) {
    if (axis.letter == kUnnamed) axis.letter = free[next++];
  }
}

/// The leading axes, along which the pages lie. Nothing if the other axes are not those of a page.
std::optional<std::vector<Axis>> axesOfPages(const ShapedArray& array, const Layout& layout) {
  std::vector<Axis> leading;
  auto rest = array.axes.begin();
  while (pageCount(leading) < array.page_count) leading.push_back(*rest++);
  if (pageCount(leading) != array.page_count) return std::nullopt;
  if (!array.named) return leading;

  std::vector<Axis> own = {{'Y', layout.height}, {'X', layout.width}};
  own.insert(layout.planar ? own.begin() : own.end(), {'S', layout.samples});
  std::erase_if(own, [](const Axis& axis) { return axis.length == 1; });
  const auto same = [](const Axis& stored, const Axis& stated) {
    const bool samples =
        stored.letter == 'S' && std::string_view("TZYX").find(stated.letter) == std::string_view::npos;
    return stored.length == stated.length && (samples || stored.letter == stated.letter);
  };
  if (!std::equal(own.begin(), own.end(), rest, array.axes.end(), same)) return std::nullopt;
  return leading;
}

/// Users pass ImageJ's keys here too.
Calibration shapedCalibration(const JsonFields& fields, const Directory& tags) {
  const std::string unit = fields.text("unit");
  const std::optional<double> z = fields.number("spacing");
  Calibration calibration = readResolution(tags);
  if (!parseUnit(unit) && calibration.unit && calibration.unit != Unit::Inch) {
    // Centimetres are only what TIFF demands, so nothing says what the spacing is in.
    if (z > 0.0 && calibration.unit != Unit::Centimetre) calibration.spacing.z = z;
  } else if (parseUnit(unit) || z) {
    const bool own_unit = parseUnit(unit) && calibration.unit && calibration.unit != Unit::Inch;
    const std::string_view across =
        own_unit ? nameOf(calibration.unit.value_or(Unit::Inch)) : std::string_view(unit);
    calibration = calibrationOf({{z, unit},
                                 {tags.reciprocal(Tag::YResolution), across},
                                 {tags.reciprocal(Tag::XResolution), across}});
  }
  const std::string time_unit = fields.text("tunit");
  calibration.frame_interval_s = inSeconds(fields.number("finterval"), time_unit.empty() ? "s" : time_unit);
  return calibration;
}

void addArray(Dataset& dataset, const Contents& contents, const ShapedArray& array, Opening& opening) {
  const Directory tags = contents.directory(array.pages[0]);
  const Layout layout = readLayout(tags, false);
  PageStack stack{.name = array.fields.text("name"),
                  .info = contents.infoOf(array.pages[0]),
                  .pages = contents.refer(array.pages)};
  stack.info.calibration = shapedCalibration(array.fields, tags);
  // tifffile writes the pixels without gaps, and the other directories after them or not at all.
  if (array.pages.size() == 1 && array.page_count > 1) {
    std::vector<PageRef> run = contents.following(array.pages[0], array.page_count);
    if (!run.empty()) stack.pages = std::move(run);
  }

  const std::optional<std::vector<Axis>> leading = axesOfPages(array, layout);
  stack.axes = leading.value_or(std::vector<Axis>{{'Z', array.page_count}});
  nameAxes(stack.axes, "TCZ", layout.samples > 1);
  const std::size_t before = dataset.series.size();
  addSeries(dataset, contents.file().path(), std::move(stack), opening);
  if (leading || !array.named || dataset.series.size() == before) return;

  std::vector<Axis> axes = array.axes;
  nameAxes(axes, "TCZYX", false);
  std::shared_ptr<const Source>& source = dataset.series.back().source;
  if (source->info().shape.z == array.page_count && std::ranges::count(axes, 'P', &Axis::letter) == 0) {
    source = reshape(contents.file().path(), source, layout.planar, axes);
  } else {
    opening.warn(aboutFile(contents.file().path(), "its axes ", array.fields.text("axes"),
                           " cannot be followed, so its pages are opened as slices."));
  }
}

}  // namespace

std::optional<Dataset> readShaped(const Contents& contents, Opening& opening) {
  const std::vector<PageRecord> pages = contents.mainPages();
  std::vector<ShapedArray> arrays;
  for (std::span<const PageRecord> rest = pages; !rest.empty();
       rest = rest.subspan(arrays.back().pages.size())) {
    std::optional<ShapedArray> array = readArray(contents, rest);
    if (!array) return std::nullopt;
    // Pages that were written one at a time are slices, not so many series.
    if (arrays.size() == 1 && isOnePage(array) && arrays[0].page_count == 1 &&
        isOnePage(readArray(contents, rest.last(1)))) {
      return std::nullopt;
    }
    arrays.push_back(std::move(*array));
  }
  Dataset dataset{.format = "TIFF"};
  for (const ShapedArray& array : arrays) addArray(dataset, contents, array, opening);
  return dataset;
}

}  // namespace lamina::io::tiff
