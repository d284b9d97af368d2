#pragma once

#include <filesystem>
#include <functional>

#include "core/job.h"
#include "figure/raster.h"

namespace lamina::figure {

/// Frames of one size, which are drawn when they are asked for.
struct Footage {
  std::size_t frames = 1;
  double frames_per_second = 10;
  std::function<Raster(std::size_t frame)> draw{};
};

/// Whether the ffmpeg program is installed.
bool canWriteMp4();

/// Has ffmpeg encode the frames. An odd side gains a black pixel, since players need even ones. Whatever is
/// thrown, an old file stays whole and no part of a new one is left.
void writeMp4(const std::filesystem::path& path, bool overwrite, const Footage& footage, const Job& job);

}  // namespace lamina::figure
