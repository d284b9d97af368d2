#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "io/raw_format.h"
#include "io/source.h"

namespace lamina::io {

class File;
class Opening;

/// The bytes of an array, however they are stored, for any number of threads.
class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// How many bytes are whole.
  virtual Index size() const = 0;
  /// What is asked for lies within size(). Throws Error.
  virtual void read(Index offset, std::span<std::byte> into) const = 0;
  /// As File::checkUnchanged.
  virtual void checkUnchanged() const = 0;
};

std::shared_ptr<const Stream> fileStream(std::shared_ptr<const File> file);
/// For `bytes` that were decoded from `file`.
std::shared_ptr<const Stream> memoryStream(std::shared_ptr<const File> file, std::string bytes);

/// As openRaw. It also suits orders of axes that scatter each plane over the whole array.
std::shared_ptr<const Source> openStream(const std::filesystem::path& path,
                                         std::shared_ptr<const Stream> stream, StackInfo info,
                                         const RawLayout& layout, Opening& opening);

}  // namespace lamina::io
