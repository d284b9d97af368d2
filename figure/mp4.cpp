#include "figure/mp4.h"

#include <system_error>

#include "io/atomic_file.h"
#include "io/file.h"
#include "io/process.h"
#include "io/writing.h"

namespace lamina::figure {
namespace {

/// Where ffmpeg writes, until the movie is known to be whole.
struct Draft {
  explicit Draft(const std::filesystem::path& target) : path(io::temporaryBeside(absolute(target))) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    remove(path, ignored);
  }

  std::filesystem::path path;
};

// No codec is named: ffmpeg takes H.264 if it has that, with -crf, and otherwise MPEG-4, with -q:v.
std::vector<std::string> ffmpegArguments(const Raster& frame, double frames_per_second, const Draft& draft) {
  const std::string options =
      concat("-loglevel error -f rawvideo -pixel_format bgr0 -video_size ", frame.width, "x", frame.height,
             " -framerate ", frames_per_second,
             " -i pipe:0 -vf "
             "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p"
             " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 16 -q:v 2 -movflags "
             "+faststart -f mp4");
  const std::vector<std::string_view> words = split(options, ' ');
  std::vector<std::string> arguments(words.begin(), words.end());
  arguments.push_back("file:" + io::toUtf8(draft.path));
  return arguments;
}

/// Says how ffmpeg has failed, if it has.
std::optional<std::string> encodeDraft(const Draft& draft, const Footage& footage, const Job& job) {
  const std::optional<std::filesystem::path> program = io::findProgram("ffmpeg");
  if (!program) return "it is not installed";
  Raster frame = footage.draw(0);
  io::Process ffmpeg(*program, ffmpegArguments(frame, footage.frames_per_second, draft));
  std::size_t fed = 0;
  while (ffmpeg.feed(std::as_bytes(std::span(frame.pixels)), job) && ++fed < footage.frames)
    frame = footage.draw(fed);

  std::optional<std::string> failure = ffmpeg.finish(job);
  if (!failure && fed < footage.frames) failure = "it stopped reading frames";
  if (!failure && (!exists(draft.path) || file_size(draft.path) == 0)) failure = "it wrote nothing";
  std::string said(trim(ffmpeg.messages()));
  std::ranges::replace(said, '\n', ' ');
  if (failure && !said.empty()) *failure += ": " + said;
  return failure;
}

}  // namespace

bool canWriteMp4() {
  return io::findProgram("ffmpeg").has_value();
}

void writeMp4(const std::filesystem::path& path, bool overwrite, const Footage& footage, const Job& job) {
  io::AtomicFile movie(path, overwrite);
  const Draft draft(path);
  std::optional<std::string> failure;
  try {
    failure = encodeDraft(draft, footage, job);
  } catch (const std::system_error& error) {
    failure = error.code().message();
  }
  if (failure) {
    throw io::fileError(path, "ffmpeg could not make the movie (", *failure,
                        "). End the name with .png to get numbered pictures instead.");
  }
  constexpr Index kPieceBytes = 1 << 20;
  const io::File drafted(draft.path);
  for (Index at = 0; at < drafted.size(); at += kPieceBytes)
    movie.append(drafted.readBlock(at, std::min(kPieceBytes, drafted.size() - at)));
  movie.commit();
}

}  // namespace lamina::figure
