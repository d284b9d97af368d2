#include "io/arrays/nifti.h"

#include <cmath>
#include <functional>

#include "io/arrays/array_notes.h"
#include "io/arrays/binary_header.h"
#include "io/arrays/inflate.h"
#include "io/arrays/nifti_types.h"
#include "io/colours.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/raw_source.h"
#include "io/units.h"

namespace lamina::io {
namespace nifti {
namespace {

/// The library interprets the header. Its own reading of files does not serve: it goes by the name's suffix,
/// loads whole volumes, and cannot say how much of a truncated file is there.
struct Header {
  /// In the host's byte order. A NIfTI-1 or Analyze header is widened to this, as far as it is used.
  nifti_2_header fields{};
  Index bytes = 0;
  std::endian order = std::endian::native;
  /// 0 for Analyze 7.5.
  int version = 0;
  /// Makes the library's description. Its lengths and type must have been checked.
  std::function<nifti_image*()> describe{};

  /// The voxels follow in the same file.
  bool single() const { return version > 0 && NIFTI_ONEFILE(fields); }
  double decimal(double value) const { return version == 2 ? value : decimalOf(static_cast<float>(value)); }
};

/// The library's description has 1 for a length or a spacing of 0, an int for the offset and no rescale for
/// Analyze, so those are taken from the fields themselves.
template <class Fields>
std::optional<Header> headerAs(const File& file, const std::string& bytes,
                               nifti_image* (*convert)(Fields, const char*)) {
  Fields stored{};
  std::memcpy(&stored, bytes.data(), std::min(bytes.size(), sizeof(stored)));
  constexpr bool kSecond = std::is_same_v<Fields, nifti_2_header>;
  Header header{.bytes = sizeof(stored), .version = kSecond ? 2 : NIFTI_VERSION(stored) > 0 ? 1 : 0};
  if (stored.sizeof_hdr != header.bytes) {
    swap_nifti_header(&stored, header.version);
    header.order = std::endian::native == std::endian::little ? std::endian::big : std::endian::little;
  }
  if (stored.sizeof_hdr != header.bytes || stored.dim[0] < 1 || stored.dim[0] > 7) return std::nullopt;
  if (std::ssize(bytes) < header.bytes) throw file.damaged("it is truncated within its header");
  if (kSecond && NIFTI_VERSION(stored) != 2) return std::nullopt;

  nifti_2_header& fields = header.fields;
  std::memcpy(fields.magic, stored.magic, sizeof(stored.magic));
  for (int i = 0; i < 8; ++i) {
    fields.dim[i] = i <= stored.dim[0] ? stored.dim[i] : 1;
    fields.pixdim[i] = stored.pixdim[i];
  }
  fields.datatype = stored.datatype;
  fields.scl_slope = stored.scl_slope;
  fields.scl_inter = stored.scl_inter;
  const bool has_offset = stored.vox_offset >= 0 && stored.vox_offset < kMaxStackBytes;
  fields.vox_offset = has_offset ? static_cast<Index>(stored.vox_offset) : -1;
  header.describe = [=] { return convert(stored, nullptr); };
  return header;
}

std::optional<Header> readHeader(const File& file) {
  const std::string bytes = leadingBytes(file, sizeof(nifti_2_header));
  std::optional<Header> header = headerAs(file, bytes, nifti_convert_n1hdr2nim);
  return header ? header : headerAs(file, bytes, nifti_convert_n2hdr2nim);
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
  const int code = header.fields.datatype;
  const auto* const datatype = std::ranges::find(kDatatypes, code, &Datatype::code);
  if (datatype != kDatatypes.end()) return *datatype;
  throw file.error("has the NIfTI data type ", code, ", which Lamina does not read. Convert it to float32.");
}

StackInfo shapeOf(const File& file, const nifti_2_header& fields, const Datatype& datatype) {
  StackInfo info{.shape = {fields.dim[4], checkedProduct({fields.dim[5], fields.dim[6], fields.dim[7]}),
                           fields.dim[3], fields.dim[2], fields.dim[1]},
                 .type = datatype.type};
  if (datatype.samples > 1) {
    if (info.shape.c != 1) throw file.error("has vectors of colours or complex numbers. Save a part of it.");
    info.shape.c = datatype.samples;
    info.channels =
        datatype.samples == 2 ? std::vector<Channel>{{"Real"}, {"Imaginary"}} : rgbChannels(info.shape.c);
  }
  checkLimits(file.path(), info.shape, info.type);
  return info;
}

/// Empty for an unknown one.
std::string_view unitName(int code) {
  return code == NIFTI_UNITS_UNKNOWN || code > NIFTI_UNITS_USEC ? "" : nifti_units_string(code);
}

void addMeaning(StackInfo& info, const Header& header, const nifti_image& image, Index samples) {
  const nifti_2_header& fields = header.fields;
  const int length_unit = header.version == 0                     ? NIFTI_UNITS_MM
                          : image.xyz_units <= NIFTI_UNITS_MICRON ? image.xyz_units
                                                                  : 0;
  for (Index i = 1; i <= std::min(Index{fields.dim[0]}, Index{4}); ++i) {
    calibrateAxis(info.calibration, "XYZT"[i - 1], std::abs(header.decimal(fields.pixdim[i])),
                  unitName(i < 4 ? length_unit : image.time_units));
  }
  if (samples > 2) return;
  if (std::isfinite(fields.scl_slope) && fields.scl_slope != 0)
    info.rescale = {fields.scl_slope, std::isfinite(fields.scl_inter) ? fields.scl_inter : 0};
  if (samples == 1) {
    const Interval range{header.decimal(image.cal_min), header.decimal(image.cal_max)};
    info.channels.assign(1, {.display_range = range});
  }
  if (image.intent_code == NIFTI_INTENT_LABEL && !isFloat(info.type)) info.kind = StackKind::Labels;
}

/// The text of each comment among the extensions, which end at `end`. The library reads those only from a
/// file that it has opened itself.
std::vector<std::string> commentsOf(const File& file, const Header& header, Index end) {
  const BinaryHeader all{leadingBytes(file, end), header.order};
  Index at = header.bytes + kExtenderBytes;
  if (header.version == 0 || at > std::ssize(all.bytes) || all.bytes[header.bytes] == 0) return {};
  std::vector<std::string> comments;
  while (at + kExtensionHeadBytes <= std::ssize(all.bytes)) {
    const Index bytes = all.integer({at});
    if (bytes < kExtensionHeadBytes) break;
    if (all.integer({at + 4}) == NIFTI_ECODE_COMMENT)
      comments.emplace_back(all.text(at + kExtensionHeadBytes, bytes - kExtensionHeadBytes));
    at += bytes;
  }
  return comments;
}

/// Where the voxels are in the scanner, which is shown and not applied.
std::string describeOrientation(const Header& header, const nifti_image& image) {
  if (image.sform_code <= 0 && image.qform_code <= 0) return {};
  const nifti_dmat44& matrix = image.sform_code > 0 ? image.sto_xyz : image.qto_xyz;
  std::array<int, 3> directions{};
  nifti_dmat44_to_orientation(matrix, &directions[0], &directions[1], &directions[2]);
  std::string text;
  for (int axis = 0; axis < 3; ++axis)
    text += concat("direction of ", "xyz"[axis], ": ", nifti_orientation_string(directions[axis]), "\n");
  for (int row = 0; row < 3; ++row) {
    text += concat(image.sform_code > 0 ? "srow_" : "qrow_", "xyz"[row], ":");
    for (const double value : matrix.m[row]) text += concat(" ", header.decimal(value));
    text += "\n";
  }
  return text;
}

std::string describeHeader(const Header& header, const nifti_image& image) {
  std::string lengths;
  std::string spacings;
  for (Index i = 1; i <= header.fields.dim[0]; ++i) {
    lengths += concat(" ", Index{header.fields.dim[i]});
    spacings += concat(" ", header.decimal(header.fields.pixdim[i]));
  }
  return concat("descrip: ", image.descrip, "\ndim:", lengths, "\npixdim:", spacings,
                "\ndatatype: ", nifti_datatype_string(image.datatype),
                "\nunits: ", nifti_units_string(image.xyz_units), ", ", nifti_units_string(image.time_units),
                "\nscl_slope, scl_inter: ", header.decimal(header.fields.scl_slope), " ",
                header.decimal(header.fields.scl_inter), "\nintent: ", nifti_intent_string(image.intent_code),
                "\nqform, sform: ", nifti_xform_string(image.qform_code), ", ",
                nifti_xform_string(image.sform_code), "\n", describeOrientation(header, image));
}

Dataset openParts(const File& header_file, const Header& header, const std::shared_ptr<const File>& voxels,
                  Opening& opening) {
  const Datatype& datatype = datatypeOf(header_file, header);
  StackInfo info = shapeOf(header_file, header.fields, datatype);
  RawLayout layout{header.fields.vox_offset, datatype.samples > 1 ? "TZYXC" : "CTZYX", header.order};
  if (layout.offset < 0) throw header_file.damaged("the offset of its voxels makes no sense");
  if (header.single()) layout.offset = std::max(layout.offset, header.bytes + kExtenderBytes);
  const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> image(header.describe(), nifti_image_free);
  if (!image) throw header_file.damaged("its header makes no sense");
  addMeaning(info, header, *image, datatype.samples);

  Dataset dataset{.format = header.version == 0 ? "Analyze" : concat("NIfTI-", header.version),
                  .metadata = describeHeader(header, *image)};
  for (const std::string& comment :
       commentsOf(header_file, header, header.single() ? layout.offset : kTooLarge)) {
    if (comment.starts_with("lamina_")) applyArrayNotes(unpackNotes(comment), info, dataset.recipe);
    dataset.metadata += comment + "\n";
  }
  // Bare voxels may begin as a gzip file does.
  const bool bare = !header.single() && lowerCase(toUtf8(voxels->path().extension())) != ".gz";
  dataset.series = {{.source = (bare ? openRaw : openContent)(voxels, std::move(info), layout, opening)}};
  return dataset;
}

}  // namespace
}  // namespace nifti

std::optional<Dataset> openNifti(const std::shared_ptr<const File>& file, Opening& opening) {
  using namespace nifti;
  if (const std::optional<Header> header = readHeader(*file)) {
    if (header->single()) return openParts(*file, *header, file, opening);
    const std::optional<std::filesystem::path> image = partnerOf(file->path(), ".hdr", ".img");
    if (!image)
      throw file->error("is a header without its voxels. Put its .img file beside it, named alike.");
    return openParts(*file, *header, opening.openFile(*image), opening);
  }
  const std::optional<std::filesystem::path> partner = partnerOf(file->path(), ".img", ".hdr");
  if (!partner) return std::nullopt;
  const std::shared_ptr<const File> header_file = opening.openFile(*partner);
  const std::optional<Header> header = readHeader(*header_file);
  if (!header || header->single()) return std::nullopt;
  return openParts(*header_file, *header, file, opening);
}

}  // namespace lamina::io
