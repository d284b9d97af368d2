#include "io/arrays/nrrd.h"

#include <cmath>

#include "io/arrays/array_axes.h"
#include "io/arrays/array_notes.h"
#include "io/arrays/payload.h"
#include "io/colours.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/units.h"
#include "io/words.h"

namespace lamina::io {
namespace nrrd {
namespace {

struct Header {
  /// By names in lower case and without spaces, since "data file" may also be written "datafile".
  KeyValues fields{};
  KeyValues notes{};
  std::string text{};
  Payload payload{};
};

struct Axis {
  std::string kind{};
  std::string label{};
  std::string unit{};
  std::optional<double> step{};
  /// The header gives other axes a direction in space, but not this one.
  bool outside_space = false;
};

std::string squeezed(std::string_view text) {
  std::string word = lowerCase(text);
  std::erase(word, ' ');
  return word;
}

Header readHeader(const File& file) {
  Header header;
  LineReader lines(file);
  std::optional<std::string> line = lines.next();
  for (; line && !line->empty(); line = lines.next()) {
    const std::string_view text = *line;
    header.text += concat(text, "\n");
    const std::size_t colon = text.find(':');
    if (text.starts_with('#') || colon == std::string_view::npos) continue;
    if (text.substr(colon).starts_with(":=")) {
      header.notes.entries.emplace(text.substr(0, colon), unescapeNote(trim(text.substr(colon + 2))));
      continue;
    }
    const std::string name = squeezed(text.substr(0, colon));
    const std::string_view value = trim(text.substr(colon + 1));
    header.fields.entries.emplace(name, value);
    if (name == "datafile") header.payload.files = parseDataFiles(file, value, lines);
  }
  if (header.payload.files.count > 0) return header;
  if (!line) throw file.damaged("it is truncated within its header");
  header.payload.start = lines.offset();
  return header;
}

SampleType typeOf(const File& file, std::string_view field) {
  using enum SampleType;
  constexpr std::array<std::pair<SampleType, std::string_view>, 10> kNames = {{
      {Int8, "signedchar"},
      {UInt8, "uchar unsignedchar"},
      {Int16, "short shortint signedshort signedshortint"},
      {UInt16, "ushort unsignedshort unsignedshortint"},
      {Int32, "int signedint"},
      {UInt32, "uint unsignedint"},
      {Int64, "longlong longlongint signedlonglong signedlonglongint"},
      {UInt64, "ulonglong unsignedlonglong unsignedlonglongint"},
      {Float32, "float"},
      {Float64, "double"},
  }};
  std::string name = squeezed(field);
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  for (const auto& [type, names] : kNames) {
    if (name == nameOf(type) || isAmong(name, names)) return type;
  }
  throw file.error("has the NRRD type '", field,
                   "', which is not a plain number. Save it as integers or floats.");
}

Encoding encodingOf(const File& file, std::string_view field) {
  const std::string name = lowerCase(field);
  if (name == "raw") return Encoding::Raw;
  if (name == "gz" || name == "gzip") return Encoding::Deflate;
  if (name == "bz2" || name == "bzip2") return Encoding::Bzip2;
  if (name == "txt" || name == "text" || name == "ascii") return Encoding::Text;
  if (name == "hex") return Encoding::Hex;
  throw file.error("has the NRRD encoding '", field, "', which is not known. Save it as raw or gzip.");
}

std::endian byteOrderOf(const File& file, std::string_view field, Opening& opening) {
  const std::string name = lowerCase(field);
  if (name == "big") return std::endian::big;
  if (name.empty()) {
    opening.warn(aboutFile(file.path(), "its header has no 'endian', so it is read as little-endian."));
  } else if (name != "little") {
    throw file.damaged("its endian is '", field, "', which is neither little nor big");
  }
  return std::endian::little;
}

/// The values of a per-axis field: words, texts in quotes and vectors in brackets, without those marks.
std::vector<std::string> itemsOf(std::string_view text) {
  constexpr std::size_t kMostItems = 64;
  std::vector<std::string> items;
  for (text = trim(text); !text.empty() && items.size() < kMostItems; text = trim(text)) {
    const std::string_view ends = text[0] == '"' ? "\"" : text[0] == '(' ? ")" : " \t";
    if (ends.size() == 1) text.remove_prefix(1);
    items.emplace_back(text.substr(0, text.find_first_of(ends)));
    text.remove_prefix(std::min(items.back().size() + 1, text.size()));
  }
  return items;
}

/// Takes the size of a step from a vector in space, whose components have `units`.
void takeDirection(Axis& axis, std::string_view vector, const std::vector<std::string>& units) {
  double length = 0;
  double largest = 0;
  const std::vector<std::string_view> components = wordsOf(vector, ", ");
  for (std::size_t i = 0; i < components.size(); ++i) {
    const double component = std::abs(parseNumber(components[i]).value_or(0));
    length = std::hypot(length, component);
    if (component <= largest) continue;
    largest = component;
    if (i < units.size()) axis.unit = units[i];
  }
  axis.outside_space = length == 0;
  if (length > 0) axis.step = length;
}

/// Fastest first, as in the header.
std::vector<Axis> axesOf(const KeyValues& fields, std::size_t rank) {
  const auto item = [&](std::string_view field, std::size_t i) {
    const std::vector<std::string> items = itemsOf(fields.text(field));
    return i < items.size() ? items[i] : std::string();
  };
  std::vector<Axis> axes;
  for (std::size_t i = 0; i < rank; ++i) {
    Axis axis{lowerCase(item("kinds", i)), item("labels", i), item("units", i),
              parseNumber(item("spacings", i))};
    if (fields.has("spacedirections")) {
      takeDirection(axis, item("spacedirections", i), itemsOf(fields.text("spaceunits")));
    }
    axes.push_back(std::move(axis));
  }
  return axes;
}

char letterOf(const Axis& axis) {
  const char labelled = axisLetter(axis.label);
  if (axis.kind == "time" || labelled == 'T') return 'T';
  const bool unknown = axis.kind.empty() || axis.kind == "???" || axis.kind == "none";
  if (labelled == 'C' || (unknown ? axis.outside_space : axis.kind != "domain" && axis.kind != "space")) {
    return axis.kind == "scalar" || axis.kind == "stub" ? '?' : 'C';
  }
  return '?';
}

StackInfo infoOf(const File& file, Header& header) {
  const KeyValues& fields = header.fields;
  std::vector<Index> lengths = lengthsOf(wordsOf(fields.text("sizes")));
  if (lengths.size() > 16 || fields.integer("dimension") != std::ssize(lengths) || lengths.empty()) {
    throw file.damaged("its header has no sizes, or not one for each dimension");
  }
  StackInfo info{.type = typeOf(file, fields.text("type"))};
  std::vector<Axis> axes = axesOf(fields, lengths.size());
  // The first two versions of the format had no kinds, and no other way to mark a colour picture.
  if (file.head()[7] <= '2' && !fields.has("kinds") && lengths.size() >= 3 && lengths[0] == 3 &&
      !axes[0].step && info.type == SampleType::UInt8) {
    axes[0].kind = "rgb-color";
  }
  std::ranges::reverse(lengths);
  std::ranges::reverse(axes);
  std::string letters;
  for (const Axis& axis : axes) letters += letterOf(axis);
  const ArrayAxes named(file.path(), lengths, letters, "XYZTC");
  info.shape = named.shapeOf(lengths);
  checkLimits(file.path(), info.shape, info.type);
  header.payload.layout.axes = named.order();

  for (std::size_t i = axes.size(); i-- > 0;) {
    const auto& [kind, label, unit, step, outside_space] = axes[i];
    if (step) calibrateAxis(info.calibration, named.letters()[i], std::abs(*step), unit);
    if (named.letters()[i] == 'C' && (kind.starts_with("rgb") || kind == "3-color")) {
      info.channels = rgbChannels(info.shape.c);
    }
  }
  return info;
}

}  // namespace
}  // namespace nrrd

std::optional<Dataset> openNrrd(const std::shared_ptr<const File>& file, Opening& opening) {
  if (!file->head().starts_with("NRRD00")) return std::nullopt;
  nrrd::Header header = nrrd::readHeader(*file);
  StackInfo info = nrrd::infoOf(*file, header);
  Dataset dataset{.format = "NRRD", .metadata = header.text};
  applyArrayNotes(header.notes, info, dataset.recipe);

  const KeyValues& fields = header.fields;
  Payload& payload = header.payload;
  payload.encoding = nrrd::encodingOf(*file, fields.text("encoding"));
  payload.skipped_lines = skipField(*file, fields, "lineskip");
  payload.layout.offset = skipField(*file, fields, "byteskip");
  if (payload.encoding != Encoding::Text && sampleBytes(info.type) > 1) {
    payload.layout.byte_order = nrrd::byteOrderOf(*file, fields.text("endian"), opening);
  }
  checkSpacingField(*file, fields.text("spacings"), opening);
  dataset.series = {{.source = openPayload(file, info, std::move(payload), opening)}};
  return dataset;
}

}  // namespace lamina::io
