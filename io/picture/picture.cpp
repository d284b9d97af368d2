#include "io/picture/picture.h"

#include <mutex>

#include "io/colours.h"
#include "io/module.h"
#include "io/opening.h"
#include "io/picture/opencv_module.h"
#include "io/picture/outline.h"
#include "io/planes.h"
#include "io/stored_source.h"

namespace lamina::io::picture {
namespace {

/// OpenCV's limits.
constexpr Index kMostPictureBytes = (Index{1} << 31) - 1;
constexpr Index kMostPicturePixels = Index{1} << 30;
constexpr Index kLongestPictureSide = 1'000'000;

Error pictureTooLarge(const File& file) {
  return file.error(
      "is beyond the limits for a single picture: 2 GiB, 2^30 pixels and a million pixels a side. ",
      "Convert it to TIFF.");
}

Decoded decodeFile(const File& file, const Outline& outline) {
  if (file.size() > kMostPictureBytes) throw pictureTooLarge(file);
  std::string bytes(file.size(), '\0');
  file.read(0, std::as_writable_bytes(std::span(bytes)));
  if (outline.prepare) outline.prepare(bytes);
  Decoded decoded = moduleFunctions<OpenCvModule>().decode(bytes);
  if (!decoded.owner) {
    throw file.error("is truncated or damaged: its ", outline.format,
                     " picture cannot be decoded. Try another copy of it.",
                     outline.format == "JPEG 2000"
                         ? " Signed samples, fewer than 8 bits, and two or over four channels "
                           "cannot be decoded either: convert such a file to TIFF."
                         : "");
  }
  return decoded;
}

/// The rarer formats are decoded to learn their size.
std::optional<Outline> outlineByDecoding(const File& file) {
  using namespace std::string_view_literals;
  const std::string_view head = file.head();
  Outline outline;
  if (head.starts_with("RIFF") && head.size() >= 12 && head.substr(8, 4) == "WEBP") outline.format = "WebP";
  if (head.starts_with("\0\0\0\x0CjP  "sv) || head.starts_with("\xFF\x4F\xFF\x51"))
    outline.format = "JPEG 2000";
  if ((head.starts_with("P5") || head.starts_with("P6")) && trim(head.substr(2, 1)).empty())
    outline.format = "PNM";
  if (outline.format.empty()) return std::nullopt;
  constexpr std::size_t kWebpFlags = 20;
  if (outline.format == "WebP" && head.size() > kWebpFlags && head.substr(12, 4) == "VP8X" &&
      (head[kWebpFlags] & 2) != 0) {
    throw file.error("is an animated WebP, which Lamina does not read. Convert it to TIFF.");
  }
  const Decoded decoded = decodeFile(file, outline);
  outline.info = {.shape = {.c = decoded.samples, .y = decoded.height, .x = decoded.width},
                  .type = decoded.type};
  if (decoded.samples >= 3) outline.info.channels = rgbChannels(decoded.samples);
  if (outline.format == "PNM") {
    // The header of a second picture would follow the first one's header and pixels.
    const Index pixels = outline.info.bytes();
    outline.has_more_frames =
        file.size() > 2 * pixels &&
        file.readBlock(pixels, std::min<Index>(pixels, 4096)).find(head.substr(0, 3)) != std::string::npos;
  }
  return outline;
}

class PictureSource final : public StoredSource {
 public:
  PictureSource(std::shared_ptr<const File> file, Outline outline)
      : StoredSource(file->path(), outline.info, "TZC"),
        file_(std::move(file)),
        outline_(std::move(outline)) {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    file_->checkUnchanged();
    const Shape& shape = info().shape;
    const Decoded decoded = pixels(shape.c > 1 || slice != shape.volume(0, 0));
    // Grey with alpha comes as four samples, and colour comes backwards.
    const Index sample = shape.c == 2                  ? slice.c * (decoded.samples - 1)
                         : shape.c >= 3 && slice.c < 3 ? 2 - slice.c
                                                       : slice.c;
    if (decoded.height != shape.y || decoded.width != shape.x || decoded.type != into.type ||
        sample >= decoded.samples) {
      throw file_->damaged("its pixels do not fit its header");
    }
    const Index bytes = sampleBytes(into.type);
    gatherSamples(
        decoded.data + slice.y.begin * decoded.row_bytes + (slice.x.begin * decoded.samples + sample) * bytes,
        decoded.row_bytes, decoded.samples * bytes, into);
    for (Index y = 0; outline_.stretch > 1 && y < into.height; ++y) {
      for (std::uint8_t& value : std::span(into.row<std::uint8_t>(y), into.width)) value /= outline_.stretch;
    }
  }

  /// A picture can only be decoded whole, so it is kept when more of it is likely to be asked for.
  Decoded pixels(bool keep) const {
    const std::scoped_lock lock(mutex_);
    Decoded decoded = kept_.owner ? kept_ : decodeFile(*file_, outline_);
    if (keep) kept_ = decoded;
    return decoded;
  }

  std::shared_ptr<const File> file_;
  Outline outline_;
  mutable std::mutex mutex_;
  mutable Decoded kept_;
};

}  // namespace

std::optional<Dataset> openPicture(const std::shared_ptr<const File>& file, Opening& opening) {
  for (const auto outlineOf : {outlinePng, outlineJpeg, outlineBmp, outlineByDecoding}) {
    const std::optional<Outline> outline = outlineOf(*file);
    if (!outline) continue;
    const Shape& shape = outline->info.shape;
    if (shape.y * shape.x > kMostPicturePixels || std::max(shape.y, shape.x) > kLongestPictureSide)
      throw pictureTooLarge(*file);
    if (outline->has_more_frames) {
      opening.warn(
          aboutFile(file->path(), "has several frames, and only the first is read. Convert it to TIFF."));
    }
    return Dataset{.format = outline->format,
                   .series = {{"", std::make_shared<PictureSource>(file, *outline)}},
                   .metadata = outline->metadata,
                   .recipe = outline->recipe};
  }
  return std::nullopt;
}

}  // namespace lamina::io::picture
