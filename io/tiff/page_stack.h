#pragma once

#include <string>
#include <vector>

#include "io/dataset.h"
#include "io/key_values.h"
#include "io/opening.h"
#include "io/tiff/contents.h"

namespace lamina::io::tiff {

struct Axis {
  /// T, C or Z, at most once each, or P for stage positions and the like, which become series.
  char letter = 'Z';
  Index length = 1;
};

/// What a kind of TIFF says that its pages are.
struct PageStack {
  std::string name{};
  /// The shape is that of one page, whose samples are channels.
  StackInfo info{};
  /// Slowest first.
  std::vector<Axis> axes{};
  /// In the order of the axes. Those that the list is short of are missing.
  std::vector<PageRef> pages{};
  /// For applyNotes.
  KeyValues notes{};
};

/// kTooLarge if it overflows.
Index pageCount(const std::vector<Axis>& axes);

/// Adds the stack's series to `dataset`, and reports the pages that are missing as damage to `path`.
void addSeries(Dataset& dataset, const std::filesystem::path& path, PageStack stack, Opening& opening);

}  // namespace lamina::io::tiff
