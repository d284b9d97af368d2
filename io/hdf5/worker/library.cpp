#include "io/hdf5/worker/library.h"

extern "C" {
#include <lzf.h>
}

#include <bit>

#include "io/file_error.h"

namespace lamina::io::hdf5 {
namespace {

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

/// A length far beyond the true one is more likely damage than a cut. `reason` is the library's message about
/// a truncated file, which ends with that length.
bool isWorthSalvaging(const ServedFile& file, std::string_view reason) {
  const Index stated_bytes = parseInteger(reason.substr(reason.rfind(' ') + 1)).value_or(-1);
  return stated_bytes > 0 && stated_bytes / 1000 <= std::max<Index>(file.size(), Index{1} << 16);
}

}  // namespace

void prepareLibrary() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, decodeLzf};
  H5Zregister(&lzf);
}

// The deepest reason that is not about the search for a plugin.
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

LibraryFile openLibraryFile(DriverFiles& files) {
  const ServedFile& file = files.served;
  const Id access(H5Pcreate(H5P_FILE_ACCESS));
  useDriver(access, files);
  std::string reason;
  for (bool may_be_short : {false, true}) {
    H5Pset(access, "skip_eof_check", &may_be_short);
    Id id(H5Fopen(toUtf8(file.path()).c_str(), H5F_ACC_RDONLY, access));
    if (id >= 0) return {std::move(id), may_be_short};
    reason = lastReason();
    if (!reason.starts_with("truncated") || !isWorthSalvaging(file, reason)) break;
  }
  throw fileError(file.path(), "is truncated or damaged, or is being written (", reason,
                  "). Try another copy of it.");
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

Id memoryTypeOf(hid_t dataset) {
  Id stored(H5Dget_type(dataset));
  const std::size_t size = H5Tget_size(stored);
  const bool ieee = H5Tget_class(stored) != H5T_FLOAT || H5Tget_ebias(stored) == (size == 2   ? 15
                                                                                  : size == 4 ? 127
                                                                                              : 1023);
  if (ieee && std::has_single_bit(size) && H5Tget_precision(stored) == 8 * size) return stored;
  return Id(H5Tget_native_type(stored, H5T_DIR_ASCEND));
}

// Booleans are enumerations.
std::string typeCodeOf(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM) return {};
  const std::size_t size = H5Tget_size(type);
  const bool is_unsigned =
      H5Tget_sign(type) == H5T_SGN_NONE || (kind == H5T_ENUM && H5Tget_nmembers(type) == 2 && size == 1);
  return concat(H5Tget_order(type) == H5T_ORDER_BE ? ">" : "<",
                kind == H5T_FLOAT ? "f"
                : is_unsigned     ? "u"
                                  : "i",
                size);
}

}  // namespace lamina::io::hdf5
