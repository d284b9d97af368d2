#include "io/hdf5/archive.h"

extern "C" {
#include <lzf.h>
}

#include "io/opening.h"

#ifndef H5_HAVE_THREADSAFE
#error "Lamina needs an HDF5 library that was built to be thread-safe"
#endif

namespace lamina::io::hdf5 {
namespace {

/// The library prints its failures unless each thread tells it not to.
void silence() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

/// The deepest reason that is not about the search for a plugin.
std::string lastReason() {
  std::string reason;
  const auto take = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
    if (error->desc != nullptr && error->maj_num != H5E_PLUGIN)
      *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, take, &reason);
  return reason;
}

/// h5py's own compression. Its third setting is the size of a chunk.
std::size_t decodeLzf(unsigned, std::size_t setting_count, const unsigned* settings, std::size_t bytes,
                      std::size_t* buffer_bytes, void** buffer) {
  if (setting_count < 3 || bytes == 0) return 0;
  void* decoded = H5allocate_memory(settings[2], false);
  const std::size_t length = decoded == nullptr ? 0 : lzf_decompress(*buffer, bytes, decoded, settings[2]);
  if (length > 0) {
    std::swap(*buffer, decoded);
    *buffer_bytes = settings[2];
  }
  H5free_memory(decoded);
  return length;
}

/// The value of an external link is a byte of flags, then the names of the file and of the object.
std::string linkedFile(hid_t group, const char* name, std::size_t bytes) {
  std::string value(bytes + 2, '\0');
  H5Lget_val(group, name, value.data(), bytes, H5P_DEFAULT);
  return &value[1];
}

/// The library gives a file that is already open the description that it has cached, also if the file was
/// rewritten since. It does not do so across drivers, so one is taken that does not have the file yet.
Id openAfresh(const std::string& name, hid_t access) {
  const auto open = [&] { return Id(H5Fopen(name.c_str(), H5F_ACC_RDONLY, access)); };
  for (const auto use_driver : {H5Pset_fapl_sec2, H5Pset_fapl_stdio}) {
    use_driver(access);
    if (Id id = open(); id < 0 || H5Fget_obj_count(id, H5F_OBJ_FILE) <= 1) return id;
  }
  H5Pset_fapl_log(access, nullptr, 0, 0);
  return open();
}

/// The library checks every address against the length that the file states, and crashes or fills the memory
/// if that is absurd. `reason` is its message about a truncated file, which ends with that length.
bool isWorthSalvaging(const File& file, std::string_view reason) {
  const Index stated_bytes = parseInteger(reason.substr(reason.rfind(' ') + 1)).value_or(-1);
  return stated_bytes > 0 && stated_bytes / 1000 <= std::max<Index>(file.size(), Index{1} << 16);
}

Id openLibraryFile(const File& file, Opening& opening) {
  silence();
  const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, decodeLzf};
  H5Zregister(&lzf);
  const Id access(H5Pcreate(H5P_FILE_ACCESS));
  // A lock would keep the program that wrote the file from writing it again.
  H5Pset_file_locking(access, false, true);
  const std::string name = toUtf8(file.path());
  std::string reason;
  for (bool may_be_short : {false, true}) {
    H5Pset(access, "skip_eof_check", &may_be_short);
    Id id = openAfresh(name, access);
    if (id >= 0) return id;
    reason = lastReason();
    if (may_be_short || !reason.starts_with("truncated") || !isWorthSalvaging(file, reason)) break;
    opening.reportDamage(file.path(), "is truncated", "What lay beyond its end is missing or black");
  }
  throw file.error("is truncated or damaged, or is being written (", reason, "). Try another copy of it.");
}

std::string textOfAttribute(hid_t attribute) {
  constexpr hssize_t kMostBytes = 1 << 16;
  const Id type(H5Aget_type(attribute));
  const Id space(H5Aget_space(attribute));
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  const std::size_t size = H5Tget_size(type);
  if (count < 1 || count > kMostBytes || size > static_cast<std::size_t>(kMostBytes / count)) return {};
  std::vector<std::string> parts;
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> texts(count);
    if (H5Aread(attribute, type, texts.data()) < 0) return {};
    for (char* const text : texts) {
      parts.emplace_back(text == nullptr || *text == '\0' ? "?" : text);
      H5free_memory(text);
    }
  } else if (H5Tget_class(type) == H5T_STRING) {
    std::string all(count * size, '\0');
    if (H5Aread(attribute, type, all.data()) < 0) return {};
    // Imaris stores a text as an array of single letters.
    const std::size_t length = size == 1 ? all.size() : size;
    for (std::size_t at = 0; at < all.size(); at += length)
      parts.emplace_back(all.substr(at, length).c_str());
  } else {
    std::vector<double> numbers(count);
    if (H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()) < 0) return {};
    const bool single = H5Tget_class(type) == H5T_FLOAT && size == sizeof(float);
    for (const double number : numbers)
      parts.push_back(single ? formatNumber(static_cast<float>(number)) : formatNumber(number));
  }
  return join(parts, " ");
}

}  // namespace

Archive::Archive(std::shared_ptr<const File> file, Opening& opening)
    : file_(std::move(file)), id_(openLibraryFile(*file_, opening)) {}

Archive::Listing Archive::list() const {
  Listing listing;
  const auto take = [](hid_t group, const char* name, const H5L_info_t* link, void* list) -> herr_t {
    Listing& found = *static_cast<Listing*>(list);
    if (link->type == H5L_TYPE_EXTERNAL) {
      found.left_out.push_back(
          concat("/", name, " (it is a link: open ", linkedFile(group, name, link->u.val_size), ")"));
    }
    if (link->type != H5L_TYPE_HARD) return 0;
    const Id object(H5Oopen(group, name, H5P_DEFAULT));
    if (object < 0) {
      found.left_out.push_back(concat("/", name, " (", lastReason(),
                                      ": it is damaged, or needs a newer HDF5 than ", H5_VERS_MAJOR, ".",
                                      H5_VERS_MINOR, ", so save it without libver='latest')"));
    } else if (H5Iget_type(object) == H5I_DATASET) {
      found.datasets.push_back(concat("/", name));
    }
    return 0;
  };
  if (H5Lvisit(id_, H5_INDEX_NAME, H5_ITER_INC, take, &listing) < 0) throw failure("its list of datasets");
  return listing;
}

Id Archive::openDataset(const std::string& path) const {
  silence();
  Id dataset(H5Dopen2(id_, path.c_str(), H5P_DEFAULT));
  if (dataset < 0) throw failure(path);
  return dataset;
}

KeyValues Archive::attributes(const std::string& path) const {
  KeyValues values;
  const auto take = [](hid_t owner, const char* name, const H5A_info_t*, void* all) -> herr_t {
    static_cast<KeyValues*>(all)->entries.emplace(name,
                                                  textOfAttribute(Id(H5Aopen(owner, name, H5P_DEFAULT))));
    return 0;
  };
  H5Aiterate_by_name(id_, path.c_str(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, take, &values, H5P_DEFAULT);
  return values;
}

Error Archive::failure(std::string_view what) const {
  const std::string reason = lastReason();
  if (reason.find("is not registered") != std::string::npos) {
    return file_->error(what, " cannot be read (", reason,
                        "). Install that HDF5 plugin, or save it with gzip.");
  }
  return file_->damaged(what, " cannot be read (", reason, ")");
}

}  // namespace lamina::io::hdf5
