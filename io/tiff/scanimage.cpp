// ScanImage writes a page for each saved channel of each frame, and its settings as MATLAB assignments.
#include <cmath>

#include "io/limits.h"
#include "io/tiff/kinds.h"
#include "io/units.h"

namespace lamina::io::tiff {
namespace {

/// Since 2016 the settings follow the header and are in the Software tag. Before, they were the description.
std::string scanImageText(const Contents& contents) {
  constexpr std::uint32_t kMark = 0x07030301;
  const File& file = contents.file();
  if (file.holds(0, 32) && file.readNumber<std::uint32_t>(16, std::endian::little) == kMark) {
    const std::string text = file.readBlock(32, file.readNumber<std::uint32_t>(24, std::endian::little));
    return text.substr(0, text.find('\0'));
  }
  std::string software = contents.first().text(Tag::Software);
  if (software.starts_with("SI.")) return software;
  const std::string& description = contents.description();
  return description.find("scanimage.SI") != std::string::npos || description.starts_with("state.")
             ? description
             : "";
}

/// Versions keep the same settings under different paths, so they are found by their last names.
class ScanSettings {
 public:
  explicit ScanSettings(std::string_view text) : values_(KeyValues::parse(text)) {}

  /// The numbers of the first of `names` that has any, such as 1 and 2 of "[1;2]".
  std::vector<double> numbers(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      std::string text = find(name);
      std::ranges::replace_if(
          text, [](char letter) { return std::string_view("[];,").find(letter) != std::string_view::npos; },
          ' ');
      std::vector<double> found;
      for (const std::string_view word : split(text, ' ')) {
        if (const std::optional<double> number = word == "true" ? 1.0 : parseNumber(word))
          found.push_back(*number);
      }
      if (!found.empty()) return found;
    }
    return {};
  }

  /// 0 if there is none.
  double number(std::initializer_list<std::string_view> names) const {
    const std::vector<double> found = numbers(names);
    return found.empty() ? 0 : found[0];
  }

  Index count(std::initializer_list<std::string_view> names) const {
    return static_cast<Index>(std::clamp(number(names), 0.0, static_cast<double>(kMaxPlanes)));
  }

 private:
  std::string find(std::string_view name) const {
    const std::string ending = concat(".", name);
    for (const auto& [key, value] : values_.entries) {
      if (key.ends_with(ending)) return value;
    }
    return {};
  }

  KeyValues values_;
};

/// A recording may be stopped at any frame or spread over files, so the lengths come from the pages.
std::vector<Axis> scanAxes(const ScanSettings& settings, Index pages) {
  const Index channels = std::max({std::ssize(settings.numbers({"channelSave", "channelsSave"})),
                                   settings.count({"numberOfChannelsSave"}), Index{1}});
  const Index frames = divideUp(pages, channels);
  const Index slices = settings.count({"actualNumSlices", "numSlices", "stackNumSlices", "numberOfZSlices"});
  if (settings.count({"hFastZ.enable", "fastZEnable"}) != 0) {
    const Index per_volume = settings.count({"numFramesPerVolumeWithFlyback", "numFramesPerVolume"});
    const Index depth = std::max({per_volume, slices, Index{1}});
    if (frames % depth == 0) return {{'T', frames / depth}, {'Z', depth}, {'C', channels}};
  } else if (slices != 1) {
    const Index averaged = std::max<Index>(settings.count({"logAverageFactor"}), 1);
    const Index per_slice = settings.count({"framesPerSlice", "acqNumFrames", "numberOfFrames"}) / averaged;
    if (per_slice > 0 && frames % per_slice == 0)
      return {{'Z', frames / per_slice}, {'T', per_slice}, {'C', channels}};
  }
  return {{'T', frames}, {'C', channels}};
}

Calibration scanCalibration(const ScanSettings& settings, const Shape& page, const std::vector<Axis>& axes) {
  const auto z = std::ranges::find(axes, 'Z', &Axis::letter);
  const Index slices = z == axes.end() ? 1 : z->length;
  Zyx<Length> lengths;
  if (slices > 1)
    lengths.z = {std::abs(settings.number({"actualStackZStepSize", "stackZStepSize", "zStepSize"})), "um"};
  // The x and y of the corners of the field, going round from the top left.
  if (const std::vector<double> corners = settings.numbers({"imagingFovUm"}); corners.size() == 8) {
    lengths.x = {std::hypot(corners[2] - corners[0], corners[3] - corners[1]) / static_cast<double>(page.x),
                 "um"};
    lengths.y = {std::hypot(corners[4] - corners[2], corners[5] - corners[3]) / static_cast<double>(page.y),
                 "um"};
  }
  Calibration calibration = calibrationOf(lengths);
  const Index frames_apart = axes[0].letter == 'T' ? slices : 1;
  const Index averaged = std::max<Index>(settings.count({"logAverageFactor"}), 1);
  calibration.frame_interval_s =
      settings.number({"scanFramePeriod"}) * static_cast<double>(frames_apart * averaged);
  return calibration;
}

}  // namespace

std::optional<Dataset> readScanImage(const Contents& contents, Opening& opening) {
  Dataset dataset{.format = "ScanImage TIFF", .metadata = scanImageText(contents)};
  if (dataset.metadata.empty()) return std::nullopt;
  const ScanSettings settings(dataset.metadata);
  const std::vector<PageRecord> pages = contents.mainPages();
  PageStack stack{.info = contents.infoOf(pages[0]),
                  .axes = scanAxes(settings, std::ssize(pages)),
                  .pages = contents.refer(pages)};
  stack.info.calibration = scanCalibration(settings, stack.info.shape, stack.axes);
  addSeries(dataset, contents.file().path(), std::move(stack), opening);
  return dataset;
}

}  // namespace lamina::io::tiff
