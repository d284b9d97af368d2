#pragma once

#include <string_view>
#include <vector>
#include "core/box.h"

namespace lamina::io {

/// The parts of `text` between runs of `separators`.
std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators = " \t\r\n");
/// A word that is no whole number gives -1, which no length may be.
std::vector<Index> lengthsOf(const std::vector<std::string_view>& words);

/// `words` has spaces between them.
bool isAmong(std::string_view word, std::string_view words);

}  // namespace lamina::io
