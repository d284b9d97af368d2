#include "io/arrays/decoders.h"

#include <bzlib.h>

#include <charconv>

#include "io/opening.h"
#include "io/words.h"

namespace lamina::io {
namespace {

constexpr Index kDecoderBlockBytes = Index{1} << 16;

/// Empty at the end of the file.
std::string nextBlock(const File& file, Index& offset) {
  if (offset >= file.size()) return {};
  std::string block = file.readBlock(offset, std::min(kDecoderBlockBytes, file.size() - offset));
  offset += std::ssize(block);
  return block;
}

bool appendParsedSample(std::string_view word, SampleType type, std::string& samples) {
  if (word.starts_with('+')) word.remove_prefix(1);
  return visitType(type, [&]<class T>(T value) {
    if constexpr (std::is_arithmetic_v<T>) {
      const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
      appendNumber(samples, value);
      return error == std::errc() && end == word.data() + word.size();
    } else {
      return false;
    }
  });
}

}  // namespace

std::string decodeBzip2(const File& file, Index offset, Index bytes, Opening& opening) {
  // A block takes over 20 bytes, and holds under 46 MB.
  constexpr Index kBestRatio = 2'300'000;
  if (bytes / kBestRatio > file.size() - offset) {
    throw file.error(
        "is truncated or damaged: its header claims more than the file can hold. Copy it again from the "
        "original.");
  }
  bz_stream stream{};
  const auto begin = [&] {
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  };
  begin();
  const std::unique_ptr<bz_stream, decltype(&BZ2_bzDecompressEnd)> owner(&stream, BZ2_bzDecompressEnd);
  std::string content;
  std::string block;
  // It goes on past the last wanted byte, to reach the checksum.
  for (bool moved = true; moved && std::ssize(content) <= bytes;) {
    opening.job().report("decompress", static_cast<double>(offset) / static_cast<double>(file.size()));
    if (stream.avail_in == 0) {
      block = nextBlock(file, offset);
      stream.next_in = block.data();
      stream.avail_in = block.size();
    }
    const std::size_t done = content.size();
    content.resize(done + kDecoderBlockBytes);
    stream.next_out = &content[done];
    stream.avail_out = kDecoderBlockBytes;
    const int result = BZ2_bzDecompress(&stream);
    content.resize(content.size() - stream.avail_out);
    moved = !block.empty() || content.size() > done;
    if (result == BZ_STREAM_END) {
      if (std::ssize(content) >= bytes) break;
      BZ2_bzDecompressEnd(&stream);  // Parallel compressors write several streams.
      begin();
    } else if (result != BZ_OK) {
      opening.reportDamage(file.path(), "is damaged: its compressed data fails its checks",
                           "Values may be wrong");
      break;
    } else if (!moved && std::ssize(content) == bytes) {
      opening.reportDamage(file.path(), "is truncated: its checksum is missing", "All its planes are there");
    }
  }
  content.resize(std::min(std::ssize(content), bytes));
  return content;
}

std::string decodeText(const File& file, Index offset, SampleType type, Index bytes) {
  constexpr std::string_view kSeparators = " \t\r\n\v\f,";
  std::string samples;
  std::string text;
  while (std::ssize(samples) < bytes && offset < file.size()) {
    text += nextBlock(file, offset);
    // The last word may go on in the next block.
    const std::size_t end = offset < file.size() ? text.find_last_of(kSeparators) : text.size();
    for (const std::string_view word : wordsOf(std::string_view(text).substr(0, end), kSeparators)) {
      if (std::ssize(samples) < bytes && !appendParsedSample(word, type, samples)) {
        throw file.damaged("'", word.substr(0, 20), "' is not a number of type ", nameOf(type));
      }
    }
    text.erase(0, end);
  }
  return samples;
}

std::string decodeHex(const File& file, Index offset, Index bytes) {
  std::string content;
  std::string digits;
  while (std::ssize(content) < bytes && offset < file.size()) {
    const std::string block = nextBlock(file, offset);
    for (const std::string_view word : wordsOf(block)) digits += word;
    std::size_t at = 0;
    for (; at + 2 <= digits.size() && std::ssize(content) < bytes; at += 2) {
      unsigned char value = 0;
      if (std::from_chars(&digits[at], &digits[at + 2], value, 16).ptr != &digits[at + 2]) {
        throw file.damaged("its voxels are not hexadecimal digits");
      }
      content += static_cast<char>(value);
    }
    digits.erase(0, at);
  }
  return content;
}

}  // namespace lamina::io
