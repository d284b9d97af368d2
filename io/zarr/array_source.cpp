#include "io/zarr/array_source.h"

#include "io/limits.h"
#include "io/plane_order.h"

namespace lamina::io::zarr {
namespace {

/// An offset and a length.
constexpr Index kTableEntryBytes = 16;

ChunkLayout chunkLayoutOf(const Array& array, const ArrayAxes& axes) {
  std::string stored;
  for (const Index dimension : array.order) stored += axes.letters()[dimension];
  std::erase(stored, '-');
  std::string order = axes.order();
  order.replace(order.size() - stored.size(), stored.size(), stored);
  return {axes.shapeOf(array.chunk), order, array.code.byte_order, array.fill, axes.order()};
}

/// How many chunks a file holds along each dimension.
std::vector<Index> chunksPerFile(const Array& array, const ArrayAxes& axes) {
  const std::vector<Index>& file_lengths = array.sharding ? array.sharding->lengths : array.chunk;
  const auto refuse = [&] { return damagedError(array.stamp.path, "its chunks do not fit its shape"); };
  if (array.chunk.size() != array.lengths.size() || file_lengths.size() != array.lengths.size())
    throw refuse();
  std::vector<Index> counts;
  for (std::size_t i = 0; i < array.chunk.size(); ++i) {
    const Index length = array.chunk[i];
    if (length < 1 || file_lengths[i] < 1 || file_lengths[i] % length != 0) throw refuse();
    if (axes.letters()[i] == '-' && length != 1) throw refuse();
    counts.push_back(file_lengths[i] / length);
  }
  return counts;
}

Index tableBytesOf(const Array& array, const std::vector<Index>& chunks_per_file) {
  Index bytes = kTableEntryBytes;
  for (const Index count : chunks_per_file) bytes = checkedProduct({bytes, count});
  if (bytes <= kMaxMetadataBytes) return bytes;
  throw fileError(array.stamp.path, "claims shards with too many chunks. Its metadata is probably damaged.");
}

class ArraySource final : public ChunkedSource {
 public:
  ArraySource(const Array& array, const ArrayAxes& axes, StackInfo info, std::vector<Index> chunks_per_file)
      : ChunkedSource(array.stamp.path.parent_path(), std::move(info), chunkLayoutOf(array, axes)),
        array_(array),
        letters_(axes.letters()),
        chunks_per_file_(std::move(chunks_per_file)),
        table_bytes_(tableBytesOf(array, chunks_per_file_)),
        tables_(std::clamp<Index>((Index{16} << 20) / table_bytes_, 4, 4096)) {}

 private:
  struct Address {
    std::string name{};
    /// Of the file among all files.
    Index file = 0;
    /// Of the chunk in that file.
    Index entry = 0;
  };

  /// A folder that was saved over has other chunks under the same names, and one that is gone has none.
  void checkUnchanged(const Box&) const override { const File unchanged(array_.stamp); }

  Piece decode(const Shape& place) const override {
    const Address address = addressOf(place);
    const std::filesystem::path path = array_.stamp.path.parent_path() / address.name;
    Piece chunk;
    if (std::error_code ignored; status(path, ignored).type() != std::filesystem::file_type::not_found) {
      const File file(path);
      chunk = array_.sharding ? readFromShard(file, *array_.sharding, address)
                              : readPiece(file, 0, file.size(), array_.codecs, chunkBytes());
    }
    checkUnchanged({});
    return chunk;
  }

  Address addressOf(Shape place) const {
    Address address{array_.key_prefix};
    for (std::size_t i = 0; i < letters_.size(); ++i) {
      const Index chunk = letters_[i] == '-' ? 0 : lengthOf(place, letters_[i]);
      const Index count = chunks_per_file_[i];
      if (i > 0) address.name += array_.separator;
      address.name += concat(chunk / count);
      address.file = address.file * array_.lengths[i] + chunk / count;
      address.entry = address.entry * count + chunk % count;
    }
    return address;
  }

  static Piece readPiece(const File& file, Index offset, Index stored_bytes, const std::vector<Codec>& codecs,
                         Index bytes) {
    if (file.holds(offset, stored_bytes) && stored_bytes <= encodedBound(bytes)) {
      const Piece stored = newPiece(stored_bytes);
      file.read(offset, std::span(stored.get(), stored_bytes));
      if (Piece piece = decodeChunk(codecs, stored, stored_bytes, bytes)) return piece;
    }
    throw file.error("is truncated or damaged. Copy it again from the original.");
  }

  Piece readFromShard(const File& file, const Sharding& sharding, const Address& address) const {
    const Piece table = tables_.get(address.file, [&] {
      const Index stored_bytes = table_bytes_ + 4 * std::ssize(sharding.table_codecs);
      const Index offset = sharding.table_first ? 0 : file.size() - stored_bytes;
      return readPiece(file, offset, stored_bytes, sharding.table_codecs, table_bytes_);
    });
    const std::byte* const entry = table.get() + address.entry * kTableEntryBytes;
    const auto offset = loadNumber<Index>(entry, sharding.table_order);
    const auto stored_bytes = loadNumber<Index>(entry + 8, sharding.table_order);
    if (offset == -1 && stored_bytes == -1) return nullptr;
    return readPiece(file, offset, stored_bytes, array_.codecs, chunkBytes());
  }

  Array array_;
  std::string letters_;
  std::vector<Index> chunks_per_file_;
  Index table_bytes_;
  mutable PieceCache tables_;
};

}  // namespace

std::shared_ptr<ChunkedSource> arraySource(const Array& array, const ArrayAxes& axes, StackInfo info) {
  return std::make_shared<ArraySource>(array, axes, std::move(info), chunksPerFile(array, axes));
}

}  // namespace lamina::io::zarr
