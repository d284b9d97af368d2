#include "io/arrays/metaimage.h"

#include <cmath>

#include "io/arrays/payload.h"
#include "io/colours.h"
#include "io/key_values.h"
#include "io/opening.h"
#include "io/units.h"
#include "io/words.h"

namespace lamina::io {
namespace metaimage {
namespace {

/// The format has no signature, but it is text from its first byte and always has this key.
bool recognise(std::string_view head) {
  const auto is_binary = [](unsigned char code) { return code < '\t'; };
  const std::string_view text = head.substr(0, std::ranges::find_if(head, is_binary) - head.begin());
  return KeyValues::parse(text).integer("NDims").has_value();
}

bool isTrue(std::string_view value) {
  return value.find_first_of("Tt1") == 0;
}

SampleType typeOf(const File& file, std::string_view field) {
  using enum SampleType;
  constexpr std::array<std::pair<std::string_view, SampleType>, 12> kNames = {{
      {"MET_CHAR", Int8},
      {"MET_UCHAR", UInt8},
      {"MET_SHORT", Int16},
      {"MET_USHORT", UInt16},
      {"MET_INT", Int32},
      {"MET_UINT", UInt32},
      {"MET_LONG", Int32},
      {"MET_ULONG", UInt32},
      {"MET_LONG_LONG", Int64},
      {"MET_ULONG_LONG", UInt64},
      {"MET_FLOAT", Float32},
      {"MET_DOUBLE", Float64},
  }};
  for (const auto& [name, type] : kNames) {
    if (field == name || field == concat(name, "_ARRAY")) return type;
  }
  throw file.error("has the element type '", field,
                   "', which is not a plain number. Save it as integers or floats.");
}

std::string_view spacingField(const KeyValues& fields) {
  return fields.text(fields.has("ElementSpacing") ? "ElementSpacing" : "ElementSize");
}

StackInfo infoOf(const File& file, const KeyValues& fields) {
  std::vector<Index> lengths = lengthsOf(wordsOf(fields.text("DimSize")));
  const Index rank = fields.integer("NDims").value_or(0);
  if (rank < 1 || std::ssize(lengths) < rank) throw file.damaged("its header has no size for each dimension");
  const Index samples = fields.integer("ElementNumberOfChannels").value_or(1);
  if (rank > (samples == 1 ? 5 : 4)) throw file.error("has more dimensions than a stack. Save a part of it.");
  lengths.resize(rank);
  lengths.resize(5, 1);
  StackInfo info{
      .shape = {lengths[3], samples == 1 ? lengths[4] : samples, lengths[2], lengths[1], lengths[0]},
      .type = typeOf(file, fields.text("ElementType"))};
  if (samples == 3 && info.type == SampleType::UInt8) info.channels = rgbChannels(samples);

  const std::vector<std::string_view> steps = wordsOf(spacingField(fields));
  for (Index i = 0; i < std::min<Index>({rank, std::ssize(steps), 3}); ++i) {
    calibrateAxis(info.calibration, "XYZ"[i], std::abs(parseNumber(steps[i]).value_or(0)),
                  fields.text("DistanceUnits"));
  }
  if (const double slope = fields.number("ElementToIntensityFunctionSlope").value_or(1); slope != 0) {
    info.rescale = {slope, fields.number("ElementToIntensityFunctionOffset").value_or(0)};
  }
  return info;
}

/// `lines` is at the end of the header.
Payload payloadOf(const File& file, const KeyValues& fields, LineReader& lines) {
  Payload payload{.stored_bytes = fields.integer("CompressedDataSize")};
  const std::string_view name = fields.text("ElementDataFile");
  if (lowerCase(name) == "local") {
    payload.start = lines.offset();
  } else {
    payload.files = parseDataFiles(file, name, lines);
  }
  const Index header_bytes = skipField(file, fields, "HeaderSize");
  if (header_bytes > 0) payload.start = header_bytes;
  if (header_bytes == -1) payload.layout.offset = -1;

  if (isTrue(fields.text("CompressedData"))) {
    payload.encoding = Encoding::Deflate;
  } else if (fields.has("BinaryData") && !isTrue(fields.text("BinaryData"))) {
    payload.encoding = Encoding::Text;
  }
  payload.layout.axes = fields.integer("ElementNumberOfChannels").value_or(1) == 1 ? "CTZYX" : "TZYXC";
  if (isTrue(fields.text("BinaryDataByteOrderMSB")) || isTrue(fields.text("ElementByteOrderMSB"))) {
    payload.layout.byte_order = std::endian::big;
  }
  return payload;
}

}  // namespace
}  // namespace metaimage

std::optional<Dataset> openMetaImage(const std::shared_ptr<const File>& file, Opening& opening) {
  if (!metaimage::recognise(file->head())) return std::nullopt;
  LineReader lines(*file);
  std::string text;
  for (bool last = false; !last;) {
    const std::optional<std::string> line = lines.next();
    if (!line) throw file->damaged("it is truncated within its header");
    text += *line + "\n";
    last = trim(*line).starts_with("ElementDataFile");
  }
  const KeyValues fields = KeyValues::parse(text);
  const StackInfo info = metaimage::infoOf(*file, fields);
  checkSpacingField(*file, metaimage::spacingField(fields), opening);
  return Dataset{
      .format = "MetaImage",
      .series = {{.source = openPayload(file, info, metaimage::payloadOf(*file, fields, lines), opening)}},
      .metadata = std::move(text)};
}

}  // namespace lamina::io
