#include "io/arrays/array_notes.h"
#include "io/arrays/array_output.h"
#include "io/arrays/nifti.h"
#include "io/arrays/nifti_header.h"
#include "io/file_error.h"

namespace lamina::io {
namespace nifti {
namespace {

void writeGeometry(BinaryHeader& header, const Version& version, const StackInfo& info) {
  const auto [t, c, z, y, x] = info.shape;
  const std::array<Index, 8> lengths = {c > 1 ? 5 : t > 1 ? 4 : 3, x, y, z, t, c, 1, 1};
  for (Index i = 0; i < 8; ++i) {
    header.set(version.dim[i], static_cast<double>(lengths[i]));
    header.set(version.pixdim[i], 1);
  }
  const auto& [spacing, unit, frame_interval_s] = info.calibration;
  const Unit from = unit.value_or(Unit::Millimetre);
  const Unit to = from <= Unit::Micrometre ? Unit::Micrometre : from == Unit::Metre ? from : Unit::Millimetre;
  for (int i = 0; i < 3; ++i) {
    const std::optional<double> known = spacing[2 - i];
    const double size = known ? convertLength(*known, from, to) : 1;
    header.set(version.pixdim[i + 1], size);
    header.set(version.srow[5 * i], size);
  }
  constexpr int kAlignedToAnother = 2;
  header.set(version.sform_code, kAlignedToAnother);
  header.set(version.pixdim[4], frame_interval_s.value_or(1));

  constexpr Index kSeconds = 8;
  const Index length_unit = unit ? std::ranges::find(kLengthUnits, nameOf(to)) - kLengthUnits.begin() : 0;
  header.set(version.xyzt_units, static_cast<double>(length_unit + (frame_interval_s ? kSeconds : 0)));
}

/// All that comes before the voxels.
std::string headerOf(const StackInfo& info, const Datatype& datatype, const std::string& notes) {
  const auto [t, c, z, y, x] = info.shape;
  const Version& version = std::max({t, c, z, y, x}) <= 32767 ? kVersion1 : kVersion2;
  const Index extension = version.header_bytes + 4;
  const Index extension_bytes = roundUp(8 + std::ssize(notes) + 1, 16);
  BinaryHeader header{std::string(extension + extension_bytes, '\0')};
  header.set(kHeaderBytes, static_cast<double>(version.header_bytes));
  header.setText(version.magic_offset, version.magic);
  writeGeometry(header, version, info);
  header.set(version.datatype, static_cast<double>(datatype.code));
  header.set(version.datatype[1], 8 * sampleBytes(info.type));
  header.set(version.vox_offset, static_cast<double>(header.bytes.size()));
  header.set(version.scl_slope, 1);
  header.set(version.intent_code, c > 1 ? kVectorIntent : info.kind == StackKind::Labels ? kLabelIntent : 0);

  header.bytes[version.header_bytes] = 1;
  header.set({extension}, static_cast<double>(extension_bytes));
  header.set({extension + 4}, kCommentExtension);
  header.setText(extension + 8, notes);
  return header.bytes;
}

}  // namespace
}  // namespace nifti

void saveNifti(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
               const SaveOptions& options) {
  const auto* const datatype = std::ranges::find(nifti::kDatatypes, info.type, &nifti::Datatype::type);
  if (datatype == nifti::kDatatypes.end()) {
    throw fileError(path, "NIfTI cannot hold ", nameOf(info.type),
                    ". Save it as .ome.zarr, or end the recipe with 'convert dtype=float32'.");
  }
  const std::string header = nifti::headerOf(info, *datatype, packNotes(arrayNotesOn(info, options.recipe)));
  AtomicFile file(path, options.overwrite);
  appendArray(file, info, feed, {header, "CTZ", lowerCase(toUtf8(path.extension())) == ".gz"});
  file.commit();
}

}  // namespace lamina::io
