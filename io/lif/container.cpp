#include "io/lif/container.h"

#include "io/encoding.h"
#include "io/limits.h"

namespace lamina::io::lif {
namespace {

/// Each block begins with this and its header's size, and each field of a header with kFieldMark.
constexpr std::string_view kBlockMark{"\x70\0\0\0", 4};
constexpr char kFieldMark = '*';
constexpr Index kFirstField = 8;
constexpr Index kTextAt = kFirstField + 5;
constexpr Index kLongestBlockName = 1024;

bool beginsBlock(std::string_view bytes) {
  return std::ssize(bytes) >= kTextAt && bytes.starts_with(kBlockMark) && bytes[kFirstField] == kFieldMark;
}

Index fieldAt(std::string_view header, Index mark) {
  return loadNumber<std::uint32_t>(&header[mark + 1], std::endian::little);
}

std::string readUtf16(const File& file, Index position, Index units) {
  return loadUtf16(file.readBlock(position, 2 * units), std::endian::little);
}

/// Moves `position` past the block.
std::string takeTextBlock(const File& file, Index& position) {
  const std::string header = file.holds(position, kTextAt) ? file.readBlock(position, kTextAt) : "";
  if (!beginsBlock(header) || !file.holds(position + kTextAt, 2 * fieldAt(header, kFirstField))) {
    throw file.error(
        "is truncated or damaged: the description of its images is not whole. Copy it again from the "
        "original.");
  }
  const Index units = fieldAt(header, kFirstField);
  position += kTextAt + 2 * units;
  return readUtf16(file, position - 2 * units, units);
}

/// After the signature come two version numbers, the size of the memory, and the memory.
Container readObject(const File& file, Index position) {
  const Index begin = position + 19;
  Index end = checkedSum({begin, file.readNumber<Index>(begin - 8, std::endian::little)});
  Container container{.blocks = {{"", {begin, end}}}};
  container.xml = takeTextBlock(file, end);
  return container;
}

/// A header has the size of the memory, in 4 bytes in version 1 and in 8 since, and then the name.
void findMemory(const File& file, Index position, Container& container, const Job& job) {
  const std::string_view root = std::string_view(container.xml).substr(0, container.xml.find("<Element"));
  const bool narrow = root.find("LMSDataContainerHeader Version=\"1\"") != std::string_view::npos;
  const Index name_field = kFirstField + (narrow ? 5 : 9);
  const Index header_bytes = name_field + 5;
  while (file.holds(position, header_bytes)) {
    job.throwIfStopped();
    const std::string header = file.readBlock(position, header_bytes);
    const Index units = fieldAt(header, name_field);
    if (!beginsBlock(header) || header[name_field] != kFieldMark || units > kLongestBlockName) return;
    const Index bytes = narrow ? fieldAt(header, kFirstField)
                               : loadNumber<Index>(&header[kFirstField + 1], std::endian::little);
    const Index begin = position + header_bytes + 2 * units;
    position = checkedSum({begin, bytes});
    if (begin >= file.size() || bytes == 0) continue;
    container.blocks[readUtf16(file, begin - 2 * units, units)] = {begin, std::min(position, file.size())};
  }
  container.cut = position != file.size();
}

}  // namespace

Range Container::block(std::string_view name) const {
  const auto found = blocks.contains("") ? blocks.begin() : blocks.find(name);
  return found == blocks.end() ? Range{} : found->second;
}

bool isContainer(std::string_view head) {
  return beginsBlock(head) && head.find(std::string_view("L\0M\0S\0", 6)) != std::string_view::npos;
}

Container readContainer(const File& file, const Job& job) {
  Index position = 0;
  Container container{.xml = takeTextBlock(file, position)};
  if (container.xml == "LMS_Object_File") return readObject(file, position);
  findMemory(file, position, container, job);
  return container;
}

}  // namespace lamina::io::lif
