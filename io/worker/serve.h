#pragma once

#include <filesystem>
#include <functional>
#include <unordered_set>

#include "io/worker/message.h"

// The side of worker.h that is in the worker.
namespace lamina::io {

/// The file that a worker is asked about. Its bytes come from Lamina, which has it open.
///
/// A request may take little processor time and memory, and earns more by each part of the file that it reads
/// for the first time. So a large file is never too much, and a loop or a false length soon is.
class ServedFile {
 public:
  ServedFile(std::filesystem::path path, Index size) : path_(std::move(path)), size_(size) {}

  const std::filesystem::path& path() const { return path_; }
  Index size() const { return size_; }
  /// Gives fewer bytes where the file ends.
  std::string read(Index offset, Index bytes);

  /// Counts bytes that were read from another file. `place` tells them from all others.
  void credit(std::size_t place, Index bytes);
  /// Lets the present request take that much more.
  void allow(double cpu_s, Index memory_bytes);
  void beginRequest();

 private:
  std::filesystem::path path_;
  Index size_;
  std::unordered_set<std::size_t> places_read_;
  double cpu_s_ = 0;
  Index memory_bytes_ = 0;
  /// As they were when the limits were last set.
  double set_cpu_s_ = 0;
  Index set_memory_bytes_ = 0;
};

/// Answers the requests about one file. An Error that it throws is thrown again in Lamina.
using Answerer = std::function<Message(const std::vector<std::string>& request)>;

/// All of a worker's main().
int serve(const std::function<Answerer(ServedFile& file)>& open);

}  // namespace lamina::io
