#include "io/raw_format.h"

#include "core/error.h"
#include "core/text.h"

namespace lamina::io {
namespace {

bool takeRawSize(std::string_view text, Shape& shape) {
  std::vector<Index> lengths;
  for (const std::string_view part : split(text, 'x')) lengths.push_back(parseInteger(part).value_or(0));
  if (lengths.size() < 2 || lengths.size() > 3 || std::ranges::min(lengths) < 1) return false;
  shape.x = lengths[0];
  shape.y = lengths[1];
  shape.z = lengths.size() == 3 ? lengths[2] : 0;
  return true;
}

/// Axes that are not named are the slowest.
bool takeRawOrder(std::string_view text, std::string& axes) {
  std::string named;
  std::string others = "TCZYX";
  for (const char letter : text) {
    named += static_cast<char>(letter - 'a' + 'A');
    if (std::erase(others, named.back()) == 0) return false;
  }
  axes = others + named;
  return true;
}

bool takeRawWord(std::string_view word, RawFormat& format) {
  if (word == "big" || word == "little") {
    format.layout.byte_order = word == "big" ? std::endian::big : std::endian::little;
    return true;
  }
  const std::vector<std::string_view> sides = split(word, '=');
  if (sides.size() != 2) return false;
  const std::string_view key = sides[0];
  if (key == "order") return takeRawOrder(sides[1], format.layout.axes);
  if (key != "offset" && key != "c" && key != "t") return false;
  Index& number = key == "offset" ? format.layout.offset : key == "c" ? format.shape.c : format.shape.t;
  number = parseInteger(sides[1]).value_or(-1);
  return number >= (key == "offset" ? 0 : 1);
}

}  // namespace

RawFormat parseRawFormat(std::string_view text) {
  const auto refuse = [text](const auto&... why) {
    return UsageError(
        concat("'", text, "' does not describe a raw file: ", why...,
               ". Give width x height x slices and the type, as in 512x256x60,uint16, then any ",
               "of big, offset=128, c=3, t=5 and order=TZYXC."));
  };
  const std::string lower = lowerCase(text);
  const std::vector<std::string_view> words = split(lower, ',');
  RawFormat format;
  if (!takeRawSize(words[0], format.shape)) throw refuse("'", words[0], "' is not a size");
  if (words.size() < 2) throw refuse("the type is missing");
  const std::optional<SampleType> type = parseSampleType(trim(words[1]));
  if (!type) throw refuse("'", words[1], "' is not a type such as uint8, int16 or float32");
  format.type = *type;
  for (std::size_t i = 2; i < words.size(); ++i) {
    if (!takeRawWord(trim(words[i]), format)) throw refuse("'", words[i], "' makes no sense");
  }
  return format;
}

std::string formatRawFormat(const RawFormat& format) {
  const auto& [shape, type, layout] = format;
  std::string text =
      concat(shape.x, "x", shape.y, shape.z > 0 ? concat("x", shape.z) : "", ",", nameOf(type));
  if (layout.byte_order == std::endian::big) text += ",big";
  if (layout.offset != 0) text += concat(",offset=", layout.offset);
  if (shape.c != 1) text += concat(",c=", shape.c);
  if (shape.t != 1) text += concat(",t=", shape.t);
  if (layout.axes != RawLayout().axes) text += ",order=" + layout.axes;
  return text;
}

}  // namespace lamina::io
