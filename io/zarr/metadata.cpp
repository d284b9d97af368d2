#include "io/zarr/metadata.h"

#include <charconv>
#include <cmath>
#include <numeric>

#include "core/saturate.h"
#include "io/opening.h"
#include "io/zarr/json.h"

namespace lamina::io::zarr {
namespace {

/// Anything but a whole number from 0 gives -1, which no length may be.
std::vector<Index> lengthsIn(const Json& list) {
  std::vector<Index> lengths;
  for (const Json& value : list) {
    const double number = value.is_number() ? value.get<double>() : -1;
    lengths.push_back(
        number >= 0 && number < 0x1p53 && number == std::floor(number) ? static_cast<Index>(number) : -1);
  }
  return lengths;
}

Half nearestHalf(double value) {
  constexpr std::uint16_t kInfinity = 0x7C00;
  if (std::isnan(value)) return {0x7E00};
  const auto distance = [&](std::uint16_t bits) {
    return std::abs(static_cast<double>(Half{bits}) - std::abs(value));
  };
  std::uint16_t bits = std::isinf(value) ? kInfinity : 0;
  while (bits + 1 < kInfinity && distance(bits + 1) < distance(bits)) ++bits;
  return {static_cast<std::uint16_t>(std::signbit(value) ? bits | 0x8000 : bits)};
}

std::array<std::byte, 8> fillOf(const Json& value, SampleType type) {
  const std::string text = textOf(value);
  std::uint64_t bits = value.is_number_integer() ? value.get<std::uint64_t>() : value == true ? 1 : 0;
  const double real = value.is_number()     ? value.get<double>()
                      : text == "NaN"       ? NAN
                      : text == "Infinity"  ? HUGE_VAL
                      : text == "-Infinity" ? -HUGE_VAL
                                            : 0;
  if (text.starts_with("0x")) {
    std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
  } else if (type == SampleType::Float16) {
    bits = nearestHalf(real).bits;
  } else if (type == SampleType::Float32) {
    bits = std::bit_cast<std::uint32_t>(static_cast<float>(real));
  } else if (type == SampleType::Float64) {
    bits = std::bit_cast<std::uint64_t>(real);
  } else if (value.is_number_float()) {
    bits = saturate<std::int64_t>(real);
  }
  if constexpr (std::endian::native == std::endian::big) bits <<= 64 - 8 * sampleBytes(type);
  return std::bit_cast<std::array<std::byte, 8>>(bits);
}

void addCodec(const std::string& name, std::vector<Codec>& codecs, Array& array) {
  const std::optional<Codec> codec = parseCodec(name);
  if (codec && codecs.size() < 4) {
    codecs.push_back(*codec);
  } else {
    array.unsupported = concat("the codec '", name, "'");
  }
}

/// Before the format had a field for it, OME-Zarr's writers put chunks in subfolders without saying so.
bool hasNestedChunks(const Array& array) {
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(array.stamp.path.parent_path(), ignored), end; entry != end;
       entry.increment(ignored)) {
    const std::string name = toUtf8(entry->path().filename());
    if (!name.empty() && name[0] >= '0' && name[0] <= '9') return entry->is_directory(ignored);
  }
  return false;
}

void takeVersion2(const Json& json, const Json& attributes, Array& array) {
  const std::string dtype = textOf(member(json, "dtype"));
  const std::optional<TypeCode> code = parseTypeCode(dtype);
  if (!code) array.unsupported = concat("the type '", dtype, "'");
  array.code = code.value_or(TypeCode{});
  array.chunk = lengthsIn(member(json, "chunks"));
  if (member(json, "order") == "F") std::ranges::reverse(array.order);
  const Json& separator = member(json, "dimension_separator");
  if (separator == "/" || (separator.is_null() && hasNestedChunks(array))) array.separator = '/';
  for (const char* const key : {"filters", "compressor"}) {
    const Json& given = member(json, key);
    for (const Json& codec : given.is_object() ? Json::array({given}) : given) {
      addCodec(textOf(member(codec, "id")), array.codecs, array);
    }
  }
  array.letters = lettersOf(member(attributes, "_ARRAY_DIMENSIONS"));
}

std::string nameIn(const Json& extension) {
  return textOf(extension.is_object() ? member(extension, "name") : extension);
}

const Json& settingOf(const Json& extension, const char* key) {
  return member(member(extension, "configuration"), key);
}

void takeCodecs(const Json& list, std::vector<Codec>& codecs, std::endian& byte_order, Array& array) {
  for (const Json& codec : list) {
    const std::string name = nameIn(codec);
    const std::vector<Index> order = lengthsIn(settingOf(codec, "order"));
    if (name == "bytes") {
      byte_order = settingOf(codec, "endian") == "big" ? std::endian::big : std::endian::little;
    } else if (name == "transpose" && &codecs == &array.codecs &&
               std::ranges::is_permutation(order, array.order)) {
      const std::vector<Index> before = array.order;
      for (std::size_t i = 0; i < order.size(); ++i) array.order[i] = before[order[i]];
    } else {
      addCodec(name, codecs, array);
    }
  }
}

void takeVersion3(const Json& json, Array& array) {
  const std::string dtype = nameIn(member(json, "data_type"));
  const std::optional<SampleType> type = parseSampleType(dtype == "bool" ? "uint8" : dtype);
  if (!type) array.unsupported = concat("the type '", dtype, "'");
  array.code.type = type.value_or(SampleType::UInt8);
  if (nameIn(member(json, "chunk_grid")) != "regular") array.unsupported = "an irregular grid of chunks";
  if (!member(json, "storage_transformers").empty()) array.unsupported = "a storage transformer";
  array.chunk = lengthsIn(settingOf(member(json, "chunk_grid"), "chunk_shape"));
  array.letters = lettersOf(member(json, "dimension_names"));

  const Json& keys = member(json, "chunk_key_encoding");
  const bool old_keys = nameIn(keys) == "v2";
  const Json& separator = settingOf(keys, "separator");
  array.separator = separator == "." || (old_keys && separator != "/") ? '.' : '/';
  if (!old_keys) array.key_prefix = concat('c', array.separator);

  const Json* codecs = &member(json, "codecs");
  if (codecs->size() == 1 && nameIn(codecs->front()) == "sharding_indexed") {
    const Json& shard = codecs->front();
    Sharding sharding{array.chunk, settingOf(shard, "index_location") == "start"};
    takeCodecs(settingOf(shard, "index_codecs"), sharding.table_codecs, sharding.table_order, array);
    array.sharding = std::move(sharding);
    array.chunk = lengthsIn(settingOf(shard, "chunk_shape"));
    codecs = &settingOf(shard, "codecs");
  }
  takeCodecs(*codecs, array.codecs, array.code.byte_order, array);
}

Array arrayOf(const File& file, const Json& json, const Json& attributes) {
  Array array{.stamp = file.stamp(), .lengths = lengthsIn(member(json, "shape"))};
  if (array.lengths.size() > 32) throw file.damaged("it has more than 32 dimensions");
  array.order.resize(array.lengths.size());
  std::iota(array.order.begin(), array.order.end(), 0);
  if (member(json, "zarr_format") == 3) {
    takeVersion3(json, array);
  } else {
    takeVersion2(json, attributes, array);
  }
  array.fill = fillOf(member(json, "fill_value"), array.code.type);
  return array;
}

}  // namespace

bool isNode(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::ranges::any_of(kNodeFiles,
                             [&](std::string_view name) { return exists(folder / name, ignored); });
}

Node readNode(const std::filesystem::path& folder, Opening& opening) {
  const auto open = [&](std::string_view name) {
    std::error_code ignored;
    return exists(folder / name, ignored) ? opening.openFile(folder / name) : nullptr;
  };
  Node node;
  const std::shared_ptr<const File> newer = open("zarr.json");
  const std::shared_ptr<const File> array_file = newer ? newer : open(".zarray");
  const std::shared_ptr<const File> attributes_file = newer ? newer : open(".zattrs");
  const Json json = array_file ? parseJson(*array_file, node.text) : Json();
  const Json attributes = newer             ? member(json, "attributes")
                          : attributes_file ? parseJson(*attributes_file, node.text)
                                            : Json();
  if (array_file && member(json, "node_type") != "group") {
    node.array = arrayOf(*array_file, json, attributes);
    return node;
  }
  if (attributes_file) node.images = imagesOf(*attributes_file, attributes);
  return node;
}

}  // namespace lamina::io::zarr
