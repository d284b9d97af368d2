// TIFF that says nothing of its axes, which is also what electron microscopes write.
#include <map>

#include "io/encoding.h"
#include "io/tiff/kinds.h"
#include "io/tiff/scale.h"
#include "io/units.h"

namespace lamina::io::tiff {
namespace {

/// What a maker's own tags add.
struct Instrument {
  std::string_view format = "TIFF";
  Calibration calibration{};
  std::string metadata{};
};

Instrument readFei(std::string settings) {
  const KeyValues values = KeyValues::parse(settings);
  return {"FEI TIFF",
          calibrationOf({{}, {values.number("PixelHeight"), "m"}, {values.number("PixelWidth"), "m"}}),
          std::move(settings)};
}

/// The fourth line has the pixel size that the picture would have if it were 1024 wide.
Instrument readZeissSem(std::string settings, Index width) {
  const std::vector<std::string_view> lines = split(std::string_view(settings).substr(0, 256), '\n');
  std::optional<double> size = lines.size() > 3 ? parseNumber(trim(lines[3])) : std::nullopt;
  if (size) *size *= 1024 / static_cast<double>(width);
  return {"Zeiss SEM TIFF", calibrationOf({{}, {size, "m"}, {size, "m"}}), std::move(settings)};
}

Instrument readGatan(const Directory& tags) {
  const Zyx<std::string> units{tags.text(Tag::GatanZUnit), tags.text(Tag::GatanYUnit),
                               tags.text(Tag::GatanXUnit)};
  const Zyx<std::string> names{asUtf8(units.z), asUtf8(units.y), asUtf8(units.x)};
  return {"Gatan TIFF", calibrationOf({{tags.number(Tag::GatanZScale), names.z},
                                       {tags.number(Tag::GatanYScale), names.y},
                                       {tags.number(Tag::GatanXScale), names.x}})};
}

Instrument readInstrument(const Directory& tags, Index width) {
  if (tags.has(Tag::FeiHelios)) return readFei(tags.text(Tag::FeiHelios));
  if (tags.has(Tag::ZeissSem)) return readZeissSem(tags.text(Tag::ZeissSem), width);
  if (tags.has(Tag::GatanXScale) && tags.has(Tag::GatanXUnit)) return readGatan(tags);
  if (tags.has(Tag::FeiSfeg)) return readFei(tags.text(Tag::FeiSfeg));
  return {.calibration = readResolution(tags)};
}

/// In the order of their first pages.
std::vector<std::vector<PageRecord>> groupByFormat(const Contents& contents) {
  std::vector<PageRecord> pages = contents.mainPages();
  // How many pages there should be is not known, so a cut one is not counted as one of so many.
  while (contents.brokenOff() && !pages.empty() && !pages.back().whole) pages.pop_back();
  std::map<std::tuple<Index, Index, Index, SampleType>, std::size_t> places;
  std::vector<std::vector<PageRecord>> groups;
  for (const PageRecord& page : pages) {
    const auto [height, width, samples, type] = page.format;
    if (samples == 0) continue;
    const auto [place, fresh] = places.try_emplace({height, width, samples, type}, groups.size());
    if (fresh) groups.emplace_back();
    groups[place->second].push_back(page);
  }
  // Olympus puts a preview before the picture.
  if (groups.size() > 1 && !contents.first().has(Tag::OlympusSis) &&
      contents.directory(groups[1][0]).has(Tag::OlympusSis)) {
    std::swap(groups[0], groups[1]);
  }
  return groups;
}

}  // namespace

Dataset readPlain(const Contents& contents, Opening& opening) {
  const std::vector<std::vector<PageRecord>> groups = groupByFormat(contents);
  Dataset dataset;
  for (const std::vector<PageRecord>& group : groups) {
    PageStack stack{.info = contents.infoOf(group[0]),
                    .axes = {{'Z', std::ssize(group)}},
                    .pages = contents.refer(group)};
    Instrument instrument = readInstrument(contents.directory(group[0]), group[0].format.width);
    stack.info.calibration = instrument.calibration;
    if (groups.size() > 1)
      stack.name = concat(group[0].format.width, " x ", group[0].format.height, " ", nameOf(stack.info.type));
    if (dataset.format.empty()) {
      dataset.format = instrument.format;
      dataset.metadata = std::move(instrument.metadata);
    }
    addSeries(dataset, contents.file().path(), std::move(stack), opening);
  }
  if (groups.size() > 1) {
    opening.warn(aboutFile(contents.file().path(), "its pages differ in size or type, so they are ",
                           groups.size(), " series."));
  }
  return dataset;
}

}  // namespace lamina::io::tiff
