#include "io/arrays/payload.h"

#include "io/arrays/decoders.h"
#include "io/arrays/inflate.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/raw_source.h"
#include "io/words.h"

namespace lamina::io {
namespace {

/// One file's share of the voxels.
struct PayloadPart {
  std::shared_ptr<const Stream> stream{};
  Index offset = 0;
};

PayloadPart openPayloadPart(const std::shared_ptr<const File>& file, const Payload& payload, SampleType type,
                            Index bytes, Opening& opening) {
  LineReader lines(*file, std::min(payload.start, file->size()));
  for (Index i = 0; i < payload.skipped_lines; ++i) {
    if (!lines.next()) break;
  }
  const Index start = lines.offset();
  Index skip = payload.layout.offset;
  if (skip == -1 && payload.encoding == Encoding::Raw)
    skip = std::max<Index>(file->size() - bytes - start, 0);
  if (skip == -1 && payload.encoding == Encoding::Deflate) {
    skip = static_cast<std::uint32_t>(gzipTrailerLength(*file) - bytes);
  }
  if (skip < 0 || skip > kMaxStackBytes) throw file->damaged("the offset of its voxels makes no sense");

  switch (payload.encoding) {
    case Encoding::Raw:
      return {fileStream(file), start + skip};
    case Encoding::Deflate:
      return {openDeflated(file, {start, skip + bytes, payload.stored_bytes}, opening), skip};
    case Encoding::Bzip2:
      return {memoryStream(file, decodeBzip2(*file, start, skip + bytes, opening)), skip};
    case Encoding::Text:
      return {memoryStream(file, decodeText(*file, start + skip, type, bytes))};
    default:
      return {memoryStream(file, decodeHex(*file, start + skip, bytes))};
  }
}

std::optional<DataFiles> numberedDataFiles(const std::vector<std::string_view>& words) {
  if (words.size() < 4) return std::nullopt;
  const std::string pattern(words[0]);
  const std::size_t percent = pattern.find('%');
  const std::size_t end = pattern.find_first_of("diu", percent);
  if (end == std::string::npos) return std::nullopt;
  const std::string flags = pattern.substr(percent + 1, end - percent - 1);
  const Index width = flags.empty() ? 0 : parseInteger(flags).value_or(-1);
  const std::vector<Index> numbers = lengthsOf(words);
  const Index first = numbers[1];
  const Index step = numbers[3];
  const auto modest = [](Index number) { return number >= 0 && number <= Index{1} << 40; };
  if (width < 0 || width > 99 || !modest(first) || !modest(numbers[2]) || step == 0) return std::nullopt;
  const Index count = (numbers[2] - first) / step + 1;
  if (count < 1) return std::nullopt;
  return DataFiles{count, [=](Index i) {
                     const std::string digits = concat(first + i * step);
                     const std::string padding(std::max<Index>(width - std::ssize(digits), 0),
                                               flags.starts_with('0') ? '0' : ' ');
                     return concat(pattern.substr(0, percent), padding, digits, pattern.substr(end + 1));
                   }};
}

/// A header may come from Windows, and may have the full path of a file that has since moved along with it.
std::filesystem::path dataPath(const File& header, const DataFiles& files, Index index) {
  const std::filesystem::path folder = header.path().parent_path();
  std::string name = files.name(index);
  std::filesystem::path stated = folder / pathFromUtf8(name);
  std::error_code ignored;
  if (exists(stated, ignored)) return stated;
  std::ranges::replace(name, '\\', '/');
  if (name.starts_with('/') || name.find(":/") == 1) name.erase(0, name.rfind('/') + 1);
  std::filesystem::path nearby = folder / pathFromUtf8(name);
  return exists(nearby, ignored) ? nearby : stated;
}

/// The parts in several files, up to the first that is missing or short.
class JoinedStream final : public Stream {
 public:
  JoinedStream(std::shared_ptr<const File> header, const StackInfo& info, Payload payload, Opening& opening)
      : header_(std::move(header)),
        payload_(std::move(payload)),
        type_(info.type),
        part_bytes_(info.bytes() / payload_.files.count) {
    for (Index i = 0; i < payload_.files.count && size_ == i * part_bytes_; ++i) {
      const std::filesystem::path path = dataPath(*header_, payload_.files, i);
      if (std::error_code ignored; i > 0 && !exists(path, ignored)) {
        opening.reportDamage(header_->path(), "lacks its file " + toUtf8(path), "It ends there");
        break;
      }
      const std::shared_ptr<const File> file = opening.openFile(path);
      PayloadPart part = openPayloadPart(file, payload_, type_, part_bytes_, opening);
      size_ += std::clamp<Index>(part.stream->size() - part.offset, 0, part_bytes_);
      stamps_.push_back(file->stamp());
      if (payload_.files.count <= kMostOpenFiles) parts_.push_back(std::move(part));
    }
  }

  Index size() const override { return size_; }
  void checkUnchanged() const override { header_->checkUnchanged(); }

  void read(Index offset, std::span<std::byte> into) const override {
    for (Index done = 0; done < std::ssize(into);) {
      const Index within = (offset + done) % part_bytes_;
      const Index count = std::min(part_bytes_ - within, std::ssize(into) - done);
      const PayloadPart part = partAt((offset + done) / part_bytes_);
      part.stream->checkUnchanged();
      if (part.offset + within + count > part.stream->size())
        throw header_->damaged("its data files changed");
      part.stream->read(part.offset + within, into.subspan(done, count));
      done += count;
    }
  }

 private:
  static constexpr Index kMostOpenFiles = 32;

  PayloadPart partAt(Index index) const {
    if (!parts_.empty()) return parts_[index];
    Opening again(true, {});  // Any damage was reported the first time.
    return openPayloadPart(std::make_shared<const File>(stamps_[index]), payload_, type_, part_bytes_, again);
  }

  std::shared_ptr<const File> header_;
  Payload payload_;
  SampleType type_;
  Index part_bytes_;
  Index size_ = 0;
  std::vector<FileStamp> stamps_;
  std::vector<PayloadPart> parts_;
};

}  // namespace

std::optional<std::string> LineReader::next() {
  constexpr Index kLongestText = Index{4} << 20;
  std::size_t end = ahead_.find('\n');
  while (end == std::string::npos && offset_ + std::ssize(ahead_) < file_.size()) {
    const Index held = std::ssize(ahead_);
    if (offset_ + held > kLongestText) throw file_.damaged("its header does not end");
    ahead_ += file_.readBlock(offset_ + held, std::min(File::kHeadBytes, file_.size() - offset_ - held));
    end = ahead_.find('\n', held);
  }
  if (ahead_.empty()) return std::nullopt;
  std::string line = ahead_.substr(0, end);
  const std::size_t taken = std::min(line.size() + 1, ahead_.size());
  ahead_.erase(0, taken);
  offset_ += static_cast<Index>(taken);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::vector<std::string> LineReader::rest() {
  std::vector<std::string> lines;
  while (const std::optional<std::string> line = next()) {
    if (!trim(*line).empty()) lines.emplace_back(trim(*line));
  }
  return lines;
}

Index skipField(const File& header, const KeyValues& fields, std::string_view key) {
  if (!fields.has(key)) return 0;
  if (const std::optional<Index> value = fields.integer(key)) return *value;
  throw header.damaged("its ", key, " is '", fields.text(key), "', which is not a whole number");
}

void checkSpacingField(const File& header, std::string_view field, Opening& opening) {
  for (const std::string_view word : wordsOf(field)) {
    if (parseNumber(word) || lowerCase(word) == "nan") continue;
    opening.warn(aboutFile(
        header.path(), "its spacing '", word,
        "' is not a number such as 0.5, and is left unknown. Correct the header, or give --spacing."));
    return;
  }
}

DataFiles parseDataFiles(const File& header, std::string_view field, LineReader& lines) {
  const std::vector<std::string_view> words = wordsOf(field);
  if (std::optional<DataFiles> files = numberedDataFiles(words)) return std::move(*files);
  std::vector<std::string> names;
  if (!words.empty()) names = words[0] == "LIST" ? lines.rest() : std::vector{std::string(field)};
  if (names.empty()) throw header.damaged("its header names no data file");
  return {std::ssize(names), [names](Index i) { return names[i]; }};
}

std::shared_ptr<const Source> openPayload(const std::shared_ptr<const File>& header, const StackInfo& info,
                                          Payload payload, Opening& opening) {
  checkLimits(header->path(), info.shape, info.type);
  if (payload.encoding == Encoding::Text) payload.layout.byte_order = std::endian::native;
  RawLayout layout = payload.layout;
  if (payload.files.count > 1) {
    if (info.shape.voxels() % payload.files.count != 0) {
      throw header->damaged("its voxels cannot be shared equally among ", payload.files.count, " files");
    }
    layout.offset = 0;
    auto joined = std::make_shared<JoinedStream>(header, info, std::move(payload), opening);
    return openStream(header->path(), std::move(joined), info, layout, opening);
  }
  const std::shared_ptr<const File> file =
      payload.files.count == 0 ? header : opening.openFile(dataPath(*header, payload.files, 0));
  const PayloadPart part = openPayloadPart(file, payload, info.type, info.bytes(), opening);
  layout.offset = part.offset;
  if (payload.encoding == Encoding::Deflate &&
      payload.stored_bytes.value_or(kTooLarge) < file->size() - payload.start) {
    opening.warn(aboutFile(file->path(),
                           "has more compressed data than its header states. All of it is read, so ",
                           "other programs may show its last slices differently."));
  }
  if (payload.encoding == Encoding::Raw) warnOfSurplus(*file, info, layout.offset, opening);
  const bool by_plane = payload.encoding == Encoding::Raw && layout.axes.find("YX") != std::string::npos;
  return by_plane ? openRaw(file, info, layout, opening)
                  : openStream(file->path(), part.stream, info, layout, opening);
}

}  // namespace lamina::io
