#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>
#include "core/stack_info.h"

namespace lamina::io {

/// Which of T, C, Z, Y and X each dimension of an array is, slowest first.
class ArrayAxes {
 public:
  /// `letters` has '?' for a dimension of unknown meaning, or is empty if all are. Those get the letters of
  /// `spare` that are not in use, the fastest dimension first. Throws Error if there are too few.
  ArrayAxes(const std::filesystem::path& path, const std::vector<Index>& lengths, std::string letters,
            std::string_view spare = "XYZCT");

  /// '-' stands for a surplus dimension of length 1.
  const std::string& letters() const { return letters_; }
  /// All five letters, as in RawLayout.
  std::string order() const;
  /// `values` has one for each dimension. An axis that the array lacks gets 1.
  Shape shapeOf(const std::vector<Index>& values) const;

 private:
  std::string letters_;
};

/// The letter for a name such as "x", "time" or "channel", or '?'.
char axisLetter(std::string_view name);

}  // namespace lamina::io
