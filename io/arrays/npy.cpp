#include "io/arrays/npy.h"

#include "io/arrays/array_axes.h"
#include "io/arrays/binary_header.h"
#include "io/arrays/inflate.h"
#include "io/arrays/type_code.h"
#include "io/file.h"
#include "io/words.h"

namespace lamina::io {
namespace {

/// What follows `key` in the text of a Python dictionary.
std::string_view afterNpyKey(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  return colon == std::string_view::npos ? std::string_view() : trim(dictionary.substr(colon + 1));
}

}  // namespace

std::optional<Dataset> openNpy(const std::shared_ptr<const File>& file, Opening& opening) {
  const BinaryHeader start{leadingBytes(*file, 12), std::endian::little};
  if (!start.bytes.starts_with("\x93NUMPY")) return std::nullopt;
  const auto truncated = [&] { return file->damaged("it is truncated within its header"); };
  if (start.bytes.size() < 12) throw truncated();
  const HeaderField length{8, start.bytes[6] == 1 ? SampleType::UInt16 : SampleType::UInt32};
  const Index data_offset = length[1].offset + start.integer(length);
  constexpr Index kLongestHeader = Index{1} << 20;
  const std::string header = leadingBytes(*file, std::min(data_offset, kLongestHeader));
  if (std::ssize(header) < data_offset) throw truncated();
  const std::string_view dictionary = trim(std::string_view(header).substr(length[1].offset));

  const std::vector<std::string_view> descr = wordsOf(afterNpyKey(dictionary, "descr"), "'\"");
  const std::string_view shape = afterNpyKey(dictionary, "shape");
  if (descr.empty() || !shape.starts_with('(')) throw file->damaged("its header has no type or no shape");
  const std::optional<TypeCode> code = parseTypeCode(descr.front());
  if (!code) {
    throw file->error("holds '", descr.front().starts_with('[') ? "records" : descr.front(),
                      "', which are not plain numbers. Save it as integers or floats.");
  }

  const std::vector<Index> lengths = lengthsOf(wordsOf(shape.substr(0, shape.find(')')), "(, L"));
  const ArrayAxes axes(file->path(), lengths, "");
  RawLayout layout{data_offset, axes.order(), code->byte_order};
  if (afterNpyKey(dictionary, "fortran_order").starts_with("True")) std::ranges::reverse(layout.axes);
  const StackInfo info{.shape = axes.shapeOf(lengths), .type = code->type};
  return Dataset{.format = "NumPy",
                 .series = {{.source = openContent(file, info, layout, opening)}},
                 .metadata = std::string(dictionary)};
}

}  // namespace lamina::io
