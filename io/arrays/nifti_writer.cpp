#include "io/arrays/array_notes.h"
#include "io/arrays/array_output.h"
#include "io/arrays/nifti.h"
#include "io/arrays/nifti_types.h"
#include "io/byte_order.h"
#include "io/file_error.h"

namespace lamina::io {
namespace nifti {
namespace {

template <class Fields>
void writeGeometry(Fields& fields, const Calibration& calibration) {
  const auto& [spacing, unit, frame_interval_s] = calibration;
  const Unit from = unit.value_or(Unit::Millimetre);
  const auto [to, length_code] = from <= Unit::Micrometre ? std::pair(Unit::Micrometre, NIFTI_UNITS_MICRON)
                                 : from == Unit::Metre    ? std::pair(from, NIFTI_UNITS_METER)
                                                          : std::pair(Unit::Millimetre, NIFTI_UNITS_MM);
  for (int i = 0; i < 8; ++i) {
    const std::optional<double> known = i >= 1 && i <= 3 ? spacing[3 - i] : std::nullopt;
    fields.pixdim[i] = known ? convertLength(*known, from, to) : 1;
  }
  fields.pixdim[4] = frame_interval_s.value_or(1);
  // Either matrix would state where the patient's left is, which a stack does not know.
  fields.qform_code = fields.sform_code = NIFTI_XFORM_UNKNOWN;
  fields.xyzt_units =
      (unit ? length_code : NIFTI_UNITS_UNKNOWN) | (frame_interval_s ? NIFTI_UNITS_SEC : NIFTI_UNITS_UNKNOWN);
}

/// All that comes before the voxels.
template <class Fields>
std::string headerWith(Fields* (*make)(const Index*, int), const StackInfo& info, const Datatype& datatype,
                       const std::string& notes) {
  const auto [t, c, z, y, x] = info.shape;
  const std::array<Index, 8> lengths = {c > 1 ? 5 : t > 1 ? 4 : 3, x, y, z, t, c, 1, 1};
  const std::unique_ptr<Fields, decltype(&std::free)> fields(make(lengths.data(), datatype.code), std::free);
  if (!fields) throw std::bad_alloc();
  // The library leaves the unused lengths at 0, and out of NIfTI-2's signature the bytes that test a
  // transfer.
  for (int i = 0; i < 8; ++i) fields->dim[i] = lengths[i];
  if constexpr (sizeof(fields->magic) == 8) std::memcpy(&fields->magic[4], "\r\n\032\n", 4);
  writeGeometry(*fields, info.calibration);
  const Index extension_bytes = roundUp(kExtensionHeadBytes + std::ssize(notes) + 1, 16);
  const Index bytes = Index{sizeof(Fields)} + kExtenderBytes + extension_bytes;
  fields->vox_offset = bytes;
  fields->scl_slope = 1;
  fields->intent_code = c > 1                            ? NIFTI_INTENT_VECTOR
                        : info.kind == StackKind::Labels ? NIFTI_INTENT_LABEL
                                                         : NIFTI_INTENT_NONE;

  std::string header(reinterpret_cast<const char*>(fields.get()), sizeof(Fields));
  appendNumber(header, nifti1_extender{{1}});
  appendNumber<std::int32_t>(header, extension_bytes);
  appendNumber<std::int32_t>(header, NIFTI_ECODE_COMMENT);
  header.append(notes).resize(bytes);
  return header;
}

std::string headerOf(const StackInfo& info, const Datatype& datatype, const std::string& notes) {
  const auto [t, c, z, y, x] = info.shape;
  return std::max({t, c, z, y, x}) <= 32767 ? headerWith(nifti_make_new_n1_header, info, datatype, notes)
                                            : headerWith(nifti_make_new_n2_header, info, datatype, notes);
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
