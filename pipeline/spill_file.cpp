// Each band of rows has a place in the file that would hold it uncompressed, and uses only the start of that.
// So a band can be rewritten, and the file system allots nothing for the rest.

#include "pipeline/spill_file.h"

#include <lz4.h>

#include <cstdlib>
#include <numeric>
#include <random>
#include <system_error>

#include "core/thread_pool.h"
#include "io/file_error.h"
#include "io/system.h"

namespace lamina {
namespace {

constexpr Index kBandBytes = Index{128} << 10;
constexpr Index kDiskBlockBytes = 4096;

bool isAllZero(std::span<const std::byte> bytes) {
  return bytes.front() == std::byte{0} && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

class SpillFile final : public Spill {
 public:
  explicit SpillFile(const BlockShape& shape)
      : Spill(shape),
        row_bytes_(shape.box.x.size() * sampleBytes(shape.type)),
        band_rows_(std::clamp<Index>(kBandBytes / row_bytes_, 1, shape.box.y.size())),
        bands_(divideUp(shape.box.y.size(), band_rows_)),
        stored_bytes_(bands_ * shape.box.z.size()),
        threads_(static_cast<int>(std::min<Index>(bands_, availableCores()))) {
    std::random_device random;
    const std::filesystem::path path = folder_ / concat("lamina-", random(), "-", random(), ".spill");
    onDisk([&] {
      file_.emplace(path, io::system::Handle::Mode::Scratch);
      std::filesystem::remove(path);
    });
  }

  Index bandRows() const override { return band_rows_; }
  Index diskBytes() const override {
    return std::transform_reduce(stored_bytes_.begin(), stored_bytes_.end(), Index{0}, std::plus(),
                                 [](Index bytes) { return roundUp(bytes, kDiskBlockBytes); });
  }

  void read(const Box& slice, const PlaneView& into) const override {
    forEachBand(slice, [&](const Band& band) {
      load(band);
      const Range rows = band.rows.within(slice.y);
      copyPlane(band.part(rows, slice.x), rowsOf(into, slice, rows));
    });
  }

  void write(const Box& slice, const PlaneView& from) override {
    forEachBand(slice, [&](const Band& band) {
      const Range rows = band.rows.within(slice.y);
      if (rows != band.rows || slice.x != box().x) load(band);
      copyPlane(rowsOf(from, slice, rows), band.part(rows, slice.x));
      store(band);
    });
  }

  void edit(Index z, const std::function<void(std::span<std::uint32_t>)>& change) override {
    forEachBand(box().slice(z), [&](const Band& band) {
      if (stored_bytes_[band.number] == 0) return;
      load(band);
      change({band.plane.row<std::uint32_t>(0), band.plain.size() / sizeof(std::uint32_t)});
      store(band);
    });
  }

 private:
  /// A band, and memory to handle it in.
  struct Band {
    Index number = 0;
    Range rows{};
    PlaneView plane{};
    std::span<std::byte> plain{};
    std::span<std::byte> packed{};

    PlaneView part(Range y, Range x) const {
      return plane.region({y.begin - rows.begin, y.end - rows.begin}, x);
    }
  };

  static PlaneView rowsOf(const PlaneView& plane, const Box& slice, Range rows) {
    return plane.region({rows.begin - slice.y.begin, rows.end - slice.y.begin}, {0, plane.width});
  }

  void forEachBand(const Box& slice, const std::function<void(const Band&)>& visit) const {
    const Range bands{slice.y.begin / band_rows_, divideUp(slice.y.end, band_rows_)};
    const Index tasks = std::min<Index>(bands.size(), threads_.size());
    threads_.forEach(tasks, [&](Index task) {
      std::vector<std::byte> memory(2 * band_rows_ * row_bytes_);
      for (Index band = bands.begin + task; band < bands.end; band += tasks) {
        const Range rows = Range{band * band_rows_, (band + 1) * band_rows_}.within(box().y);
        const std::size_t bytes = rows.size() * row_bytes_;
        visit({slice.z.begin * bands_ + band,
               rows,
               {memory.data(), row_bytes_, rows.size(), box().x.size(), type()},
               std::span(memory).first(bytes),
               std::span(memory).last(bytes)});
      }
    });
  }

  Index placeOf(const Band& band) const {
    return band.number * roundUp(band_rows_ * row_bytes_, kDiskBlockBytes);
  }
  static char* chars(std::span<std::byte> bytes) { return reinterpret_cast<char*>(bytes.data()); }

  void load(const Band& band) const {
    const int size = static_cast<int>(band.plain.size());
    const int stored = stored_bytes_[band.number];
    if (stored == 0) {
      std::memset(band.plain.data(), 0, size);
      return;
    }
    onDisk([&] {
      const std::span<std::byte> bytes = stored == size ? band.plain : band.packed.first(stored);
      if (file_->readAt(placeOf(band), bytes) != stored ||
          (stored < size && LZ4_decompress_safe(chars(bytes), chars(band.plain), stored, size) != size)) {
        throw std::system_error(std::make_error_code(std::errc::io_error));
      }
    });
  }

  void store(const Band& band) {
    constexpr int kHaste = 8;
    const int size = static_cast<int>(band.plain.size());
    int& stored = stored_bytes_[band.number];
    stored = 0;
    if (isAllZero(band.plain)) return;
    const int packed = LZ4_compress_fast(chars(band.plain), chars(band.packed), size, size - 1, kHaste);
    stored = packed > 0 ? packed : size;
    onDisk([&] { file_->writeAt(placeOf(band), packed > 0 ? band.packed.first(packed) : band.plain); });
  }

  void onDisk(const std::function<void()>& work) const {
    try {
      work();
    } catch (const std::system_error& error) {
      throw io::fileError(folder_, "the work does not fit in memory, and this scratch folder failed: ",
                          error.code().message(),
                          ". Set LAMINA_SCRATCH to a folder with more room, or raise --memory.");
    }
  }

  std::filesystem::path folder_ = scratchFolder();
  std::optional<io::system::Handle> file_;
  Index row_bytes_;
  Index band_rows_;
  /// In each slice.
  Index bands_;
  /// For each band: 0 if it is all zeros, and its full size if it is not compressed.
  std::vector<int> stored_bytes_;
  mutable ThreadPool threads_;
};

}  // namespace

std::filesystem::path scratchFolder() {
  for (const char* variable : {"LAMINA_SCRATCH", "TMPDIR"}) {
    const char* folder = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
    if (folder != nullptr && *folder != '\0') return folder;
  }
  // The usual temporary folder is often in memory.
  std::error_code ignored;
  return std::filesystem::is_directory("/var/tmp", ignored) ? "/var/tmp"
                                                            : std::filesystem::temp_directory_path();
}

std::shared_ptr<Spill> makeSpillFile(const BlockShape& shape) {
  return std::make_shared<SpillFile>(shape);
}

}  // namespace lamina
