#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/box.h"

namespace lamina::io::hdf5 {

/// Shows a library older than HDF5 2.0 the structures of that version in forms that it knows, as it reads
/// them. The file is not changed. h5py writes such files with libver='latest'.
///
/// Two things are new in them. An enumeration has a higher version and nothing else. A compressed dataset has
/// version 5 of the layout message, and its index gives each chunk's size in eight bytes, where version 4 has
/// just one more than the chunk needs. The library reads a structure before those that it points to, so each
/// one says here what to expect at those addresses. The names are those of the file format's specification.
class Downgrader {
 public:
  /// Gives fewer bytes where the file ends.
  using Reader = std::function<std::string(Index offset, Index bytes)>;

  Downgrader(Index file_bytes, Reader read) : file_bytes_(file_bytes), read_(std::move(read)) {}

  /// `bytes` are metadata that the library has asked for. What is damaged is left for the library to find.
  void translate(Index offset, std::string& bytes);

 private:
  class Block;
  struct Records;
  struct Array;
  struct Tree;

  void expect(Index address, std::function<void(Block&)> translate);
  void superblock(Index offset);
  void objectHeader(Index offset, const std::string& start);
  void messages(Block& block, Index begin, bool ordered);
  void layout(Block& block, Index at);
  void fixedArray(Block& header, Index size_bytes);
  void extensibleArray(Block& header, Index size_bytes);
  void superBlock(Block& block, const Array& array, Index rank);
  void expectRecords(Index address, const Records& records, Index begin);
  void expectPages(Index address, const Records& records, Index count, Index page_records);
  void tree(Block& header, Index size_bytes);
  void expectNode(Index address, const Tree& tree, Index depth, Index count);

  Index file_bytes_;
  Reader read_;
  /// How many more structures the one in hand may point to.
  Index pointers_left_ = 0;
  /// Addresses count from the superblock. Less than 0 until that has been read.
  Index base_ = -1;
  Index address_bytes_ = 8;
  Index length_bytes_ = 8;
  std::map<Index, std::function<void(Block&)>> expected_;
  /// The bytes of object headers that differ, since the library reads those in pieces.
  std::map<Index, char> patches_;
};

}  // namespace lamina::io::hdf5
