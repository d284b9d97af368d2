#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.h"
#include "core/job.h"
#include "io/file.h"

namespace lamina::io {

/// One call of open(), as a reader sees it: the way to files, warnings and the rules for damage.
class Opening {
 public:
  Opening(bool allow_partial, Job job, bool verify = false)
      : allow_partial_(allow_partial), verify_(verify), job_(std::move(job)) {}

  bool allowsPartial() const { return allow_partial_; }
  /// Whether to decode that many bytes now, so that damage is found before the first read.
  bool verifies(Index bytes) const { return verify_ || bytes <= Index{16} << 20; }
  const Job& job() const { return job_; }

  /// Opens a file that the dataset is made of, so that it counts in the dataset's identity.
  std::shared_ptr<const File> openFile(const std::filesystem::path& path);
  /// Takes over the files and warnings of `part`, which opened one file of a set.
  void absorb(const Opening& part);

  void warn(std::string message) { warnings_.push_back(std::move(message)); }

  /// Throws Error unless damage is allowed; then it warns, and the reader carries on.
  /// reportDamage(path, "lacks 2 of its 9 files", "Their planes are black").
  void reportDamage(const std::filesystem::path& path, std::string_view cause, std::string_view consequence);

  bool foundDamage() const { return found_damage_; }

  /// For a stack of which only the first `whole` planes in `order` (plane_order.h) are there. Reports that,
  /// unless it is all of them, and returns the largest shape that those planes fill.
  Shape keepWhole(const std::filesystem::path& path, Shape shape, std::string_view order, Index whole);

  const std::vector<FileStamp>& files() const { return files_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  bool allow_partial_;
  bool verify_;
  Job job_;
  bool found_damage_ = false;
  std::vector<FileStamp> files_;
  std::vector<std::string> warnings_;
};

/// "a, b, c and 7 more", for a message.
std::string listBriefly(const std::vector<std::string>& items);

}  // namespace lamina::io
