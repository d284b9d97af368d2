#include "io/hdf5/worker/downgrade.h"

#include <bit>
#include <stdexcept>
#include <vector>

#include "io/byte_order.h"
#include "io/hdf5/worker/checksum.h"
#include "io/limits.h"

namespace lamina::io::hdf5 {
namespace {

constexpr Index kChecksumBytes = 4;
/// A signature, a version and a type, with which each part of an index begins.
constexpr Index kPrefixBytes = 6;

void requireSound(bool condition) {
  if (!condition) throw std::out_of_range("damaged");
}

Index bytesToHold(Index number) {
  return divideUp(static_cast<Index>(std::bit_width(static_cast<std::uint64_t>(number))), 8);
}

}  // namespace

/// One structure. What lies outside it, and a wrong checksum, is std::out_of_range.
class Downgrader::Block {
 public:
  explicit Block(std::string content) : bytes(std::move(content)) {}

  /// Little-endian. The undefined address gives one that no file has.
  Index number(Index at, Index count = 1) const {
    std::uint64_t value = 0;
    for (Index i = count - 1; i >= 0; --i) value = value << 8 | static_cast<std::uint8_t>(bytes.at(at + i));
    return static_cast<Index>(std::min<std::uint64_t>(value, kTooLarge));
  }

  /// Where the checksum is, if the block ends with it.
  Index end() const { return std::ssize(bytes) - kChecksumBytes; }

  void verify(Index checksum_at) const {
    requireSound(number(checksum_at, kChecksumBytes) == checksumOf(bytes.substr(0, checksum_at)));
  }

  /// After verify().
  void seal(Index checksum_at) {
    storeNumber(&bytes[checksum_at], checksumOf(bytes.substr(0, checksum_at)), std::endian::little);
  }

  /// Returns whether the library can then read the datatype at `at`.
  bool downgradeType(Index at) {
    constexpr Index kEnumeration = 8;
    constexpr Index kKnownVersion = 3;
    if (number(at) >> 4 > kKnownVersion && number(at) % 16 == kEnumeration)
      bytes[at] = kKnownVersion << 4 | kEnumeration;
    return number(at) >> 4 <= kKnownVersion;
  }

  std::string bytes;
};

/// Each is an address, a size and more. The room that a shorter size frees is left unused.
struct Downgrader::Records {
  Index bytes = 0;
  /// Where the bytes of the size that are dropped begin, and how many they are.
  Index cut_at = 0;
  Index cut_bytes = 0;

  /// The library takes those of an array as one run, and those of a tree from their old places.
  void narrow(Block& block, Index begin, Index count, bool as_one_run) const {
    requireSound(cut_bytes >= 0 && bytes > cut_at + cut_bytes && begin + count * bytes <= block.end());
    for (Index i = 0; i < count; ++i) {
      const std::string record = block.bytes.substr(begin + i * bytes, bytes).erase(cut_at, cut_bytes);
      block.bytes.replace(begin + i * (as_one_run ? std::ssize(record) : bytes), record.size(), record);
    }
  }
};

/// An extensible array.
struct Downgrader::Array {
  Records records{};
  /// Where the records of a data block begin.
  Index block_prefix_bytes = 0;
  Index least_block_records = 0;
  Index page_records = 0;
};

struct Downgrader::Tree {
  Records records{};
  /// Of the count of a node's own records.
  Index count_bytes = 0;
  /// Of a pointer to a node, by that node's depth.
  std::vector<Index> pointer_bytes{};
};

void Downgrader::translate(Index offset, std::string& bytes) {
  pointers_left_ = file_bytes_ / kChecksumBytes;
  try {
    if (base_ < 0 && bytes.starts_with("\x89HDF")) superblock(offset);
    if (bytes.starts_with("OHDR")) objectHeader(offset, bytes);
    if (const auto found = expected_.find(offset); found != expected_.end()) {
      Block block(bytes);
      std::function(found->second)(block);
      bytes = std::move(block.bytes);
    }
  } catch (const std::out_of_range&) {
    return;
  }
  const auto last = patches_.lower_bound(offset + std::ssize(bytes));
  for (auto patch = patches_.lower_bound(offset); patch != last; ++patch)
    bytes[patch->first - offset] = patch->second;
}

void Downgrader::expect(Index address, std::function<void(Block&)> translate) {
  const Index offset = checkedSum({base_, address});
  if (offset >= file_bytes_) return;
  requireSound(--pointers_left_ >= 0);
  expected_[offset] = std::move(translate);
}

void Downgrader::superblock(Index offset) {
  const Block block(read_(offset, 16));
  const Index sizes_at = block.number(8) < 2 ? 13 : 9;
  requireSound(block.number(sizes_at) > 0);
  base_ = offset;
  address_bytes_ = block.number(sizes_at);
  length_bytes_ = block.number(sizes_at + 1);
}

void Downgrader::objectHeader(Index offset, const std::string& start) {
  const Block prefix(start);
  const Index flags = prefix.number(5);
  const Index size_at = 6 + ((flags & 32) != 0 ? 16 : 0) + ((flags & 16) != 0 ? 4 : 0);
  const Index begin = size_at + (1 << flags % 4);
  const Index bytes = checkedSum({begin, prefix.number(size_at, begin - size_at), kChecksumBytes});
  requireSound(bytes <= kMaxMetadataBytes);
  const std::string stored = bytes <= std::ssize(start) ? start.substr(0, bytes) : read_(offset, bytes);
  Block block(stored);
  messages(block, begin, (flags & 4) != 0);
  for (Index i = 0; i < std::ssize(stored); ++i) {
    if (block.bytes[i] != stored[i]) patches_[offset + i] = block.bytes[i];
  }
}

void Downgrader::messages(Block& block, Index begin, bool ordered) {
  enum Type : std::uint8_t { Nothing = 0, Datatype = 3, Layout = 8, Attribute = 12, Continuation = 16 };
  block.verify(block.end());
  const Index head_bytes = ordered ? 6 : 4;
  for (Index at = begin; at + head_bytes <= block.end(); at += head_bytes + block.number(at + 1, 2)) {
    const Index type = block.number(at);
    const Index body = at + head_bytes;
    if (const bool shared = (block.number(at + 3) & 2) != 0; shared) continue;
    if (type == Datatype) block.downgradeType(body);
    if (type == Layout && block.number(body) == 5) layout(block, body);
    if (type == Continuation) {
      expect(block.number(body, address_bytes_),
             [this, ordered](Block& next) { messages(next, 4, ordered); });
    }
    // One attribute of an unknown type would keep the library from reading the others.
    if (type == Attribute && block.number(body) == 3 && block.number(body + 1) % 2 == 0 &&
        !block.downgradeType(body + 9 + block.number(body + 2, 2))) {
      block.bytes[at] = Nothing;
    }
  }
  block.seal(block.end());
}

void Downgrader::layout(Block& block, Index at) {
  enum Indexing : std::uint8_t { FixedArray = 3, ExtensibleArray = 4, BTree = 5 };
  constexpr Index kChunked = 2;
  block.bytes[at] = 4;
  if (block.number(at + 1) != kChunked) return;
  const Index dimensions = block.number(at + 3);
  const Index each_bytes = block.number(at + 4);
  Index chunk_bytes = 1;
  at += 5;
  for (Index i = 0; i < dimensions; ++i, at += each_bytes)
    chunk_bytes = checkedProduct({chunk_bytes, block.number(at, each_bytes)});
  const Index size_bytes = bytesToHold(chunk_bytes) + 1;
  const auto follow = [&](Index settings_bytes, void (Downgrader::*header)(Block&, Index)) {
    expect(block.number(at + 1 + settings_bytes, address_bytes_), [this, header, size_bytes](Block& next) {
      next.verify(next.end());
      constexpr Index kFilteredInArray = 1;
      constexpr Index kFilteredInTree = 11;
      if (next.number(5) == kFilteredInArray || next.number(5) == kFilteredInTree)
        (this->*header)(next, size_bytes);
    });
  };
  // The other kinds of index are the same in both versions.
  if (block.number(at) == FixedArray) follow(1, &Downgrader::fixedArray);
  if (block.number(at) == ExtensibleArray) follow(5, &Downgrader::extensibleArray);
  if (block.number(at) == BTree) follow(6, &Downgrader::tree);
}

void Downgrader::expectRecords(Index address, const Records& records, Index begin) {
  expect(address, [records, begin](Block& block) {
    block.verify(block.end());
    records.narrow(block, begin, (block.end() - begin) / std::max<Index>(records.bytes, 1), true);
    block.seal(block.end());
  });
}

void Downgrader::expectPages(Index address, const Records& records, Index count, Index page_records) {
  const Index page_bytes = checkedSum({checkedProduct({page_records, records.bytes}), kChecksumBytes});
  for (Index page = 0; page <= (count - 1) / page_records && checkedSum({base_, address}) < file_bytes_;
       ++page) {
    expectRecords(address, records, 0);
    address = checkedSum({address, page_bytes});
  }
}

void Downgrader::fixedArray(Block& header, Index size_bytes) {
  const Records records{header.number(6), address_bytes_ + size_bytes, length_bytes_ - size_bytes};
  const Index page_records = Index{1} << header.number(7) % 32;
  const Index count = header.number(8, length_bytes_);
  const Index address = header.number(8 + length_bytes_, address_bytes_);
  const Index prefix_bytes = kPrefixBytes + address_bytes_;
  if (count <= page_records) return expectRecords(address, records, prefix_bytes);
  const Index bitmap_bytes = (count - 1) / page_records / 8 + 1;
  expectPages(checkedSum({address, prefix_bytes, bitmap_bytes, kChecksumBytes}), records, count,
              page_records);
}

void Downgrader::extensibleArray(Block& header, Index size_bytes) {
  const Array array{.records = {header.number(6), address_bytes_ + size_bytes, length_bytes_ - size_bytes},
                    .block_prefix_bytes = kPrefixBytes + address_bytes_ + divideUp(header.number(7), 8),
                    .least_block_records = header.number(9),
                    .page_records = Index{1} << header.number(11) % 32};
  const Index own_records = header.number(8);
  const auto least_pointers = static_cast<unsigned>(header.number(10));
  expect(header.number(header.end() - address_bytes_, address_bytes_), [=, this](Block& index) {
    index.verify(index.end());
    Index at = kPrefixBytes + address_bytes_;
    array.records.narrow(index, at, own_records, true);
    at += own_records * array.records.bytes;
    // It points to the data blocks of the first super blocks itself.
    for (unsigned i = 2; i < 2 * least_pointers; ++i, at += address_bytes_)
      expectRecords(index.number(at, address_bytes_), array.records, array.block_prefix_bytes);
    for (Index rank = 2 * std::countr_zero(least_pointers); at < index.end(); ++rank, at += address_bytes_) {
      requireSound(rank < 64);
      expect(index.number(at, address_bytes_), [=, this](Block& block) { superBlock(block, array, rank); });
    }
    index.seal(index.end());
  });
}

void Downgrader::superBlock(Block& block, const Array& array, Index rank) {
  block.verify(block.end());
  const Index count = array.least_block_records << (rank + 1) / 2;
  for (Index i = Index{1} << rank / 2; i > 0; --i) {
    const Index address = block.number(block.end() - i * address_bytes_, address_bytes_);
    if (count <= array.page_records) {
      expectRecords(address, array.records, array.block_prefix_bytes);
    } else {
      expectPages(checkedSum({address, array.block_prefix_bytes, kChecksumBytes}), array.records, count,
                  array.page_records);
    }
  }
}

void Downgrader::tree(Block& header, Index size_bytes) {
  const Index room = header.number(6, 4) - kPrefixBytes - kChecksumBytes;
  const Index record_bytes = std::max<Index>(header.number(10, 2), 1);
  const Index depth = header.number(12, 2);
  requireSound(room > 0 && depth < 64);
  Index most_below = room / record_bytes;
  Tree tree{{record_bytes, address_bytes_ + size_bytes, length_bytes_ - size_bytes}, bytesToHold(most_below)};
  // A pointer to a node that is no leaf also counts all the records under it.
  tree.pointer_bytes = {address_bytes_ + tree.count_bytes};
  for (Index level = 1; level < depth; ++level) {
    const Index most_own = (room - tree.pointer_bytes.back()) / (record_bytes + tree.pointer_bytes.back());
    most_below = checkedSum({checkedProduct({most_own + 1, most_below}), most_own});
    tree.pointer_bytes.push_back(tree.pointer_bytes.front() + bytesToHold(most_below));
  }
  expectNode(header.number(16, address_bytes_), tree, depth, header.number(16 + address_bytes_, 2));
}

void Downgrader::expectNode(Index address, const Tree& tree, Index depth, Index count) {
  expect(address, [=, this](Block& node) {
    requireSound(count <= node.end());
    const Index pointers_at = kPrefixBytes + count * tree.records.bytes;
    const Index pointer_bytes = depth > 0 ? tree.pointer_bytes[depth - 1] : 0;
    const Index end = pointers_at + (count + 1) * pointer_bytes;
    node.verify(end);
    tree.records.narrow(node, kPrefixBytes, count, false);
    for (Index at = pointers_at; at < end; at += pointer_bytes) {
      expectNode(node.number(at, address_bytes_), tree, depth - 1,
                 node.number(at + address_bytes_, tree.count_bytes));
    }
    node.seal(end);
  });
}

}  // namespace lamina::io::hdf5
