#include "io/arrays/array_axes.h"

#include "io/file_error.h"
#include "io/plane_order.h"
#include "io/words.h"

namespace lamina::io {

ArrayAxes::ArrayAxes(const std::filesystem::path& path, const std::vector<Index>& lengths,
                     std::string letters, std::string_view spare)
    : letters_(std::move(letters)) {
  constexpr std::size_t kMaxDimensions = 32;
  const auto refuse = [&] {
    return fileError(path, "has ", lengths.size(), " dimensions, and a stack has 1 to 5. Save a part of it.");
  };
  if (lengths.empty() || lengths.size() > kMaxDimensions) throw refuse();
  if (letters_.size() != lengths.size()) letters_.assign(lengths.size(), '?');
  std::string unused(spare);
  for (auto letter = letters_.rbegin(); letter != letters_.rend(); ++letter) {
    if (std::erase(unused, *letter) == 0) *letter = '?';
  }
  Index surplus = std::ranges::count(letters_, '?') - std::ssize(unused);
  for (std::size_t i = 0; i < letters_.size() && surplus > 0; ++i) {
    if (letters_[i] != '?' || lengths[i] != 1) continue;
    letters_[i] = '-';
    --surplus;
  }
  if (surplus > 0) throw refuse();
  for (const char letter : unused) {
    if (const std::size_t last = letters_.rfind('?'); last != std::string::npos) letters_[last] = letter;
  }
}

std::string ArrayAxes::order() const {
  std::string named = letters_;
  std::erase(named, '-');
  std::string others = "TCZYX";
  for (const char letter : named) std::erase(others, letter);
  return others + named;
}

Shape ArrayAxes::shapeOf(const std::vector<Index>& values) const {
  Shape shape;
  for (std::size_t i = 0; i < letters_.size(); ++i) {
    if (letters_[i] != '-') lengthOf(shape, letters_[i]) = values.at(i);
  }
  return shape;
}

char axisLetter(std::string_view name) {
  const std::string word = lowerCase(trim(name));
  if (isAmong(word, "t time")) return 'T';
  if (isAmong(word, "c ch channel channels")) return 'C';
  return word == "z" ? 'Z' : word == "y" ? 'Y' : word == "x" ? 'X' : '?';
}

}  // namespace lamina::io
