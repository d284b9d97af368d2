#pragma once

#include <memory>
#include <vector>

#include "io/arrays/type_code.h"
#include "io/file.h"
#include "io/key_values.h"
#include "io/worker/worker.h"

namespace lamina::io::hdf5 {

/// Some of a dataset's values, which lie outside it.
struct Part {
  /// As the dataset names it.
  std::string file{};
  /// For a virtual dataset, the dataset in that file. Otherwise the file has bare values.
  std::string dataset{};
  /// Where bare values end.
  Index end = 0;
};

/// How a dataset is stored. Lists have a value for each dimension, slowest first.
struct Storage {
  std::vector<Index> lengths{};
  /// Empty unless it is stored in chunks. None is longer than the dataset.
  std::vector<Index> chunk{};
  /// Nothing unless it holds plain numbers.
  std::optional<TypeCode> code{};
  /// Where it lies, if that is in one piece and as `code` says.
  std::optional<Index> offset{};
  std::vector<Part> parts{};
};

/// A box of a dataset, and the array whose corner it is read into.
struct Slab {
  std::vector<Index> start{};
  std::vector<Index> count{};
  std::vector<Index> room{};
};

/// An open HDF5 file, for any number of threads. A wrong address in the file can crash or hang the library,
/// so that runs in workers. Every function throws Error.
class Archive {
 public:
  /// Reports a file that is truncated.
  Archive(std::shared_ptr<const File> file, Opening& opening);

  const std::shared_ptr<const File>& file() const { return file_; }

  struct Listing {
    /// Paths from "/".
    std::vector<std::string> datasets{};
    /// What cannot be opened, and links to other files, each with the reason.
    std::vector<std::string> left_out{};
  };
  Listing list(const Job& job) const;
  Storage storage(const std::string& path) const;
  /// Of a group or a dataset, if it exists. Each is text, with spaces between the elements of an array.
  KeyValues attributes(const std::string& path) const;
  /// The whole of Slab::room, as Storage::code says.
  std::string read(const std::string& path, const Slab& slab, SampleType type) const;

 private:
  std::shared_ptr<const File> file_;
  Workers workers_;
};

}  // namespace lamina::io::hdf5
