#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "io/arrays/stream.h"
#include "io/key_values.h"

// The voxels behind a text header. NRRD and MetaImage store them in much the same ways.
namespace lamina::io {

/// The lines of a text header, without their ends.
class LineReader {
 public:
  explicit LineReader(const File& file, Index offset = 0) : file_(file), offset_(offset) {}

  /// Nothing at the end of the file. Throws Error when the text has grown too long for a header.
  std::optional<std::string> next();
  /// The lines that are left and are not blank.
  std::vector<std::string> rest();
  /// Where the next line begins.
  Index offset() const { return offset_; }

 private:
  const File& file_;
  Index offset_;
  std::string ahead_;
};

/// A field that says where the voxels are, or 0 if it is missing. Throws Error if it is no whole number.
Index skipField(const File& header, const KeyValues& fields, std::string_view key);
/// Warns unless each word of a field of spacings is a number or stands for none. Those are then unknown.
void checkSpacingField(const File& header, std::string_view field, Opening& opening);

/// Files that each hold an equal part of an array. Names are relative to the header's folder.
struct DataFiles {
  /// 0 if the voxels follow the header.
  Index count = 0;
  std::function<std::string(Index)> name{};
};

/// `field` is a name, or "slice%03d.raw FIRST LAST STEP", or "LIST" with the names in the rest of `lines`.
DataFiles parseDataFiles(const File& header, std::string_view field, LineReader& lines);

enum class Encoding : std::uint8_t { Raw, Deflate, Bzip2, Text, Hex };

struct Payload {
  DataFiles files{};
  Encoding encoding = Encoding::Raw;
  /// Where each file is entered, and the lines that are passed over from there.
  Index start = 0;
  Index skipped_lines = 0;
  /// The length of a deflated stream, if the header states it.
  std::optional<Index> stored_bytes{};
  /// Its offset counts from after those lines, and in what a compressed stream unpacks to. With an offset of
  /// -1 the voxels are the last bytes.
  RawLayout layout{};
};

/// Text, hex and bzip2 cannot be read at random, so they are decoded into memory.
std::shared_ptr<const Source> openPayload(const std::shared_ptr<const File>& header, const StackInfo& info,
                                          Payload payload, Opening& opening);

}  // namespace lamina::io
