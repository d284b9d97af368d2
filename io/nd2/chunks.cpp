#include "io/nd2/chunks.h"

#include "io/limits.h"

namespace lamina::io::nd2 {
namespace {

constexpr Index kChunkHeaderBytes = 16;
constexpr Index kLongestName = 128;
constexpr std::string_view kFramePrefix = "ImageDataSeq|";
constexpr std::string_view kMapName = "ND2 FILEMAP SIGNATURE NAME 0001!";
constexpr std::string_view kMapEnd = "ND2 CHUNK MAP SIGNATURE 0000001!";

struct Chunk {
  /// With its closing '!'.
  std::string name{};
  /// May reach beyond the file.
  Range data{};
};

std::optional<Chunk> chunkAt(const File& file, Index position) {
  if (!file.holds(position, kChunkHeaderBytes)) return std::nullopt;
  const std::string header =
      file.readBlock(position, std::min(kChunkHeaderBytes + kLongestName, file.size() - position));
  if (!header.starts_with(kChunkMagic)) return std::nullopt;
  const Index name_bytes = loadNumber<std::uint32_t>(&header[4], std::endian::little);
  const Index begin = position + kChunkHeaderBytes + name_bytes;
  const std::string name = header.substr(kChunkHeaderBytes, name_bytes);
  return Chunk{name.substr(0, name.find('!') + 1),
               {begin, checkedSum({begin, loadNumber<Index>(&header[8], std::endian::little)})}};
}

Range locateChunk(const File& file, Index position, std::string_view name) {
  const std::optional<Chunk> chunk = chunkAt(file, position);
  if (!chunk || chunk->name != name || chunk->data.end > file.size()) {
    throw file.damaged("its chunk ", name, " is not where the map says, or is not whole");
  }
  return chunk->data;
}

class ChunkList {
 public:
  /// Of two chunks with one name the later counts.
  void add(std::string_view name, Index position) {
    if (name.starts_with(kFramePrefix)) {
      const std::optional<Index> index =
          parseInteger(name.substr(kFramePrefix.size(), name.size() - kFramePrefix.size() - 1));
      if (index && *index >= 0) frames_.emplace_back(*index, position);
    } else if (name.starts_with("Image") &&
               (name.ends_with("|0!") || name.find('|') == std::string_view::npos)) {
      chunks_.named[std::string(name)] = position;
    }
  }

  Chunks finish(const File& file, bool map_lost) {
    for (const auto& [index, position] : frames_) {
      if (index / kMaxFramesPerChunk > std::ssize(frames_)) {
        throw file.damaged("it has ", frames_.size(), " frames, but one is numbered ", index);
      }
      if (index >= std::ssize(chunks_.frames)) chunks_.frames.resize(index + 1);
      chunks_.frames[index] = file.holds(position, kChunkHeaderBytes) ? position : 0;
    }
    while (!chunks_.frames.empty() && chunks_.frames.back() == 0) chunks_.frames.pop_back();
    chunks_.map_lost = map_lost;
    return std::move(chunks_);
  }

 private:
  static constexpr Index kMaxFramesPerChunk = 8;

  Chunks chunks_;
  std::vector<std::pair<Index, Index>> frames_;
};

/// The file ends with the map's position. Each entry is a name, a position and a size.
std::optional<Chunks> readMap(const File& file) {
  constexpr Index kTailBytes = kMapEnd.size() + 8;
  if (file.size() < kTailBytes) return std::nullopt;
  const std::string tail = file.readBlock(file.size() - kTailBytes, kTailBytes);
  if (!tail.starts_with(kMapEnd)) return std::nullopt;
  const std::optional<Chunk> map =
      chunkAt(file, loadNumber<Index>(&tail[kMapEnd.size()], std::endian::little));
  if (!map || map->name != kMapName || map->data.end > file.size()) return std::nullopt;

  const std::string block = file.readBlock(map->data.begin, map->data.size());
  ChunkList list;
  for (std::string_view rest = block; !rest.starts_with(kMapEnd);) {
    const std::size_t name_bytes = rest.find('!') + 1;
    if (name_bytes == 0 || rest.size() < name_bytes + 16) return std::nullopt;
    list.add(rest.substr(0, name_bytes), loadNumber<Index>(&rest[name_bytes], std::endian::little));
    rest.remove_prefix(name_bytes + 16);
  }
  return list.finish(file, false);
}

/// A chunk begins where the last one ends, or at one of the next page boundaries.
Chunks walkChunks(const File& file, const Job& job) {
  constexpr Index kPageBytes = 4096;
  constexpr Index kMaxEmptyPages = 4096;
  ChunkList list;
  Index empty_pages = 0;
  for (Index position = 0; position < file.size() && empty_pages < kMaxEmptyPages;) {
    job.throwIfStopped();
    const std::optional<Chunk> chunk = chunkAt(file, position);
    if (chunk && chunk->data.end <= file.size()) list.add(chunk->name, position);
    position = chunk ? chunk->data.end : roundUp(position + 1, kPageBytes);
    empty_pages = chunk ? 0 : empty_pages + 1;
  }
  return list.finish(file, true);
}

}  // namespace

std::string Chunks::read(const File& file, std::string_view name) const {
  const auto entry = named.find(name);
  if (entry == named.end()) return {};
  const Range data = locateChunk(file, entry->second, name);
  return file.readBlock(data.begin, data.size());
}

Chunks findChunks(const File& file, const Job& job) {
  std::optional<Chunks> mapped = readMap(file);
  return mapped ? std::move(*mapped) : walkChunks(file, job);
}

Range locateFrame(const File& file, Index position, Index index) {
  return locateChunk(file, position, concat(kFramePrefix, index, "!"));
}

}  // namespace lamina::io::nd2
