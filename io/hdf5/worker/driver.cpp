#include "io/hdf5/worker/driver.h"

#if H5_VERSION_GE(1, 13, 0)
#include <H5FDdevelop.h>
#endif

#include "io/file.h"
#include "io/hdf5/worker/downgrade.h"
#include "io/limits.h"

namespace lamina::io::hdf5 {
namespace {

/// What the library keeps a copy of in a list of properties.
struct DriverSettings {
  DriverFiles* files;
};

class DriverFile : public H5FD_t {
 public:
  DriverFile(DriverFiles& files, const std::filesystem::path& path)
      : H5FD_t{},
        files_(files),
        served_(files.served),
        path_(path),
        size_(isServed() ? served_.size() : File(path).size()) {
    served_.allow(0.005, Index{2} << 20);
    ++files_.open;
  }
  DriverFile(const DriverFile&) = delete;
  DriverFile& operator=(const DriverFile&) = delete;
  ~DriverFile() { --files_.open; }

  DriverSettings settings() const { return {&files_}; }
  Index size() const { return size_; }

  /// The library reads metadata ahead, and so may overshoot the end of a truncated file. Values may not.
  bool read(Index offset, std::span<char> into, bool metadata) {
    if (offset >= size() || (!metadata && std::ssize(into) > size() - offset)) return false;
    std::string bytes = fetch(offset, std::ssize(into));
    if (metadata && H5_VERS_MAJOR < 2) downgrader_.translate(offset, bytes);
    std::fill(std::ranges::copy(bytes, into.begin()).out, into.end(), '\0');
    return true;
  }

  haddr_t stated_end = 0;

 private:
  bool isServed() const { return path_.native() == served_.path().native(); }

  /// A part is not kept open, since there may be more of them than the system allows.
  std::string fetch(Index offset, Index count) {
    if (isServed())
      return count < kWindowBytes / 2 ? fetchNearby(offset, count) : served_.read(offset, count);
    count = std::min(count, size() - offset);
    served_.credit(hash_value(path_) + offset, count);
    std::string bytes(count, '\0');
    File(path_).read(offset, std::as_writable_bytes(std::span(bytes)));
    return bytes;
  }

  /// Small pieces mostly follow each other, and each call on Lamina costs as much as copying a window.
  std::string fetchNearby(Index offset, Index count) {
    if (offset < window_offset_ || std::min(offset + count, size()) > window_offset_ + std::ssize(window_)) {
      window_offset_ = offset;
      window_ = served_.read(offset, kWindowBytes);
    }
    return window_.substr(offset - window_offset_, count);
  }

  static constexpr Index kWindowBytes = Index{1} << 16;

  DriverFiles& files_;
  ServedFile& served_;
  std::filesystem::path path_;
  Index size_;
  Index window_offset_ = 0;
  std::string window_;
  Downgrader downgrader_{size_, [this](Index offset, Index count) { return fetch(offset, count); }};
};

// No exception may pass through the library.
H5FD_t* openDriverFile(const char* name, unsigned, hid_t access, haddr_t) {
  try {
    const auto* const settings = static_cast<const DriverSettings*>(H5Pget_driver_info(access));
    return std::make_unique<DriverFile>(*settings->files, pathFromUtf8(name)).release();
  } catch (const std::exception&) {
    return nullptr;
  }
}

herr_t readDriverFile(H5FD_t* file, H5FD_mem_t kind, hid_t, haddr_t offset, std::size_t bytes, void* into) {
  try {
    if (offset < kTooLarge &&
        static_cast<DriverFile*>(file)->read(static_cast<Index>(offset), {static_cast<char*>(into), bytes},
                                             kind != H5FD_MEM_DRAW))
      return 0;
    H5Epush2(H5E_DEFAULT, "", "", 0, H5E_ERR_CLS, H5E_IO, H5E_READERROR,
             "it lies beyond the end of the file");
  } catch (const std::exception& failure) {
    H5Epush2(H5E_DEFAULT, "", "", 0, H5E_ERR_CLS, H5E_IO, H5E_READERROR, "%s", failure.what());
  }
  return -1;
}

hid_t registerDriver() {
  H5FD_class_t driver{};
#ifdef H5FD_CLASS_VERSION
  driver.version = H5FD_CLASS_VERSION;
  driver.value = H5_VFD_RESERVED;
#endif
  driver.name = "lamina";
  driver.maxaddr = kTooLarge;
  driver.fc_degree = H5F_CLOSE_WEAK;
  driver.fapl_size = sizeof(DriverSettings);
  driver.fapl_get = [](H5FD_t* file) {
    void* const copy = H5allocate_memory(sizeof(DriverSettings), false);
    if (copy != nullptr) *static_cast<DriverSettings*>(copy) = static_cast<DriverFile*>(file)->settings();
    return copy;
  };
  driver.open = openDriverFile;
  driver.close = [](H5FD_t* file) -> herr_t {
    std::default_delete<DriverFile>()(static_cast<DriverFile*>(file));
    return 0;
  };
  driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t) {
    return static_cast<const DriverFile*>(file)->stated_end;
  };
  driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) -> herr_t {
    static_cast<DriverFile*>(file)->stated_end = end;
    return 0;
  };
  driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) -> haddr_t {
    return static_cast<const DriverFile*>(file)->size();
  };
  driver.read = readDriverFile;
  driver.write = [](H5FD_t*, H5FD_mem_t, hid_t, haddr_t, std::size_t, const void*) -> herr_t { return -1; };
  return H5FDregister(&driver);
}

}  // namespace

void useDriver(hid_t file_access, DriverFiles& files) {
  static const hid_t driver = registerDriver();
  const DriverSettings settings{&files};
  H5Pset_driver(file_access, driver, &settings);
}

}  // namespace lamina::io::hdf5
