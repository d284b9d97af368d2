#pragma once

#include <memory>
#include <string_view>

#include "figure/raster.h"

struct FT_FaceRec_;
struct FT_LibraryRec_;

namespace lamina::figure {

/// The typeface of figures, at one size. It is built into the program, so a figure is the same on a machine
/// with no fonts. One thread at a time uses it.
class Font {
 public:
  explicit Font(int size_pixels);

  /// That of every line.
  int height() const { return ascent_ + descent_; }
  /// One line of UTF-8, on nothing. It ends in dots if it would be wider than `most_width`.
  Raster write(std::string_view text, Rgb colour, int most_width);

 private:
  /// Of the letter, which it leaves in the face's slot.
  int loadAdvance(char32_t letter);
  int widthOf(std::u32string_view letters);

  std::shared_ptr<FT_LibraryRec_> library_;
  std::shared_ptr<FT_FaceRec_> face_;
  int ascent_;
  int descent_;
};

}  // namespace lamina::figure
