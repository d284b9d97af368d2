#include "io/tiff/tiff.h"

#include "io/tiff/codec.h"
#include "io/tiff/kinds.h"

namespace lamina::io::tiff {
namespace {

/// A file may be of several kinds at once, so those that say most come first.
Dataset readAnyKind(const Contents& contents, Opening& opening) {
  for (const auto read :
       {readOme, readMicroManager, readLsm, readStk, readMetaSeries, readScanImage, readImageJ, readShaped}) {
    if (std::optional<Dataset> dataset = read(contents, opening)) return std::move(*dataset);
  }
  return readPlain(contents, opening);
}

std::string describeTags(const Contents& contents) {
  const Directory& first = contents.first();
  std::string text =
      concat("Pages: ", contents.pages().size(),
             "\nByte order: ", first.order() == std::endian::little ? "little" : "big",
             "-endian\nCompression: ", nameOf(first.choice(Tag::Compression, Compression::None)), "\n");
  for (const auto& [tag, label] : {std::pair{Tag::Make, "Make"},
                                   {Tag::Model, "Model"},
                                   {Tag::Software, "Software"},
                                   {Tag::DateTime, "Date"},
                                   {Tag::Artist, "Artist"}}) {
    if (first.has(tag)) text += concat(label, ": ", first.text(tag), "\n");
  }
  return text;
}

}  // namespace

std::optional<Dataset> openTiff(const std::shared_ptr<const File>& file, Opening& opening) {
  const std::optional<Header> header = readHeader(*file);
  if (!header) return std::nullopt;
  const Contents contents(file, *header, true, opening.job());
  Dataset dataset = readAnyKind(contents, opening);
  if (dataset.series.empty()) {
    throw file->error(
        "is truncated or incomplete: none of its series is there. Copy it again from the original.");
  }
  if (!contents.flaw().empty() && !opening.foundDamage()) {
    opening.reportDamage(file->path(), contents.flaw(), "What is whole is opened");
  }
  dataset.metadata = concat(describeTags(contents), "\n",
                            dataset.metadata.empty() ? contents.description() : dataset.metadata);
  return dataset;
}

}  // namespace lamina::io::tiff
