#pragma once

#include "io/arrays/type_code.h"
#include "io/file.h"
#include "io/zarr/codecs.h"
#include "io/zarr/image.h"

namespace lamina::io {
class Opening;
}

// What the JSON files of a Zarr folder say, in either version of the format.
namespace lamina::io::zarr {

/// Several chunks in one file, with a table of their offsets and lengths.
struct Sharding {
  std::vector<Index> lengths{};
  bool table_first = false;
  std::vector<Codec> table_codecs{};
  std::endian table_order = std::endian::little;
};

/// Lists have a value for each dimension, slowest first.
struct Array {
  /// Of its JSON file.
  FileStamp stamp{};
  /// What it uses that Lamina cannot read. If there is any, the rest means nothing.
  std::string unsupported{};
  std::vector<Index> lengths{};
  std::vector<Index> chunk{};
  /// The dimensions as they lie in a chunk.
  std::vector<Index> order{};
  /// As for ArrayAxes.
  std::string letters{};
  TypeCode code{};
  std::array<std::byte, 8> fill{};
  std::vector<Codec> codecs{};
  std::optional<Sharding> sharding{};
  /// A chunk's name is this, then its indices with `separator` between them.
  std::string key_prefix{};
  char separator = '.';
};

/// An array, or else a group.
struct Node {
  std::optional<Array> array{};
  std::vector<Image> images{};
  /// Its JSON.
  std::string text{};
};

/// The files of which one makes a folder a node.
inline constexpr std::array<std::string_view, 4> kNodeFiles = {"zarr.json", ".zarray", ".zgroup", ".zattrs"};

bool isNode(const std::filesystem::path& folder);
/// Throws Error.
Node readNode(const std::filesystem::path& folder, Opening& opening);

}  // namespace lamina::io::zarr
