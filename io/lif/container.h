#pragma once

#include <map>
#include <string>

#include "io/opening.h"

// A LIF file is a block of XML and then named blocks of memory. A LOF file has one image, and its XML last.
namespace lamina::io::lif {

struct Container {
  /// UTF-8.
  std::string xml{};
  /// The part of each block of memory that is in the file. A LOF file's only block has no name.
  std::map<std::string, Range, std::less<>> blocks{};
  /// The file ends within a block.
  bool cut = false;

  /// Empty if the block is missing.
  Range block(std::string_view name) const;
};

bool isContainer(std::string_view head);

Container readContainer(const File& file, const Job& job);

}  // namespace lamina::io::lif
