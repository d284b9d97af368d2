// One tag has the lengths of a header and of the blocks. The other has the header, which is a mark and then
// the type and count of each run of blocks, and the blocks.
#include "io/tiff/imagej_blocks.h"

#include "io/encoding.h"

namespace lamina::io::tiff {
namespace {

constexpr std::uint32_t blockType(std::string_view name) {
  return (name[0] << 24) | (name[1] << 16) | (name[2] << 8) | name[3];
}

std::string storeUtf16(std::string_view text) {
  std::string block;
  for (const char16_t code : asUtf16(text)) appendNumber(block, code);
  return block;
}

void readBlock(std::uint32_t type, std::string_view block, std::endian order, ImageJBlocks& blocks) {
  if (type == blockType("info")) blocks.info = loadUtf16(block, order);
  if (type == blockType("labl")) blocks.labels.push_back(loadUtf16(block, order));
  for (; type == blockType("rang") && block.size() >= 16; block.remove_prefix(16)) {
    blocks.ranges.push_back({loadNumber<double>(block.data(), order), loadNumber<double>(&block[8], order)});
  }
  if (type == blockType("luts") && block.size() == 768) {
    ColourMap& colours = blocks.colours.emplace_back();
    const auto level = [block](std::size_t i) { return static_cast<std::uint8_t>(block[i]); };
    for (std::size_t i = 0; i < 256; ++i) colours[i] = {level(i), level(256 + i), level(512 + i)};
  }
}

}  // namespace

ImageJBlocks readImageJBlocks(const Directory& directory) {
  const std::vector<Index> lengths = directory.integers(Tag::ImageJByteCounts);
  const std::string stored = directory.bytes(Tag::ImageJMetadata);
  const auto word = [&](Index at) { return loadNumber<std::uint32_t>(&stored[at], directory.order()); };
  ImageJBlocks blocks;
  if (lengths.empty() || lengths[0] < 4 || lengths[0] > std::ssize(stored) || word(0) != blockType("IJIJ"))
    return blocks;

  std::string_view rest = std::string_view(stored).substr(lengths[0]);
  std::size_t next = 1;
  for (Index at = 4; at + 8 <= lengths[0]; at += 8) {
    for (std::uint32_t count = word(at + 4); count > 0; --count, ++next) {
      if (next == lengths.size() || lengths[next] > std::ssize(rest)) return blocks;
      readBlock(word(at), rest.substr(0, lengths[next]), directory.order(), blocks);
      rest.remove_prefix(lengths[next]);
    }
  }
  return blocks;
}

void writeImageJBlocks(const ImageJBlocks& blocks, DirectoryWriter& directory) {
  std::string header;
  appendNumber(header, blockType("IJIJ"));
  std::string body;
  std::vector<Index> lengths = {0};
  const auto begin = [&](std::string_view type, std::size_t count) {
    if (count == 0) return false;
    appendNumber(header, blockType(type));
    appendNumber(header, static_cast<std::uint32_t>(count));
    return true;
  };
  const auto add = [&](const std::string& block) {
    body += block;
    lengths.push_back(std::ssize(block));
  };

  if (begin("info", blocks.info.empty() ? 0 : 1)) add(storeUtf16(blocks.info));
  begin("labl", blocks.labels.size());
  for (const std::string& label : blocks.labels) add(storeUtf16(label));
  if (begin("rang", blocks.ranges.empty() ? 0 : 1)) {
    std::string block;
    for (const Interval& range : blocks.ranges) {
      appendNumber(block, range.low);
      appendNumber(block, range.high);
    }
    add(block);
  }
  begin("luts", blocks.colours.size());
  for (const ColourMap& colours : blocks.colours) {
    std::string block;
    for (const auto part : {&Rgb::red, &Rgb::green, &Rgb::blue}) {
      for (const Rgb& colour : colours) appendNumber(block, colour.*part);
    }
    add(block);
  }
  if (lengths.size() == 1) return;
  lengths[0] = std::ssize(header);
  directory.setIntegers(Tag::ImageJByteCounts, FieldType::Long, std::move(lengths));
  directory.setBytes(Tag::ImageJMetadata, FieldType::Byte, header + body);
}

}  // namespace lamina::io::tiff
