#include <libdeflate.h>

#include "core/thread_pool.h"
#include "io/atomic_file.h"
#include "io/file_error.h"
#include "io/plane_order.h"
#include "io/planes.h"
#include "io/sequence/slices.h"
#include "io/tiff/dressing.h"
#include "io/tiff/tiff.h"

namespace lamina::io::tiff {
namespace {

constexpr Index kStripBytes = Index{1} << 18;
/// How much waits to be compressed, or to be written as directories.
constexpr Index kBatchBytes = Index{1} << 24;
constexpr Index kLargestClassicBytes = (Index{1} << 32) - 1;
/// On noisy pictures higher levels cost much time and save little.
constexpr int kDeflateLevel = 1;

/// Where each strip of each page went.
struct Strips {
  Index rows = 0;
  Index per_page = 0;
  std::vector<Index> offsets{};
  std::vector<Index> counts{};
};

/// Compresses strips on all cores, a batch at a time, and writes them from `offset` on.
class StripCompressor {
 public:
  StripCompressor(AtomicFile& file, Index offset, Strips& strips)
      : file_(file), offset_(offset), strips_(strips) {}

  void add(Index page, const PlaneView& plane) {
    for (Index i = 0; i < strips_.per_page; ++i) {
      const PlaneView rows =
          plane.region({i * strips_.rows, std::min((i + 1) * strips_.rows, plane.height)}, {0, plane.width});
      Waiting& strip = batch_.emplace_back();
      strip.index = page * strips_.per_page + i;
      for (Index y = 0; y < rows.height; ++y) strip.bytes.append(rows.row<char>(y), rows.rowBytes());
      batch_bytes_ += std::ssize(strip.bytes);
      if (batch_bytes_ >= kBatchBytes) flush();
    }
  }

  void flush() {
    const Index parts = std::min<Index>(divideUp(batch_bytes_, kStripBytes), availableCores());
    ThreadPool(static_cast<int>(parts)).forEach(parts, [&](Index part) {
      const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
          libdeflate_alloc_compressor(kDeflateLevel), libdeflate_free_compressor);
      if (!compressor) throw std::bad_alloc();
      for (Index i = part; i < std::ssize(batch_); i += parts) {
        std::string& bytes = batch_[i].bytes;
        std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
        packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(),
                                               packed.size()));
        bytes = std::move(packed);
      }
    });
    for (const Waiting& strip : batch_) {
      file_.writeAt(offset_, std::as_bytes(std::span(strip.bytes)));
      strips_.offsets[strip.index] = offset_;
      offset_ += strips_.counts[strip.index] = std::ssize(strip.bytes);
    }
    batch_.clear();
    batch_bytes_ = 0;
  }

 private:
  struct Waiting {
    Index index = 0;
    std::string bytes{};
  };

  AtomicFile& file_;
  Index offset_;
  Strips& strips_;
  std::vector<Waiting> batch_;
  Index batch_bytes_ = 0;
};

class StackWriter {
 public:
  StackWriter(AtomicFile& file, const StackInfo& info, const Dressing& dressing, bool compress)
      : file_(file), info_(info), dressing_(dressing), compress_(compress) {
    // ImageJ needs a plain plane in one strip, whose length must fit in 32 bits.
    const bool one_strip = !compress && info.planeBytes() <= kLargestClassicBytes / 2;
    strips_.rows = one_strip ? info.shape.y : std::min(divideUp(kStripBytes, rowBytes()), info.shape.y);
    strips_.per_page = divideUp(info.shape.y, strips_.rows);
    strips_.offsets.resize(strips_.per_page * info.shape.planes());
    strips_.counts.resize(strips_.offsets.size());
    pixels_offset_ = roundUp(kHeaderBytes + std::ssize(tagsOf(0).encode(true, 0, 0)), 16);
  }

  void writePixels(const VolumeFeed& feed) {
    StripCompressor compressor(file_, pixels_offset_, strips_);
    for (Index t = 0; t < info_.shape.t; ++t) {
      for (Index c = 0; c < info_.shape.c; ++c) {
        feed(t, c, [&](Index z, const PlaneView& plane) {
          const Index page = planeIndex(dressing_.order, info_.shape, {t, c, z});
          if (compress_) {
            compressor.add(page, plane);
          } else {
            writePlain(page, plane);
          }
        });
      }
    }
    compressor.flush();
  }

  void writeDirectories() {
    Index offset = roundUp(file_.size(), 2);
    Index pages = info_.shape.planes();
    const auto directoryBytes = [&](bool big) {
      return pages > 1 ? std::ssize(tagsOf(1).encode(big, 0, 0)) : 0;
    };
    bool big = offset + (pages - 1) * directoryBytes(false) > kLargestClassicBytes;
    if (big && dressing_.imagej && !compress_ && strips_.per_page == 1) {
      big = false;
      pages = 1;
    }
    const std::string first = encodeHeader(big) + tagsOf(0).encode(big, kHeaderBytes, pages > 1 ? offset : 0);
    file_.writeAt(0, std::as_bytes(std::span(first)));

    const Index step = directoryBytes(big);
    std::string batch;
    for (Index page = 1; page < pages; ++page, offset += step) {
      batch += tagsOf(page).encode(big, offset, page + 1 < pages ? offset + step : 0);
      if (page + 1 < pages && std::ssize(batch) < kBatchBytes) continue;
      file_.writeAt(offset + step - std::ssize(batch), std::as_bytes(std::span(batch)));
      batch.clear();
    }
  }

 private:
  Index rowBytes() const { return info_.shape.x * sampleBytes(info_.type); }

  void writePlain(Index page, const PlaneView& plane) {
    const Index offset = pixels_offset_ + page * info_.planeBytes();
    writeSamples(file_, offset, plane);
    for (Index i = 0; i < strips_.per_page; ++i) {
      const Index top = i * strips_.rows;
      strips_.offsets[page * strips_.per_page + i] = offset + top * rowBytes();
      strips_.counts[page * strips_.per_page + i] = std::min(strips_.rows, plane.height - top) * rowBytes();
    }
  }

  DirectoryWriter tagsOf(Index page) const {
    DirectoryWriter tags = page == 0 ? dressing_.tags : DirectoryWriter();
    if (page == 0) tags.setText(Tag::Software, "Lamina " LAMINA_VERSION);
    tags.setLong(Tag::Width, info_.shape.x);
    tags.setLong(Tag::Height, info_.shape.y);
    tags.setShort(Tag::BitsPerSample, 8 * sampleBytes(info_.type));
    tags.setShort(Tag::Compression, compress_ ? Compression::Deflate : Compression::None);
    tags.setShort(Tag::Photometric, Photometric::MinIsBlack);
    tags.setShort(Tag::SamplesPerPixel, 1);
    tags.setLong(Tag::RowsPerStrip, strips_.rows);
    if (!isUnsigned(info_.type))
      tags.setShort(Tag::SampleFormat, isFloat(info_.type) ? SampleFormat::Float : SampleFormat::Signed);
    const auto ofPage = [&](const std::vector<Index>& all) {
      return std::vector(all.begin() + page * strips_.per_page, all.begin() + (page + 1) * strips_.per_page);
    };
    tags.setIntegers(Tag::StripOffsets, FieldType::Long8, ofPage(strips_.offsets));
    tags.setIntegers(Tag::StripByteCounts, FieldType::Long8, ofPage(strips_.counts));
    return tags;
  }

  AtomicFile& file_;
  const StackInfo& info_;
  const Dressing& dressing_;
  bool compress_;
  Strips strips_;
  Index pixels_offset_ = 0;
};

/// Writes the first directory, the pixels without gaps, and then the other directories.
void writeTiff(AtomicFile& file, const StackInfo& info, const VolumeFeed& feed, const Dressing& dressing,
               bool compress) {
  StackWriter writer(file, info, dressing, compress);
  writer.writePixels(feed);
  writer.writeDirectories();
}

void writeAsOme(AtomicFile& file, const StackInfo& info, const VolumeFeed& feed, const SaveOptions& options) {
  writeTiff(file, info, feed, dressForOme(info, options.recipe), options.compress);
}

void writeAsImageJ(AtomicFile& file, const StackInfo& info, const VolumeFeed& feed,
                   const SaveOptions& options) {
  writeTiff(file, info, feed, dressForImageJ(info, options.recipe), options.compress);
}

}  // namespace

void saveTiff(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
              const SaveOptions& options) {
  const bool imagej =
      info.type == SampleType::UInt8 || info.type == SampleType::UInt16 || info.type == SampleType::Float32;
  sequence::saveFileOrSlices(path, info, feed, options, imagej ? writeAsImageJ : writeAsOme);
}

void saveOmeTiff(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
                 const SaveOptions& options) {
  if (info.type == SampleType::Int64 || info.type == SampleType::UInt64 || info.type == SampleType::Float16) {
    throw fileError(path, "OME-TIFF has no type for ", nameOf(info.type),
                    ". Save it as .tif, which keeps the values, or convert it first.");
  }
  sequence::saveFileOrSlices(path, info, feed, options, writeAsOme);
}

}  // namespace lamina::io::tiff
