#include "io/arrays/nifti.h"

#include <cmath>

#include "io/arrays/array_notes.h"
#include "io/arrays/inflate.h"
#include "io/arrays/nifti_header.h"
#include "io/colours.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/raw_source.h"

namespace lamina::io {
namespace nifti {
namespace {

struct Header : BinaryHeader {
  Version version{};
  /// The voxels follow in the same file.
  bool single = false;
  /// Analyze 7.5, which uses some fields otherwise.
  bool analyze = false;
};

std::optional<Header> readHeader(const File& file) {
  Header header{{leadingBytes(file, kVersion2.header_bytes)}};
  if (std::ssize(header.bytes) < kVersion1.dim[1].offset) return std::nullopt;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    header.order = order;
    for (const Version& version : {kVersion1, kVersion2}) {
      const Index rank = header.integer(version.dim);
      if (header.integer(kHeaderBytes) != version.header_bytes || rank < 1 || rank > 7) continue;
      if (std::ssize(header.bytes) < version.header_bytes)
        throw file.damaged("it is truncated within its header");
      const std::string_view magic = header.text(version.magic_offset, 4);
      header.version = version;
      header.single = magic.starts_with("n+");
      header.analyze = !header.single && !magic.starts_with("ni");
      return header;
    }
  }
  return std::nullopt;
}

/// The file of a pair that has the suffix `to` where `path` has `from`, if there is one.
std::optional<std::filesystem::path> partnerOf(std::filesystem::path path, std::string_view from,
                                               std::string_view to) {
  if (lowerCase(toUtf8(path.extension())) == ".gz") path.replace_extension();
  if (lowerCase(toUtf8(path.extension())) != from) return std::nullopt;
  std::string upper(to);
  for (char& letter : std::span(upper).subspan(1)) letter = static_cast<char>(letter - 'a' + 'A');
  for (const std::string& suffix : {std::string(to), upper, concat(to, ".gz")}) {
    const std::filesystem::path partner = std::filesystem::path(path).replace_extension(suffix);
    if (std::error_code ignored; exists(partner, ignored)) return partner;
  }
  return std::nullopt;
}

const Datatype& datatypeOf(const File& file, const Header& header) {
  const Index code = header.integer(header.version.datatype);
  const auto* const datatype = std::ranges::find(kDatatypes, code, &Datatype::code);
  if (datatype != kDatatypes.end()) return *datatype;
  throw file.error("has the NIfTI data type ", code, ", which Lamina does not read. Convert it to float32.");
}

StackInfo infoOf(const File& file, const Header& header, const Datatype& datatype) {
  const Version& version = header.version;
  const Index rank = header.integer(version.dim);
  const auto length = [&](Index i) { return i <= rank ? header.integer(version.dim[i]) : 1; };
  StackInfo info{.shape = {length(4), checkedProduct({length(5), length(6), length(7)}), length(3), length(2),
                           length(1)},
                 .type = datatype.type};
  if (datatype.samples > 1) {
    if (info.shape.c != 1) throw file.error("has vectors of colours or complex numbers. Save a part of it.");
    info.shape.c = datatype.samples;
    info.channels =
        datatype.samples == 2 ? std::vector<Channel>{{"Real"}, {"Imaginary"}} : rgbChannels(info.shape.c);
  }
  checkLimits(file.path(), info.shape, info.type);

  const Index units = header.analyze ? 2 : header.integer(version.xyzt_units);
  for (Index i = 1; i <= std::min<Index>(rank, 4); ++i) {
    calibrateAxis(info.calibration, "XYZT"[i - 1], std::abs(header.decimal(version.pixdim[i])),
                  i < 4 ? kLengthUnits[units & 7] : kTimeUnits[(units >> 3) & 7]);
  }
  if (datatype.samples > 2) return info;

  const Rescale rescale{header.number(version.scl_slope), header.number(version.scl_slope[1])};
  if (std::isfinite(rescale.slope) && rescale.slope != 0) {
    info.rescale = {rescale.slope, std::isfinite(rescale.intercept) ? rescale.intercept : 0};
  }
  if (datatype.samples == 1) {
    const Interval range{header.decimal(version.cal_max[1]), header.decimal(version.cal_max)};
    info.channels.assign(1, {.display_range = range});
  }
  if (!header.analyze && header.integer(version.intent_code) == kLabelIntent && !isFloat(info.type)) {
    info.kind = StackKind::Labels;
  }
  return info;
}

/// The text of each comment among the extensions, which end at `end`.
std::vector<std::string> commentsOf(const File& file, const Header& header, Index end) {
  const BinaryHeader all{leadingBytes(file, end), header.order};
  Index at = header.version.header_bytes + 4;
  if (header.analyze || at > std::ssize(all.bytes) || all.bytes[at - 4] == 0) return {};
  std::vector<std::string> comments;
  while (at + 8 <= std::ssize(all.bytes)) {
    const Index bytes = all.integer({at});
    if (bytes < 8) break;
    if (all.integer({at + 4}) == kCommentExtension) comments.emplace_back(all.text(at + 8, bytes - 8));
    at += bytes;
  }
  return comments;
}

std::string describeHeader(const Header& header) {
  const Version& version = header.version;
  const auto line = [&](std::string_view name, HeaderField field, Index count) {
    std::string text = concat(name, ":");
    for (Index i = 0; i < count; ++i) text += concat(" ", header.decimal(field[i]));
    return text + "\n";
  };
  return concat("descrip: ", header.text(version.descrip_offset, 80), "\n", line("dim", version.dim, 8),
                line("pixdim", version.pixdim, 8), line("datatype", version.datatype, 1),
                line("xyzt_units", version.xyzt_units, 1), line("scl_slope, scl_inter", version.scl_slope, 2),
                line("intent_code", version.intent_code, 1), line("sform_code", version.sform_code, 1),
                line("srow_x", version.srow, 4), line("srow_y", version.srow[4], 4),
                line("srow_z", version.srow[8], 4));
}

Dataset openParts(const File& header_file, const Header& header, const std::shared_ptr<const File>& voxels,
                  Opening& opening) {
  const Datatype& datatype = datatypeOf(header_file, header);
  StackInfo info = infoOf(header_file, header, datatype);
  RawLayout layout{header.integer(header.version.vox_offset), datatype.samples > 1 ? "TZYXC" : "CTZYX",
                   header.order};
  if (layout.offset < 0) throw header_file.damaged("the offset of its voxels makes no sense");
  if (header.single) layout.offset = std::max(layout.offset, header.version.header_bytes + 4);

  Dataset dataset{.format = header.analyze ? "Analyze" : concat("NIfTI-", header.version.magic[2]),
                  .metadata = describeHeader(header)};
  for (const std::string& comment :
       commentsOf(header_file, header, header.single ? layout.offset : kTooLarge)) {
    if (comment.starts_with("lamina_")) applyArrayNotes(unpackNotes(comment), info, dataset.recipe);
    dataset.metadata += comment + "\n";
  }
  // Bare voxels may begin as a gzip file does.
  const bool bare = !header.single && lowerCase(toUtf8(voxels->path().extension())) != ".gz";
  dataset.series = {{.source = (bare ? openRaw : openContent)(voxels, std::move(info), layout, opening)}};
  return dataset;
}

}  // namespace
}  // namespace nifti

std::optional<Dataset> openNifti(const std::shared_ptr<const File>& file, Opening& opening) {
  using namespace nifti;
  if (const std::optional<Header> header = readHeader(*file)) {
    if (header->single) return openParts(*file, *header, file, opening);
    const std::optional<std::filesystem::path> image = partnerOf(file->path(), ".hdr", ".img");
    if (!image)
      throw file->error("is a header without its voxels. Put its .img file beside it, named alike.");
    return openParts(*file, *header, opening.openFile(*image), opening);
  }
  const std::optional<std::filesystem::path> partner = partnerOf(file->path(), ".img", ".hdr");
  if (!partner) return std::nullopt;
  const std::shared_ptr<const File> header_file = opening.openFile(*partner);
  const std::optional<Header> header = readHeader(*header_file);
  if (!header || header->single) return std::nullopt;
  return openParts(*header_file, *header, file, opening);
}

}  // namespace lamina::io
