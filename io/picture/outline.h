#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/stack_info.h"
#include "io/file.h"

// The headers of the usual formats are read here, so that a folder of pictures opens without decoding them,
// and because OpenCV passes over truncation and loses the indices of a palette.
namespace lamina::io::picture {

struct Outline {
  std::string format{};
  StackInfo info{};
  std::string metadata{};
  std::string recipe{};
  /// If set, it changes a copy of the file so that OpenCV gives the stored values.
  std::function<void(std::string& file)> prepare{};
  /// What OpenCV multiplies samples of under 8 bits by.
  int stretch = 1;
  /// OpenCV gives only the first frame.
  bool has_more_frames = false;
};

// Each returns nothing for another format, and throws Error for a file that is truncated or damaged.
std::optional<Outline> outlinePng(const File& file);
std::optional<Outline> outlineJpeg(const File& file);
std::optional<Outline> outlineBmp(const File& file);

inline Error truncatedPicture(const File& file) {
  return file.error("is truncated: it ends before its picture does. Copy it again from the original.");
}

}  // namespace lamina::io::picture
