#include "io/dicom/dicom.h"

#include <set>

#include "io/arrays/chunked_source.h"
#include "io/dicom/elements.h"
#include "io/dicom/series.h"
#include "io/opening.h"
#include "io/sequence/names.h"
#include "io/words.h"

namespace lamina::io {
namespace dicom {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// One rescale cannot describe frames that each have their own, so those are read as their real values.
StackInfo infoToRead(StackInfo info) {
  if (!info.rescale) info.type = SampleType::Float32;
  return info;
}

class FrameSource final : public ChunkedSource {
 public:
  FrameSource(const std::filesystem::path& path, FrameStack stack)
      : ChunkedSource(path, infoToRead(stack.info),
                      {{1, stack.info.shape.c, 1, stack.info.shape.y, stack.info.shape.x}, "TZYXC"}),
        rescales_(!stack.info.rescale),
        frames_(std::move(stack.frames)) {}

 private:
  const Frame& frameAt(Index t, Index z) const { return frames_[t * info().shape.z + z]; }

  void checkUnchanged(const Box& slice) const override {
    const File unchanged(frameAt(slice.t, slice.z.begin).instance->stamp);
  }

  Piece decode(const Shape& place) const override {
    const Frame& frame = frameAt(place.t, place.z);
    const auto samples = std::make_shared<std::string>(decodeFrame(frame));
    if (!rescales_) return {samples, reinterpret_cast<std::byte*>(samples->data())};
    Piece piece = newPiece(chunkBytes());
    auto* const real = reinterpret_cast<float*>(piece.get());
    visitType(frame.instance->format.type, [&]<class T>(T) {
      const auto* const stored = reinterpret_cast<const T*>(samples->data());
      for (std::size_t i = 0; i < samples->size() / sizeof(T); ++i) {
        real[i] = static_cast<float>(static_cast<double>(stored[i]) * frame.rescale.slope +
                                     frame.rescale.intercept);
      }
    });
    return piece;
  }

  bool rescales_;
  std::vector<Frame> frames_;
};

Dataset datasetOf(std::vector<Frame> frames, const std::filesystem::path& path, Opening& opening) {
  if (frames.empty()) {
    throw fileError(path,
                    "is DICOM, but holds no whole picture. It is a report or a plan, or it is truncated.");
  }
  Dataset dataset{.format = "DICOM"};
  std::vector<std::shared_ptr<ChunkedSource>> compressed;
  for (FrameStack& stack : sortIntoStacks(std::move(frames), path, opening)) {
    if (!opening.allowsPartial()) checkFrame(stack.frames.front());
    const Instance& first = *stack.frames.front().instance;
    dataset.metadata += concat("Series ", dataset.series.size(), "\n", first.metadata, "\n");
    const auto source = std::make_shared<FrameSource>(path, std::move(stack));
    dataset.series.push_back({first.series_name, source});
    if (first.format.compression != Compression::None) compressed.push_back(source);
  }
  ChunkedSource::verify(compressed, opening);
  return dataset;
}

bool hasSuffix(const std::filesystem::path& path, std::string_view suffixes) {
  return isAmong(lowerCase(toUtf8(path.extension())), suffixes);
}

bool isIndex(const std::filesystem::path& path) {
  return lowerCase(toUtf8(path.filename())) == "dicomdir";
}

/// Scanners and discs keep their files in subfolders. Those are entered if `folder` has an index, or no
/// files but documents.
void listFiles(const std::filesystem::path& folder, bool indexed, int depth, Paths& files) {
  Paths folders;
  const std::size_t before = files.size();
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(folder, ignored), end; entry != end;
       entry.increment(ignored)) {
    if (toUtf8(entry->path().filename()).starts_with('.')) continue;
    if (isIndex(entry->path())) {
      indexed = true;
    } else if (entry->is_regular_file(ignored)) {
      if (!hasSuffix(entry->path(), ".txt .md .pdf .htm .html .xml .json .csv .log .ini .db"))
        files.push_back(entry->path());
    } else if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) {
      folders.push_back(entry->path());
    }
  }
  if ((!indexed && files.size() > before) || depth == (indexed ? 8 : 3)) return;
  for (const std::filesystem::path& inner : folders) listFiles(inner, indexed, depth + 1, files);
}

/// Tries a few of the files, so that a folder of thousands of other pictures is not held up.
bool isMostlyDicom(const Paths& files) {
  constexpr std::size_t kTried = 16;
  Index dicom = 0;
  Index pictures = 0;
  for (std::size_t i = 0, tried = std::min(kTried, files.size()); i < tried; ++i) {
    const std::filesystem::path& path = files[i * files.size() / tried];
    try {
      if (readElements(std::make_shared<const File>(path))) {
        ++dicom;
      } else if (hasSuffix(path, ".tif .tiff .png .jpg .jpeg .bmp")) {
        ++pictures;
      }
    } catch (const Error&) {
      continue;  // It is reported by the reader that takes the folder.
    }
  }
  return dicom > 0 && dicom >= pictures;
}

/// Nothing if the file is left out. One that is not DICOM is added to `strays`.
std::optional<std::vector<Frame>> framesOfMember(const std::filesystem::path& path, Paths& strays,
                                                 Opening& opening) {
  try {
    std::optional<std::vector<Frame>> frames = readFrames(opening.openFile(path), opening);
    if (!frames) strays.push_back(path);
    return frames;
  } catch (const Error& failure) {
    if (!opening.allowsPartial()) throw;
    opening.warn(concat(failure.what(), " It is left out."));
    return std::nullopt;
  }
}

/// A slice that was cut before its signature is known only by its name.
void reportLostSlices(const Paths& strays, const std::vector<Frame>& frames, Opening& opening) {
  if (strays.empty()) return;
  const auto pattern = [](const std::filesystem::path& path) {
    return sequence::patternOf(toUtf8(path.filename()));
  };
  std::set<std::string> patterns;
  for (const Frame& frame : frames) patterns.insert(pattern(frame.instance->stamp.path));
  for (const std::filesystem::path& path : strays) {
    if (hasSuffix(path, ".dcm .dicom .ima") || patterns.contains(pattern(path))) {
      opening.reportDamage(path, "is truncated, or is not DICOM", "It is left out");
    }
  }
}

}  // namespace
}  // namespace dicom

std::optional<Dataset> openDicom(const std::shared_ptr<const File>& file, Opening& opening) {
  std::optional<std::vector<dicom::Frame>> frames = dicom::readFrames(file, opening);
  if (!frames) return std::nullopt;
  if (frames->empty() && dicom::isIndex(file->path()))
    return openDicomSet({file->path().parent_path()}, opening);
  return dicom::datasetOf(std::move(*frames), file->path(), opening);
}

std::optional<Dataset> openMarkedDicom(const std::shared_ptr<const File>& file, Opening& opening) {
  return dicom::hasSignature(*file) ? openDicom(file, opening) : std::nullopt;
}

std::optional<Dataset> openDicomSet(const std::vector<std::filesystem::path>& paths, Opening& opening) {
  dicom::Paths files = paths.size() == 1 ? dicom::Paths() : paths;
  if (paths.size() == 1) dicom::listFiles(paths.front(), false, 0, files);
  if (!dicom::isMostlyDicom(files)) return std::nullopt;
  std::ranges::sort(files);

  std::vector<dicom::Frame> frames;
  dicom::Paths strays;
  std::vector<std::string> without_pictures;
  for (std::size_t i = 0; i < files.size(); ++i) {
    opening.job().report("open", static_cast<double>(i) / static_cast<double>(files.size()));
    std::optional<std::vector<dicom::Frame>> own = dicom::framesOfMember(files[i], strays, opening);
    if (!own) continue;
    if (own->empty()) without_pictures.push_back(toUtf8(files[i].filename()));
    std::ranges::move(*own, std::back_inserter(frames));
  }
  dicom::reportLostSlices(strays, frames, opening);
  const std::filesystem::path folder = paths.size() == 1 ? paths.front() : paths.front().parent_path();
  if (!without_pictures.empty()) {
    opening.warn(aboutFile(folder, "there is no picture in ", listBriefly(without_pictures), "."));
  }
  return dicom::datasetOf(std::move(frames), folder, opening);
}

}  // namespace lamina::io
