#include "io/tiff/directory.h"

#include "io/limits.h"

namespace lamina::io::tiff {
namespace {

constexpr Index kMaxEntries = 4096;
constexpr Index kUsualDirectoryBytes = 512;

/// 0 for a type that is not known.
Index fieldBytes(FieldType type) {
  constexpr std::array kBytes = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
  const auto index = static_cast<std::size_t>(type);
  return index < kBytes.size() ? kBytes[index] : 0;
}

Index loadUnsigned(const char* at, Index bytes, std::endian order) {
  if (bytes == 1) return loadNumber<std::uint8_t>(at, order);
  if (bytes == 2) return loadNumber<std::uint16_t>(at, order);
  if (bytes == 4) return loadNumber<std::uint32_t>(at, order);
  return static_cast<Index>(std::min<std::uint64_t>(loadNumber<std::uint64_t>(at, order), kTooLarge));
}

/// Makers' own tags often point nowhere in files that are sound.
bool matters(Tag tag) {
  return tag <= Tag::JpegTables || tag == Tag::ImageJMetadata || tag == Tag::ZeissLsm ||
         tag == Tag::MetaMorphPlanes || tag == Tag::ZeissSem || tag == Tag::FeiHelios;
}

std::string beforeZero(std::string text) {
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

}  // namespace

std::optional<Header> readHeader(const File& file) {
  const std::string_view head = file.head();
  if (head.size() < 4 || !(head.starts_with("II") || head.starts_with("MM"))) return std::nullopt;
  const std::endian order = head[0] == 'I' ? std::endian::little : std::endian::big;
  const Index version = loadUnsigned(&head[2], 2, order);
  if (version != 42 && version != 43) return std::nullopt;
  const Index word = version == 43 ? 8 : 4;
  return Header{order, version == 43, loadUnsigned(file.readBlock(word, word).data(), word, order)};
}

Directory::Directory(const File& file, const Header& header, Index offset)
    : file_(&file), order_(header.order), offset_(offset) {
  const Index word = header.big ? 8 : 4;
  const Index count_bytes = header.big ? 8 : 2;
  const Index entry_bytes = 4 + 2 * word;
  if (offset < 8) throw file.damaged("it has no list of pages");
  block_ = file.readBlock(offset, std::clamp(file.size() - offset, count_bytes, kUsualDirectoryBytes));
  entry_count_ = loadUnsigned(block_.data(), count_bytes, order_);
  if (entry_count_ < 1 || entry_count_ > kMaxEntries)
    throw file.damaged("a page claims ", entry_count_, " tags");
  const Index end = count_bytes + entry_count_ * entry_bytes;
  if (end + word > std::ssize(block_)) block_ = file.readBlock(offset, end + word);
  next_ = loadUnsigned(&block_[end], word, order_);

  entries_.reserve(entry_count_);
  for (Index at = count_bytes; at < end; at += entry_bytes) {
    Entry entry{.tag = loadNumber<Tag>(&block_[at], order_),
                .type = loadNumber<FieldType>(&block_[at + 2], order_),
                .count = loadUnsigned(&block_[at + 4], word, order_),
                .offset = offset + at + 4 + word};
    const Index bytes = checkedProduct({entry.count, fieldBytes(entry.type)});
    if (bytes > word) entry.offset = loadUnsigned(&block_[at + 4 + word], word, order_);
    if (!file.holds(entry.offset, bytes)) {
      cut_ = cut_ || matters(entry.tag);
    } else if (bytes > 0) {
      entries_.push_back(entry);
    }
  }
}

const Directory::Entry* Directory::find(Tag tag) const {
  const auto entry = std::ranges::find(entries_, tag, &Entry::tag);
  return entry == entries_.end() ? nullptr : &*entry;
}

Index Directory::count(Tag tag) const {
  const Entry* entry = find(tag);
  return entry != nullptr ? entry->count : 0;
}

std::string Directory::read(Index offset, Index bytes) const {
  const bool in_block = offset >= offset_ && offset + bytes <= offset_ + std::ssize(block_);
  return in_block ? block_.substr(offset - offset_, bytes) : file_->readBlock(offset, bytes);
}

std::vector<Index> Directory::integers(Tag tag, Range which) const {
  if (which.empty()) return {};
  const Entry* entry = find(tag);
  if (entry == nullptr || which.end > entry->count) {
    throw file_->damaged("its tag ", static_cast<int>(tag), " lacks values");
  }
  const Index bytes = fieldBytes(entry->type);
  const std::string stored = read(entry->offset + which.begin * bytes, which.size() * bytes);
  std::vector<Index> values(which.size());
  for (Index i = 0; i < which.size(); ++i) values[i] = loadUnsigned(&stored[i * bytes], bytes, order_);
  return values;
}

Directory::Fraction Directory::fraction(Tag tag) const {
  const Entry* entry = find(tag);
  if (entry == nullptr) return {};
  const std::string stored = read(entry->offset, fieldBytes(entry->type));
  if (entry->type == FieldType::Double) return {loadNumber<double>(stored.data(), order_), 1};
  if (entry->type == FieldType::Float) return {loadNumber<float>(stored.data(), order_), 1};
  if (entry->type != FieldType::Rational) return {static_cast<double>(integer(tag, 0)), 1};
  return {static_cast<double>(loadUnsigned(stored.data(), 4, order_)),
          static_cast<double>(loadUnsigned(&stored[4], 4, order_))};
}

std::optional<double> Directory::number(Tag tag) const {
  const auto [numerator, denominator] = fraction(tag);
  return denominator != 0 ? std::optional(numerator / denominator) : std::nullopt;
}

std::optional<double> Directory::reciprocal(Tag tag) const {
  const auto [numerator, denominator] = fraction(tag);
  return numerator != 0 && denominator != 0 ? std::optional(denominator / numerator) : std::nullopt;
}

std::string Directory::bytesOf(const Entry* entry) const {
  return entry != nullptr ? read(entry->offset, entry->count * fieldBytes(entry->type)) : std::string();
}

std::string Directory::bytes(Tag tag) const {
  return bytesOf(find(tag));
}

std::string Directory::text(Tag tag) const {
  return beforeZero(bytes(tag));
}

std::string Directory::lastText(Tag tag) const {
  const auto entry = std::ranges::find(entries_.rbegin(), entries_.rend(), tag, &Entry::tag);
  return beforeZero(bytesOf(entry == entries_.rend() ? nullptr : &*entry));
}

}  // namespace lamina::io::tiff
