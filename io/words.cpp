#include "io/words.h"

#include <algorithm>
#include "core/text.h"

namespace lamina::io {

std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

std::vector<Index> lengthsOf(const std::vector<std::string_view>& words) {
  std::vector<Index> lengths(words.size());
  std::ranges::transform(words, lengths.begin(), [](auto word) { return parseInteger(word).value_or(-1); });
  return lengths;
}

bool isAmong(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

}  // namespace lamina::io
