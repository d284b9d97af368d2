// The worker that io/hdf5/archive.h asks. The requests, and the words of their answers:
//
// - open: one word if the file is truncated.
// - list: for each object its path, and why it is left out unless it is a dataset.
// - storage PATH: the members of Storage, with three words for each Part.
// - attributes PATH: for each its name and its text.
// - read PATH START COUNT ROOM SAMPLE: the samples as data. SAMPLE is the bytes of one.

#include <set>

#include "io/file_error.h"
#include "io/hdf5/worker/library.h"
#include "io/limits.h"

namespace lamina::io::hdf5 {
namespace {

using Words = std::vector<std::string>;
using Lengths = std::vector<hsize_t>;

Lengths lengthsIn(const std::string& word) {
  const std::vector<Index> numbers = unpackNumbers(word);
  return {numbers.begin(), numbers.end()};
}

Lengths extentOf(hid_t space) {
  Lengths lengths(H5S_MAX_RANK);
  lengths.resize(std::max(H5Sget_simple_extent_dims(space, lengths.data(), nullptr), 0));
  return lengths;
}

/// Empty unless the dataset is stored in chunks.
Lengths chunkOf(hid_t creation) {
  Lengths lengths(H5S_MAX_RANK);
  const bool chunked = H5Pget_layout(creation) == H5D_CHUNKED;
  lengths.resize(chunked ? std::clamp(H5Pget_chunk(creation, H5S_MAX_RANK, lengths.data()), 0, H5S_MAX_RANK)
                         : 0);
  return lengths;
}

Index bytesOf(const Lengths& lengths, Index sample_bytes) {
  for (const hsize_t length : lengths)
    sample_bytes = checkedProduct({sample_bytes, static_cast<Index>(length)});
  return sample_bytes;
}

using Name = std::array<char, 4096>;

void addVirtualParts(hid_t creation, Words& words) {
  std::size_t count = 0;
  if (H5Pget_layout(creation) != H5D_VIRTUAL || H5Pget_virtual_count(creation, &count) < 0) return;
  std::set<std::pair<std::string, std::string>> parts;
  for (std::size_t i = 0; i < count; ++i) {
    Name file{};
    Name dataset{};
    H5Pget_virtual_filename(creation, i, file.data(), file.size() - 1);
    H5Pget_virtual_dsetname(creation, i, dataset.data(), dataset.size() - 1);
    parts.emplace(file.data(), dataset.data());
  }
  for (const auto& [file, dataset] : parts) words.insert(words.end(), {file, dataset, "0"});
}

/// The dataset's `bytes` fill one file after the other.
void addExternalParts(hid_t creation, Index bytes, Words& words) {
  for (int i = 0; i < H5Pget_external_count(creation) && bytes > 0; ++i) {
    Name file{};
    off_t offset = 0;
    hsize_t room = 0;
    H5Pget_external(creation, i, file.size() - 1, file.data(), &offset, &room);
    const auto held = static_cast<Index>(std::min<hsize_t>(room, bytes));
    words.insert(words.end(), {file.data(), "", concat(checkedSum({offset, held}))});
    bytes -= held;
  }
}

/// The value of an external link is a byte of flags, then the names of the file and of the object.
std::string linkedFile(hid_t group, const char* name, std::size_t bytes) {
  std::string value(bytes + 2, '\0');
  H5Lget_val(group, name, value.data(), bytes, H5P_DEFAULT);
  return &value[1];
}

herr_t noteLink(hid_t group, const char* name, const H5L_info_t* link, void* words) {
  const auto note = [&](const std::string& why_left_out) {
    static_cast<Words*>(words)->push_back(concat("/", name));
    static_cast<Words*>(words)->push_back(why_left_out);
  };
  if (link->type == H5L_TYPE_EXTERNAL)
    note("it is a link: open " + linkedFile(group, name, link->u.val_size));
  if (link->type != H5L_TYPE_HARD) return 0;
  const Id object(H5Oopen(group, name, H5P_DEFAULT));
  if (object < 0) {
    note(concat(lastReason(), ": it is damaged, or needs a newer HDF5 than ", H5_VERS_MAJOR, ".",
                H5_VERS_MINOR, ", so save it without libver='latest'"));
  } else if (H5Iget_type(object) == H5I_DATASET) {
    note("");
  }
  return 0;
}

herr_t noteAttribute(hid_t owner, const char* name, const H5A_info_t*, void* words) {
  static_cast<Words*>(words)->emplace_back(name);
  static_cast<Words*>(words)->push_back(textOfAttribute(Id(H5Aopen(owner, name, H5P_DEFAULT))));
  return 0;
}

class OpenArchive {
 public:
  explicit OpenArchive(ServedFile& file) : file_(file), files_{file} {}

  Message answer(const Words& request) {
    if (library_.id < 0) library_ = openLibraryFile(files_);
    const std::string& verb = request.at(0);
    if (verb == "open") return {Words(library_.truncated ? 1 : 0)};
    if (verb == "list") return {list()};
    if (verb == "storage") return {storage(request.at(1))};
    if (verb == "attributes") return {attributes(request.at(1))};
    return {.data = read(request.at(1), lengthsIn(request.at(2)), lengthsIn(request.at(3)),
                         lengthsIn(request.at(4)), unpackNumbers(request.at(5)).at(0))};
  }

 private:
  Error failure(std::string_view what) const {
    const std::string reason = lastReason();
    if (reason.find("is not registered") != std::string::npos) {
      return fileError(file_.path(), what, " cannot be read (", reason,
                       "). Install that HDF5 plugin, or save it with gzip.");
    }
    return damagedError(file_.path(), what, " cannot be read (", reason, ")");
  }

  /// The last one stays open, for its other chunks. A virtual one closes its parts only along with itself.
  hid_t openDataset(const std::string& path) {
    constexpr Index kMostOpenFiles = 128;
    if (dataset_ < 0 || dataset_path_ != path || files_.open > files_at_opening_ + kMostOpenFiles) {
      dataset_ = Id();
      // External values are otherwise sought in the working folder.
      const Id access(H5Pcreate(H5P_DATASET_ACCESS));
      H5Pset_efile_prefix(access, "${ORIGIN}");
      Id dataset(H5Dopen2(library_.id, path.c_str(), access));
      if (dataset < 0) throw failure(path);
      const Id creation(H5Dget_create_plist(dataset));
      // The chunks of a virtual dataset are those of its parts, and so may be of any size.
      most_chunk_bytes_ =
          H5Pget_layout(creation) == H5D_VIRTUAL
              ? Index{1} << 26
              : bytesOf(chunkOf(creation), static_cast<Index>(H5Tget_size(Id(H5Dget_type(dataset)))));
      const Id space(H5Dget_space(dataset));
      files_at_opening_ = files_.open;
      dataset_ = std::move(dataset);
      dataset_path_ = path;
    }
    return dataset_;
  }

  Words list() const {
    Words words;
    if (H5Lvisit(library_.id, H5_INDEX_NAME, H5_ITER_INC, noteLink, &words) < 0)
      throw failure("its list of datasets");
    return words;
  }

  Words storage(const std::string& path) {
    const hid_t dataset = openDataset(path);
    const Id creation(H5Dget_create_plist(dataset));
    const Lengths lengths = extentOf(Id(H5Dget_space(dataset)));
    Lengths most(H5S_MAX_RANK);
    H5Sget_simple_extent_dims(Id(H5Dget_space(dataset)), nullptr, most.data());
    if (!std::equal(lengths.begin(), lengths.end(), most.begin(), std::less_equal()))
      throw damagedError(file_.path(), path, " claims to be larger than it can grow");
    const Lengths chunk = chunkOf(creation);
    if (!chunk.empty() && chunk.size() != lengths.size())
      throw damagedError(file_.path(), path, " has chunks of another shape");
    const Id type = memoryTypeOf(dataset);
    const haddr_t offset = H5Dget_offset(dataset);
    const bool plain = offset != HADDR_UNDEF && H5Dget_storage_size(dataset) > 0 &&
                       H5Tequal(type, Id(H5Dget_type(dataset))) > 0;
    Words words = {packNumbers({lengths.begin(), lengths.end()}), packNumbers({chunk.begin(), chunk.end()}),
                   typeCodeOf(type), plain ? concat(static_cast<Index>(offset)) : ""};
    addVirtualParts(creation, words);
    addExternalParts(creation, bytesOf(lengths, static_cast<Index>(H5Tget_size(Id(H5Dget_type(dataset))))),
                     words);
    return words;
  }

  Words attributes(const std::string& path) const {
    // The library does not open the open dataset again with other settings.
    const bool is_open = dataset_ >= 0 && path == dataset_path_;
    const Id opened(is_open ? -1 : H5Oopen(library_.id, path.c_str(), H5P_DEFAULT));
    const hid_t object = is_open ? dataset_ : opened;
    Words words;
    // The library stops at an attribute that it cannot read, so it is started again after that one.
    for (Index count = H5Aget_num_attrs(object), skipped = 0; std::ssize(words) / 2 + skipped < count;
         ++skipped) {
      hsize_t first = words.size() / 2 + skipped;
      if (H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, &first, noteAttribute, &words) >= 0) break;
    }
    return words;
  }

  std::string read(const std::string& path, const Lengths& start, const Lengths& count, const Lengths& room,
                   Index sample_bytes) {
    const hid_t dataset = openDataset(path);
    const Id type = memoryTypeOf(dataset);
    const Id from(H5Dget_space(dataset));
    const Id to(H5Screate_simple(static_cast<int>(room.size()), room.data(), nullptr));
    if (std::cmp_not_equal(H5Tget_size(type), sample_bytes) || extentOf(from).size() != room.size())
      throw damagedError(file_.path(), path, " is not stored like the other parts of its image");
    // Each filter takes a new buffer, and that of gzip grows by doubling. bzip2 gives some 10 MB a second.
    const Index work_bytes = bytesOf(room, sample_bytes) + std::min(most_chunk_bytes_, Index{1} << 32);
    file_.allow(static_cast<double>(work_bytes) / 2e6, 4 * work_bytes);
    // The library writes nothing where a dataset has neither data nor a fill value.
    std::string samples(bytesOf(room, sample_bytes), '\0');
    const Lengths corner(room.size());
    if (H5Sselect_hyperslab(from, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr) < 0 ||
        H5Sselect_hyperslab(to, H5S_SELECT_SET, corner.data(), nullptr, count.data(), nullptr) < 0 ||
        H5Dread(dataset, type, to, from, H5P_DEFAULT, samples.data()) < 0) {
      throw failure(path);
    }
    return samples;
  }

  ServedFile& file_;
  DriverFiles files_;
  LibraryFile library_;
  std::string dataset_path_;
  Id dataset_;
  Index most_chunk_bytes_ = 0;
  /// A dataset that can grow opens all its parts to learn its size.
  Index files_at_opening_ = 0;
};

}  // namespace
}  // namespace lamina::io::hdf5

int main() {
  using namespace lamina::io;
  hdf5::prepareLibrary();
  return serve([](ServedFile& file) {
    return std::bind_front(&hdf5::OpenArchive::answer, std::make_shared<hdf5::OpenArchive>(file));
  });
}
