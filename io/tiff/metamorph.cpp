// MetaMorph's two formats: STK, with one directory for all planes, and MetaSeries, with XML on each page.
#include <cmath>

#include "io/encoding.h"
#include "io/tiff/kinds.h"
#include "io/tiff/xml.h"
#include "io/units.h"

namespace lamina::io::tiff {
namespace {

/// The settings are pairs of such a number and a value or its offset.
enum class StkSetting : std::uint8_t { Calibrated = 3, PixelWidth = 4, PixelHeight = 5, Unit = 6, Name = 7 };

class StkTags {
 public:
  explicit StkTags(const Directory& tags) : file_(tags.file()) {
    if (const Directory::Entry* planes = tags.find(Tag::MetaMorphPlanes)) planes_offset_ = planes->offset;
    const Directory::Entry* entry = tags.find(Tag::MetaMorphSettings);
    if (entry == nullptr || entry->type != FieldType::Long) return;
    for (Index i = 0; i < std::min<Index>(entry->count, 1024); ++i) {
      settings_.emplace(word(entry->offset + 8 * i), word(entry->offset + 8 * i + 4));
    }
  }

  Index value(StkSetting setting) const {
    const auto found = settings_.find(static_cast<Index>(setting));
    return found == settings_.end() ? 0 : found->second;
  }
  std::optional<double> number(StkSetting setting) const { return fraction(value(setting)); }
  std::string text(StkSetting setting) const {
    const Index at = value(setting);
    if (word(at) > 1024 || !file_.holds(at + 4, word(at))) return {};
    const std::string stored = file_.readBlock(at + 4, word(at));
    return asUtf8(stored.substr(0, stored.find('\0')));
  }

  // Each plane has its distance in z, then the day and the millisecond at which it was made and changed.
  std::optional<double> distance() const {
    const auto numerator = static_cast<std::int32_t>(word(planes_offset_));
    const Index denominator = word(planes_offset_ + 4);
    if (numerator == 0 || denominator == 0) return std::nullopt;
    return std::abs(numerator / static_cast<double>(denominator));
  }
  double secondsUntil(Index plane) const {
    const auto since = [&](Index field) {
      return word(planes_offset_ + 24 * plane + field) - word(planes_offset_ + field);
    };
    return static_cast<double>(since(8) * 86'400'000 + since(12)) / 1000;
  }

 private:
  /// 0 outside the file, and in its header.
  Index word(Index at) const {
    return at >= 8 && file_.holds(at, 4) ? file_.readNumber<std::uint32_t>(at, std::endian::little) : 0;
  }
  std::optional<double> fraction(Index at) const {
    if (word(at + 4) == 0) return std::nullopt;
    return static_cast<double>(word(at)) / static_cast<double>(word(at + 4));
  }

  const File& file_;
  Index planes_offset_ = 0;
  std::map<Index, Index> settings_;
};

KeyValues planeProperties(const std::string& xml) {
  pugi::xml_document document;
  document.load_string(asUtf8(xml).c_str());
  KeyValues properties;
  for (const pugi::xml_node property :
       childrenOf(childOf(childOf(document.root(), "MetaData"), "PlaneInfo"), "prop")) {
    properties.entries.emplace(property.attribute("id").value(), property.attribute("value").value());
  }
  return properties;
}

}  // namespace

std::optional<Dataset> readStk(const Contents& contents, Opening& opening) {
  const Directory& tags = contents.first();
  if (!tags.has(Tag::MetaMorphPlanes) && !tags.has(Tag::MetaMorphSettings)) return std::nullopt;
  if (contents.description().starts_with("<MetaData>")) return std::nullopt;
  const StkTags stk(tags);
  const std::vector<PageRecord> pages = contents.mainPages();
  const Index count = std::max(tags.count(Tag::MetaMorphPlanes), std::ssize(pages));
  PageStack stack{
      .info = contents.infoOf(pages[0]),
      .pages = count > std::ssize(pages) ? contents.following(pages[0], count) : contents.refer(pages)};
  if (stack.pages.empty()) {
    throw contents.file().error(
        "is a compressed STK stack, which Lamina does not read. Save it from MetaMorph without compression.");
  }

  Calibration& calibration = stack.info.calibration;
  const std::optional<double> depth = count > 1 ? stk.distance() : std::nullopt;
  if (stk.value(StkSetting::Calibrated) != 0) {
    const std::string unit = stk.text(StkSetting::Unit);
    calibration = calibrationOf({{depth, unit},
                                 {stk.number(StkSetting::PixelHeight), unit},
                                 {stk.number(StkSetting::PixelWidth), unit}});
  }
  const bool timed = count > 1 && !depth && tags.has(Tag::MetaMorphPlanes) && stk.secondsUntil(1) > 0;
  if (timed) calibration.frame_interval_s = stk.secondsUntil(count - 1) / static_cast<double>(count - 1);
  stack.axes = {{timed ? 'T' : 'Z', count}};
  if (stack.info.channels.empty()) stack.info.channels = {{.name = stk.text(StkSetting::Name)}};

  Dataset dataset{.format = "MetaMorph STK"};
  addSeries(dataset, contents.file().path(), std::move(stack), opening);
  return dataset;
}

std::optional<Dataset> readMetaSeries(const Contents& contents, Opening& opening) {
  if (!contents.description().starts_with("<MetaData>")) return std::nullopt;
  const std::vector<PageRecord> pages = contents.mainPages();
  const KeyValues first = planeProperties(contents.description());
  PageStack stack{
      .info = contents.infoOf(pages[0]), .axes = {{'Z', std::ssize(pages)}}, .pages = contents.refer(pages)};

  std::optional<double> depth;
  if (pages.size() > 1) {
    const std::optional<double> from = first.number("z-position");
    const std::optional<double> to =
        planeProperties(contents.directory(pages.back()).text(Tag::Description)).number("z-position");
    if (from && to) depth = std::abs(*to - *from) / static_cast<double>(pages.size() - 1);
  }
  if (first.text("spatial-calibration-state") == "on") {
    const std::string_view unit = first.text("spatial-calibration-units");
    stack.info.calibration = calibrationOf({{depth, "um"},
                                            {first.number("spatial-calibration-y"), unit},
                                            {first.number("spatial-calibration-x"), unit}});
  }
  if (stack.info.channels.empty())
    stack.info.channels = {{.name = std::string(first.text("_IllumSetting_"))}};

  Dataset dataset{.format = "MetaSeries TIFF"};
  addSeries(dataset, contents.file().path(), std::move(stack), opening);
  return dataset;
}

}  // namespace lamina::io::tiff
