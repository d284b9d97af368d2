#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.h"

namespace lamina::io::nd2 {

/// A tree of metadata. Version 2 stores it as XML, and version 3 in a binary form.
struct Variant {
  std::string name{};
  /// Numbers as text, truth as 0 or 1, and byte arrays as they are.
  std::string value{};
  bool is_bytes = false;
  std::vector<Variant> children{};

  /// The first child of that name, or else an empty variant.
  const Variant& operator[](std::string_view child) const;
  bool empty() const { return value.empty() && children.empty(); }
  /// What is inside any wrappers that hold just one list.
  const Variant& unwrapped() const;

  std::optional<double> number() const;
  /// 0 unless it is an integer above that.
  Index count() const;
  /// Item `index` of a list of flags, which is true if the list is empty.
  bool flag(Index index) const;
};

/// The tree in the data of a chunk, without its wrappers.
Variant parseVariant(const File& file, std::string_view data);

/// Indented lines of "name = value".
std::string formatVariant(const Variant& variant, int depth = 0);

}  // namespace lamina::io::nd2
