#include "io/tiff/libtiff.h"

#include <tiffio.h>

#include <cstdarg>
#include <cstdio>

#include "io/planes.h"

namespace lamina::io::tiff {
namespace {

/// What libtiff's callbacks work on. They are called from C, so they do not throw.
struct Stream {
  const File& file;
  /// If this is empty, the file is read.
  std::string content{};
  toff_t position = 0;
  std::string complaint{};
  bool tile = false;

  static Stream& of(void* handle) { return *static_cast<Stream*>(handle); }

  static toff_t size(void* handle) {
    return of(handle).content.empty() ? of(handle).file.size() : of(handle).content.size();
  }

  static toff_t seek(void* handle, toff_t offset, int whence) {
    toff_t& at = of(handle).position;
    at = offset + (whence == SEEK_CUR ? at : whence == SEEK_END ? size(handle) : 0);
    return at;
  }

  static tmsize_t read(void* handle, void* into, tmsize_t wanted) {
    Stream& stream = of(handle);
    if (stream.position >= size(handle)) return 0;
    const std::size_t bytes = std::min<toff_t>(wanted, size(handle) - stream.position);
    try {
      if (stream.content.empty()) {
        stream.file.read(static_cast<Index>(stream.position), {static_cast<std::byte*>(into), bytes});
      } else {
        std::memcpy(into, &stream.content[stream.position], bytes);
      }
    } catch (const Error&) {
      return -1;
    }
    stream.position += bytes;
    return static_cast<tmsize_t>(bytes);
  }

  static int complain(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (of(handle).complaint.empty()) of(handle).complaint = text.data();
    return 1;
  }

  /// The JPEG and fax codecs only warn when they make up pixels.
  static int warn(TIFF* tiff, void* handle, const char* module, const char* format, va_list arguments) {
    const std::string_view from = module != nullptr ? module : "";
    const bool invented = from == "JPEGLib" || from.starts_with("Fax") ||
                          (!of(handle).tile && std::string_view(format).starts_with("Improper JPEG strip"));
    return invented ? complain(tiff, handle, module, format, arguments) : 1;
  }
};

}  // namespace

struct Libtiff::State {
  Stream stream;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff{nullptr, TIFFClose};

  State(const File& file, std::string content, const char* mode) : stream{file, std::move(content)} {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), Stream::complain, &stream);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), Stream::warn, &stream);
    tiff.reset(TIFFClientOpenExt(
        "libtiff", mode, &stream, Stream::read, [](void*, void*, tmsize_t) { return tmsize_t{-1}; },
        Stream::seek, [](void*) { return 0; }, Stream::size, nullptr, nullptr, options.get()));
    if (tiff) stream.complaint.clear();
    check(tiff != nullptr);
  }

  void check(bool done) const {
    if (done && stream.complaint.empty()) return;
    throw stream.file.damaged("its compressed pixels cannot be decoded",
                              stream.complaint.empty() ? "" : concat(" (", stream.complaint, ")"));
  }
};

// The modes: read, never map, do not chop strips, and with "h" stop after the header.
Libtiff::Libtiff(const File& file, Index directory) : state_(std::make_unique<State>(file, "", "rmch")) {
  state_->check(TIFFSetSubDirectory(state_->tiff.get(), directory) == 1);
}

Libtiff::Libtiff(const File& file, std::string content)
    : state_(std::make_unique<State>(file, std::move(content), "rmc")) {
  TIFF* const tiff = state_->tiff.get();
  std::uint16_t compression = 0;
  TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
  if (compression == COMPRESSION_JPEG) TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

Libtiff::~Libtiff() = default;

void Libtiff::decode(std::span<std::byte> stored, std::span<std::byte> rows, bool tile) {
  state_->stream.tile = tile;
  TIFF* const tiff = state_->tiff.get();
  state_->check(TIFFStripSize(tiff) == std::ssize(rows));
  std::ranges::fill(rows, std::byte{});
  state_->check(
      TIFFReadFromUserBuffer(tiff, 0, stored.data(), std::ssize(stored), rows.data(), std::ssize(rows)) == 1);
}

void Libtiff::render(Index height, Index width, Index sample, Range y, Range x, const PlaneView& into) {
  TIFF* const tiff = state_->tiff.get();
  // Asking for the page's own orientation keeps the rows in their stored order.
  std::uint16_t orientation = ORIENTATION_TOPLEFT;
  TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
  Buffer buffer;
  const PlaneView pixels = buffer.takePlane(height, width, SampleType::UInt32);
  state_->check(
      TIFFReadRGBAImageOriented(tiff, width, height, pixels.row<std::uint32_t>(0), orientation, 1) == 1);
  convertByteOrder(pixels, std::endian::little);
  gatherSamples(pixels.region(y, x).data + sample, pixels.pitch_bytes, 4, into);
}

}  // namespace lamina::io::tiff
