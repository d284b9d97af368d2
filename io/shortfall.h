#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.h"

namespace lamina::io {

class File;
class Opening;

/// How many indices from 0 up to `count` pass `test`, if all that pass come before all that fail.
template <class Test>
Index countLeading(Index count, Test test) {
  Range unsure{0, count};
  while (!unsure.empty()) {
    const Index middle = unsure.begin + unsure.size() / 2;
    unsure = test(middle) ? Range{middle + 1, unsure.end} : Range{unsure.begin, middle};
  }
  return unsure.begin;
}

/// Opening::keepWhole for a file of many series: what they lack is gathered into one message.
class Shortfall {
 public:
  /// The largest shape that the first `whole` planes in `order` fill. Nothing if no plane is whole.
  std::optional<Shape> keep(const std::string& name, const Shape& shape, std::string_view order, Index whole);

  bool any() const { return whole_ < planes_; }
  /// "Scene 2 is opened as ..., Scene 3 is left out".
  std::string consequence() const;
  /// Reports the damage, if there is any. It is an Error in any case if no plane is whole.
  void report(const File& file, Opening& opening) const;

 private:
  Index series_ = 0;
  Index planes_ = 0;
  Index whole_ = 0;
  std::vector<std::string> causes_;
  std::vector<std::string> consequences_;
};

}  // namespace lamina::io
