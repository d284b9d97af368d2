#pragma once

#include <bit>
#include <optional>

#include "io/arrays/stream.h"
#include "io/key_values.h"

// A file's data elements, as GDCM finds them. It runs in a worker, since it aborts the program on most
// headers that are cut, and takes whatever memory a false length names.
namespace lamina::io::dicom {

/// Of one file.
inline constexpr Index kMaxFrames = Index{1} << 19;

/// What Lamina needs of a file. Values are text, under the standard's keywords; several have '\' between
/// them.
struct Elements {
  KeyValues values{};
  /// The functional groups of an enhanced file.
  KeyValues shared{};
  std::vector<KeyValues> per_frame{};
  std::endian byte_order = std::endian::little;
  /// The content of a deflated file. Offsets are then into this.
  std::shared_ptr<const Stream> inflated{};
  /// The bytes that are there of the pixel data: one range, or one for each compressed fragment.
  std::vector<Range> pixels{};
  bool encapsulated = false;
  bool floats = false;
  /// The pixel data is declared as 16-bit words, whatever the size of a sample.
  bool words = false;
  /// The file ends within an element.
  bool cut = false;

  /// The value that holds for one frame.
  std::string_view text(Index frame, std::string_view keyword) const;
};

/// Old files have none.
bool hasSignature(const File& file);

/// Nothing for a file that is not DICOM. Throws Error.
std::optional<Elements> readElements(const std::shared_ptr<const File>& file);

}  // namespace lamina::io::dicom
