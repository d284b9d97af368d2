#include "io/dicom/elements.h"

#include "io/arrays/inflate.h"
#include "io/file.h"
#include "io/worker/worker.h"

namespace lamina::io::dicom {
namespace {

constexpr Index kPreambleBytes = 128;

/// Adds the elements from `offset` on. Gives where the deflated part begins, if they lead to one.
/// worker/main.cpp says what the words of the answer are.
std::optional<Index> askGdcm(const File& file, std::shared_ptr<const Stream> content, Index offset,
                             Elements& elements) {
  const std::vector<std::string> words =
      Workers("dicom", "GDCM", file.path(), std::move(content)).ask({concat(offset)}).words;
  const auto holds = [&](std::string_view fact) { return words.at(0).find(fact) != std::string::npos; };
  elements.byte_order = holds("big") ? std::endian::big : std::endian::little;
  elements.cut = holds("cut");
  elements.encapsulated = holds("encapsulated");
  elements.floats = holds("floats");
  elements.words = holds("words");
  const std::vector<Index> bounds = unpackNumbers(words.at(2));
  for (std::size_t i = 0; i + 1 < bounds.size(); i += 2)
    elements.pixels.push_back({bounds[i], bounds[i + 1]});
  for (std::size_t i = 3; i + 2 < words.size(); i += 3) {
    KeyValues* group = words[i] == "file" ? &elements.values : &elements.shared;
    if (const std::optional<Index> frame = parseInteger(words[i])) {
      if (*frame < 0 || *frame >= kMaxFrames) throw file.damaged("it describes too many frames");
      elements.per_frame.resize(std::max(std::ssize(elements.per_frame), *frame + 1));
      group = &elements.per_frame[*frame];
    }
    group->entries.emplace(words[i + 1], words[i + 2]);
  }
  return parseInteger(words[1]);
}

Elements elementsFrom(const std::shared_ptr<const File>& file, Index offset) {
  constexpr Index kMostInflatedBytes = Index{64} << 20;
  Elements elements;
  const std::optional<Index> deflated_offset = askGdcm(*file, fileStream(file), offset, elements);
  if (!deflated_offset) return elements;
  elements.inflated = memoryStream(file, inflateBare(*file, *deflated_offset, kMostInflatedBytes));
  if (elements.inflated->size() == kMostInflatedBytes) {
    throw file->error("is deflated as a whole, and beyond the limit of ", formatBytes(kMostInflatedBytes),
                      " for that. Export it uncompressed, or as JPEG-LS.");
  }
  askGdcm(*file, elements.inflated, 0, elements);
  return elements;
}

}  // namespace

std::string_view Elements::text(Index frame, std::string_view keyword) const {
  if (frame < std::ssize(per_frame) && per_frame[frame].has(keyword)) return per_frame[frame].text(keyword);
  return (shared.has(keyword) ? shared : values).text(keyword);
}

bool hasSignature(const File& file) {
  return std::ssize(file.head()) > kPreambleBytes && file.head().substr(kPreambleBytes).starts_with("DICM");
}

std::optional<Elements> readElements(const std::shared_ptr<const File>& file) {
  if (hasSignature(*file)) return elementsFrom(file, kPreambleBytes + 4);
  const std::string_view head = file->head();
  // An old file starts with its first element. So may others, and only a picture at the end tells them apart.
  if (head.size() < 8 || (head[0] != 2 && head[0] != 8) || head[1] != 0 || head[3] != 0) return std::nullopt;
  try {
    Elements elements = elementsFrom(file, 0);
    if (elements.values.has("Rows") && elements.values.has("BitsAllocated")) return elements;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace lamina::io::dicom
