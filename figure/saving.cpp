#include "figure/saving.h"

#include <deque>

#include "figure/mp4.h"
#include "figure/png.h"
#include "figure/renderer.h"
#include "io/atomic_file.h"
#include "io/file_error.h"
#include "io/sequence/slices.h"
#include "pipeline/job_part.h"

namespace lamina::figure {
namespace {

bool hasSuffix(const std::filesystem::path& path, std::string_view suffix) {
  return lowerCase(io::toUtf8(path.extension())) == suffix;
}

void writePngs(const std::vector<std::filesystem::path>& paths, bool overwrite, const Footage& footage) {
  std::deque<io::AtomicFile> files;
  for (std::size_t frame = 0; frame < paths.size(); ++frame) {
    io::AtomicFile& file = files.emplace_back(paths[frame], overwrite);
    file.append(encodePng(footage.draw(frame)));
    file.close();
  }
  for (io::AtomicFile& file : files) file.commit();
}

}  // namespace

bool namesMp4(const std::filesystem::path& path) {
  return hasSuffix(path, ".mp4");
}

std::vector<std::filesystem::path> filesOf(const Figure& figure, const Layout& layout,
                                           const std::filesystem::path& path) {
  if (!hasSuffix(path, ".png") && !(figure.movie && namesMp4(path))) {
    throw UsageError(
        io::aboutFile(path, "a figure is saved as .png, and a movie as .mp4 or .png. End the name with ",
                      figure.movie ? "one of those." : ".png."));
  }
  if (!figure.movie || (namesMp4(path) && canWriteMp4())) return {path};
  std::filesystem::path pattern = path;
  if (!io::sequence::numbersSlices(path)) pattern.replace_extension() += "_%04d.png";
  if (namesMp4(pattern)) pattern.replace_extension(".png");
  std::vector<std::filesystem::path> files(layout.frames.size());
  for (Index frame = 0; frame < std::ssize(files); ++frame)
    files[frame] = io::sequence::numberedPath(pattern, frame);
  return files;
}

std::vector<std::string> saveFigure(Evaluator& evaluator, const NodePtr& node, const Figure& figure,
                                    const std::filesystem::path& path, bool overwrite, const Job& job) {
  constexpr double kShareOfCounting = 0.1;
  const Job counting{job.stop,
                     [&](std::string_view what, double done) { job.report(what, done * kShareOfCounting); }};
  const Job drawing{job.stop, [&](std::string_view what, double done) {
                      job.report(what, kShareOfCounting + done * (1 - kShareOfCounting));
                    }};
  Renderer renderer(evaluator, node, figure, counting);
  const std::vector<std::filesystem::path> files = filesOf(figure, renderer.layout(), path);
  for (const std::filesystem::path& file : files) io::checkWritable(file, overwrite);
  const std::size_t frames = renderer.layout().frames.size();
  const Footage footage{frames, figure.frames_per_second, [&](std::size_t frame) {
                          return renderer.draw(frame, partOf(drawing, frame, frames));
                        }};
  namesMp4(files.front()) ? writeMp4(path, overwrite, footage, job) : writePngs(files, overwrite, footage);

  std::vector<std::string> warnings;
  if (!renderer.note().empty()) warnings.push_back(renderer.note() + ".");
  if (namesMp4(path) && !namesMp4(files.front())) {
    warnings.push_back(
        concat("MP4 needs the ffmpeg program, which is not installed. The frames are saved as ",
               io::toUtf8(files.front()), " to ", io::toUtf8(files.back().filename()), "."));
  }
  return warnings;
}

}  // namespace lamina::figure
