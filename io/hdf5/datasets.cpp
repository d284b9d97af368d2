#include "io/hdf5/datasets.h"

#include <set>

#include "io/arrays/chunked_source.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/plane_order.h"
#include "io/raw_source.h"

namespace lamina::io::hdf5 {
namespace {

/// The stored type if its bits mean what they do in memory, and otherwise the nearest that the host has.
Id memoryTypeOf(hid_t dataset) {
  Id stored(H5Dget_type(dataset));
  const std::size_t size = H5Tget_size(stored);
  const bool ieee = H5Tget_class(stored) != H5T_FLOAT || H5Tget_ebias(stored) == (size == 2   ? 15
                                                                                  : size == 4 ? 127
                                                                                              : 1023);
  if (ieee && std::has_single_bit(size) && H5Tget_precision(stored) == 8 * size) return stored;
  return Id(H5Tget_native_type(stored, H5T_DIR_ASCEND));
}

/// Booleans are enumerations.
std::optional<TypeCode> typeCodeOf(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM) return std::nullopt;
  const std::size_t size = H5Tget_size(type);
  const bool is_unsigned =
      H5Tget_sign(type) == H5T_SGN_NONE || (kind == H5T_ENUM && H5Tget_nmembers(type) == 2 && size == 1);
  return parseTypeCode(concat(H5Tget_order(type) == H5T_ORDER_BE ? ">" : "<",
                              kind == H5T_FLOAT ? "f"
                              : is_unsigned     ? "u"
                                                : "i",
                              size));
}

/// A virtual dataset is made of parts of other files, and the library fills in for any that it cannot find.
void checkVirtualParts(const Archive& archive, const std::string& path, Opening& opening) {
  const Id creation(H5Dget_create_plist(archive.openDataset(path)));
  std::size_t count = 0;
  if (H5Pget_layout(creation) != H5D_VIRTUAL || H5Pget_virtual_count(creation, &count) < 0) return;
  std::set<std::string> names;
  for (std::size_t i = 0; i < count; ++i) {
    std::array<char, 4096> name{};
    H5Pget_virtual_filename(creation, i, name.data(), name.size() - 1);
    names.emplace(name.data());
  }
  const std::filesystem::path folder = archive.file()->path().parent_path();
  std::vector<std::string> missing;
  for (const std::string& name : names) {
    // "." is this file, and "%b" stands for as many numbers as there are files.
    if (name == "." || name.find("%b") != std::string::npos) continue;
    const std::filesystem::path part = pathFromUtf8(name);
    std::error_code ignored;
    const std::filesystem::path found =
        part.is_absolute() && !exists(part, ignored) ? folder / part.filename() : folder / part;
    if (exists(found, ignored)) {
      opening.openFile(found);
    } else {
      missing.push_back(name);
    }
  }
  if (missing.empty()) return;
  opening.reportDamage(archive.file()->path(),
                       concat("is incomplete: ", path, " lacks the files ", listBriefly(missing)),
                       "Their parts are blank");
}

class DatasetSource final : public ChunkedSource {
 public:
  DatasetSource(std::shared_ptr<const Archive> archive, const Image& image, const ArrayAxes& axes,
                ChunkLayout layout)
      : ChunkedSource(archive->file()->path(), image.info, std::move(layout)),
        archive_(std::move(archive)),
        paths_(image.paths),
        letters_(axes.letters()) {}

 private:
  void checkUnchanged(const Box&) const override { archive_->file()->checkUnchanged(); }

  Piece decode(const Shape& chunk_place) const override {
    Shape place = chunk_place;
    Shape shape = info().shape;
    Shape chunk = layout().chunk;
    std::vector<hsize_t> room, start, count;
    for (const char axis : letters_) {
      const Index length = axis == '-' ? 1 : lengthOf(chunk, axis);
      const Index first = axis == '-' ? 0 : lengthOf(place, axis) * length;
      room.push_back(length);
      start.push_back(first);
      count.push_back(axis == '-' ? 1 : std::min(length, lengthOf(shape, axis) - first));
    }
    const std::string& path = paths_[paths_.size() == 1 ? 0 : place.t * shape.c + place.c];
    const Id dataset = archive_->openDataset(path);
    const Id type = memoryTypeOf(dataset);
    const Id from(H5Dget_space(dataset));
    const Id to(H5Screate_simple(static_cast<int>(room.size()), room.data(), nullptr));
    if (std::cmp_not_equal(H5Tget_size(type), sampleBytes(info().type)) ||
        H5Sget_simple_extent_ndims(from) != std::ssize(room)) {
      throw archive_->file()->damaged(path, " is not stored like the other parts of its image");
    }
    const std::vector<hsize_t> corner(room.size());
    Piece piece = newPiece(chunkBytes());
    // The library writes nothing where a dataset has neither data nor a fill value.
    std::memset(piece.get(), 0, chunkBytes());
    if (H5Sselect_hyperslab(from, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr) < 0 ||
        H5Sselect_hyperslab(to, H5S_SELECT_SET, corner.data(), nullptr, count.data(), nullptr) < 0 ||
        H5Dread(dataset, type, to, from, H5P_DEFAULT, piece.get()) < 0) {
      throw archive_->failure(path);
    }
    return piece;
  }

  std::shared_ptr<const Archive> archive_;
  std::vector<std::string> paths_;
  std::string letters_;
};

}  // namespace

Storage storageOf(const Archive& archive, const std::string& path) {
  const Id dataset = archive.openDataset(path);
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  Storage storage;
  const int rank = std::max(H5Sget_simple_extent_dims(Id(H5Dget_space(dataset)), lengths.data(), nullptr), 0);
  storage.lengths.assign(lengths.begin(), lengths.begin() + rank);
  const Id creation(H5Dget_create_plist(dataset));
  if (H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, rank, lengths.data()) == rank) {
    for (int i = 0; i < rank; ++i) storage.chunk.push_back(std::min<Index>(lengths[i], storage.lengths[i]));
  }
  const Id type = memoryTypeOf(dataset);
  storage.code = typeCodeOf(type);
  const haddr_t offset = H5Dget_offset(dataset);
  if (offset != HADDR_UNDEF && H5Dget_storage_size(dataset) > 0 &&
      H5Tequal(type, Id(H5Dget_type(dataset))) > 0) {
    storage.offset = static_cast<Index>(offset);
  }
  return storage;
}

std::vector<Series> seriesOf(const std::shared_ptr<const Archive>& archive, const std::vector<Image>& images,
                             Opening& opening) {
  const std::shared_ptr<const File>& file = archive->file();
  std::vector<Series> series;
  std::vector<std::shared_ptr<ChunkedSource>> chunked;
  for (const Image& image : images) {
    checkVirtualParts(*archive, image.paths.front(), opening);
    const Storage storage = storageOf(*archive, image.paths.front());
    const ArrayAxes axes(file->path(), storage.lengths, image.letters);
    const std::endian byte_order = storage.code.value_or(TypeCode{}).byte_order;
    const Shape stored = axes.shapeOf(storage.lengths);
    checkLimits(file->path(), stored, image.info.type);
    if (storage.offset && stored == image.info.shape && axes.order().find("YX") != std::string::npos) {
      // Without the library, which takes one thread at a time.
      series.push_back(
          {image.name, openRaw(file, image.info, {*storage.offset, axes.order(), byte_order}, opening)});
      continue;
    }
    const Shape chunk = storage.chunk.empty() ? unbrokenChunk(stored, image.info.type, axes.order())
                                              : axes.shapeOf(storage.chunk);
    chunked.push_back(
        std::make_shared<DatasetSource>(archive, image, axes, ChunkLayout{chunk, axes.order(), byte_order}));
    series.push_back({image.name, chunked.back()});
  }
  ChunkedSource::verify(chunked, opening);
  return series;
}

}  // namespace lamina::io::hdf5
