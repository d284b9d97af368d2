#include "figure/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <bit>
#include <span>

#include "core/error.h"
#include "core/text.h"
#include "ops/shade.h"

namespace lamina::figure {

/// The bytes of the font file, in a source that CMake writes.
std::span<const unsigned char> fontFile();

namespace {

void checkFreeType(FT_Error error) {
  if (error != 0) throw Error(concat("FreeType cannot draw a figure's text (error ", error, ")."));
}

/// A byte that is no part of UTF-8 is taken for Latin-1, which is what old files have.
std::u32string lettersOf(std::string_view text) {
  std::u32string letters;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const std::size_t length = std::countl_one(first);
    const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
    if (length < 2 || length > std::min<std::size_t>(4, text.size()) ||
        !std::ranges::all_of(text.substr(1, length - 1), continues)) {
      letters += first < ' ' ? U' ' : first;
      text.remove_prefix(1);
      continue;
    }
    char32_t letter = first & 0x7F >> length;
    for (const char byte : text.substr(1, length - 1)) letter = letter << 6 | (byte & 0x3F);
    letters += letter;
    text.remove_prefix(length);
  }
  return letters;
}

}  // namespace

Font::Font(int size_pixels) : ascent_((size_pixels * 15 + 15) / 16), descent_((size_pixels + 3) / 4) {
  FT_Library library = nullptr;
  checkFreeType(FT_Init_FreeType(&library));
  library_.reset(library, FT_Done_FreeType);
  FT_Face face = nullptr;
  checkFreeType(FT_New_Memory_Face(library, fontFile().data(), std::ssize(fontFile()), 0, &face));
  face_.reset(face, FT_Done_Face);
  checkFreeType(FT_Set_Pixel_Sizes(face, 0, size_pixels));
}

int Font::loadAdvance(char32_t letter) {
  checkFreeType(FT_Load_Char(face_.get(), letter, FT_LOAD_DEFAULT | FT_LOAD_NO_AUTOHINT));
  return static_cast<int>((face_->glyph->advance.x + 32) / 64);
}

int Font::widthOf(std::u32string_view letters) {
  int width = 0;
  for (const char32_t letter : letters) width += loadAdvance(letter);
  return width;
}

Raster Font::write(std::string_view text, Rgb colour, int most_width) {
  std::u32string letters = lettersOf(text);
  if (int width = widthOf(letters); width > most_width) {
    for (width += loadAdvance(U'…'); width > most_width && !letters.empty(); letters.pop_back())
      width -= loadAdvance(letters.back());
    letters += U'…';
  }
  Raster line = Raster::blank(widthOf(letters), height());
  int pen = 0;
  for (const char32_t letter : letters) {
    const int advance = loadAdvance(letter);
    FT_GlyphSlot glyph = face_->glyph;
    checkFreeType(FT_Render_Glyph(glyph, FT_RENDER_MODE_NORMAL));
    const FT_Bitmap& cover = glyph->bitmap;
    Raster inked = Raster::blank(static_cast<int>(cover.width), static_cast<int>(cover.rows));
    for (int y = 0; y < inked.height; ++y) {
      for (int x = 0; x < inked.width; ++x)
        inked.at(x, y) = mixPixels(0, packPixel(colour), cover.buffer[y * cover.pitch + x]);
    }
    line.paste(inked, pen + glyph->bitmap_left, ascent_ - glyph->bitmap_top);
    pen += advance;
  }
  return line;
}

}  // namespace lamina::figure
