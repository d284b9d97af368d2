#include "io/arrays/mrc.h"

#include "io/arrays/array_notes.h"
#include "io/arrays/binary_header.h"
#include "io/arrays/inflate.h"
#include "io/arrays/mrc_header.h"
#include "io/colours.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/units.h"

namespace lamina::io {
namespace mrc {
namespace {

const Mode* modeOf(const BinaryHeader& header) {
  const auto* const mode = std::ranges::find(kModes, header.integer(kMode), &Mode::number);
  return mode == kModes.end() ? nullptr : mode;
}

bool hasAxisMap(const BinaryHeader& header) {
  const std::array axes = {header.integer(kAxisMap[0]), header.integer(kAxisMap[1]),
                           header.integer(kAxisMap[2])};
  return std::ranges::is_permutation(axes, std::array<Index, 3>{1, 2, 3});
}

/// Old files have neither a tag nor a machine stamp, and some programs write a wrong stamp. So the byte order
/// is the one in which the header makes sense.
bool recognise(BinaryHeader& header, Index file_bytes) {
  if (std::ssize(header.bytes) <= kMachineStampOffset) return false;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    header.order = order;
    const Mode* const mode = modeOf(header);
    if (mode == nullptr) continue;
    const Index data_bytes =
        checkedProduct({header.integer(kLengths[0]), header.integer(kLengths[1]), header.integer(kLengths[2]),
                        mode->samples, sampleBytes(mode->type)});
    const Index all_bytes = checkedSum({kHeaderBytes, header.integer(kExtendedBytes), data_bytes});
    if (hasAxisMap(header) || (data_bytes > 0 && all_bytes == file_bytes)) return true;
  }
  header.order = header.bytes[kMachineStampOffset] == 0x11 ? std::endian::big : std::endian::little;
  return trim(header.text(kTagOffset, 4)) == "MAP";
}

/// MRC2014 made bytes signed. IMOD has a flag for it, and in older files only the stated range can tell.
bool hasUnsignedBytes(const BinaryHeader& header) {
  constexpr Index kImod = 1146047817;
  if (header.integer(kImodStamp) == kImod) return (header.integer(kImodFlags) & 1) == 0;
  return header.integer(kVersion) / 10 != 2014 && header.number(kStatistics[0]) >= 0 &&
         header.number(kStatistics[1]) > 127;
}

StackInfo infoOf(const BinaryHeader& header, const Mode& mode) {
  StackInfo info{.shape = {1, mode.samples, header.integer(kLengths[2]), header.integer(kLengths[1]),
                           header.integer(kLengths[0])},
                 .type = mode.number == 0 && hasUnsignedBytes(header) ? SampleType::UInt8 : mode.type};
  const Index slices = header.integer(kSampling[2]);
  const Index group = header.integer(kSpaceGroup);
  if (group >= kVolumeStack && group <= kVolumeStack + 229 && slices > 0 && info.shape.z % slices == 0) {
    info.shape.t = info.shape.z / slices;
    info.shape.z = slices;
  }
  for (int i = 0; i < 3; ++i) {
    const Index axis = hasAxisMap(header) ? header.integer(kAxisMap[i]) - 1 : i;
    const double sampling = header.number(kSampling[axis]);
    if (sampling <= 0) continue;
    // The cell has seven digits, and so has the size of a voxel.
    const double size = header.number(kCellAngstroms[axis]) / sampling;
    if (const std::optional<double> rounded = parseNumber(formatNumber(size, 7))) {
      const bool explains_cell =
          static_cast<float>(*rounded * sampling) == header.number(kCellAngstroms[axis]);
      calibrateAxis(info.calibration, "XYZ"[i], explains_cell ? *rounded : size, "angstrom");
    }
  }
  if (mode.samples == 2) info.channels = {{"Real"}, {"Imaginary"}};
  if (mode.samples == 3) info.channels = rgbChannels(3);
  return info;
}

std::string describeHeader(const BinaryHeader& header) {
  const auto three = [&](HeaderField field) {
    return concat(header.decimal(field[0]), ", ", header.decimal(field[1]), ", ", header.decimal(field[2]),
                  "\n");
  };
  return concat("Mode: ", header.integer(kMode), "\nColumns, rows, sections: ", three(kLengths),
                "Their axes: ", three(kAxisMap), "Sampling: ", three(kSampling),
                "Cell in angstroms: ", three(kCellAngstroms), "Cell angles: ", three(kCellAngles),
                "Origin: ", three(kOrigin), "Least, greatest, mean: ", three(kStatistics),
                "Space group: ", header.integer(kSpaceGroup), "\nVersion: ", header.integer(kVersion),
                "\nExtended header: ", header.integer(kExtendedBytes), " bytes\n");
}

/// A byte for each sample of mode 101, which packs two into one, the low half first, and pads its rows.
class FourBitStream final : public Stream {
 public:
  FourBitStream(std::shared_ptr<const Stream> packed, Index offset, Index width)
      : packed_(std::move(packed)), offset_(offset), width_(width), row_bytes_(divideUp(width, 2)) {}

  Index size() const override { return std::max<Index>(packed_->size() - offset_, 0) / row_bytes_ * width_; }
  void checkUnchanged() const override { packed_->checkUnchanged(); }

  void read(Index offset, std::span<std::byte> into) const override {
    const Range rows{offset / width_, divideUp(offset + std::ssize(into), width_)};
    std::vector<std::byte> bytes(rows.size() * row_bytes_);
    packed_->read(offset_ + rows.begin * row_bytes_, bytes);
    const std::byte* row = bytes.data();
    Index x = offset % width_;
    for (std::byte& sample : into) {
      sample = (row[x / 2] >> (x % 2 * 4)) & std::byte{0xF};
      if (++x < width_) continue;
      x = 0;
      row += row_bytes_;
    }
  }

 private:
  std::shared_ptr<const Stream> packed_;
  Index offset_;
  Index width_;
  Index row_bytes_;
};

std::shared_ptr<const Source> openFourBit(const std::shared_ptr<const File>& file, const StackInfo& info,
                                          Index offset, Opening& opening) {
  const Index bytes = offset + info.shape.planes() * info.shape.y * divideUp(info.shape.x, 2);
  auto stream = std::make_shared<FourBitStream>(contentOf(file, bytes, opening), offset, info.shape.x);
  return openStream(file->path(), std::move(stream), info, {}, opening);
}

}  // namespace
}  // namespace mrc

std::optional<Dataset> openMrc(const std::shared_ptr<const File>& file, Opening& opening) {
  using namespace mrc;
  BinaryHeader header{leadingBytes(*file, kHeaderBytes)};
  if (!recognise(header, file->size())) return std::nullopt;
  if (std::ssize(header.bytes) < kHeaderBytes) throw file->damaged("it is truncated within its header");
  if (header.integer(kDeltaVisionId) == -16224) {
    throw file->error(
        "is a DeltaVision file, which Lamina does not read. Convert it to OME-TIFF with Bio-Formats.");
  }
  const Mode* const mode = modeOf(header);
  if (mode == nullptr) {
    throw file->error("has the MRC mode ", header.integer(kMode),
                      ", which is not known. Convert it to mode 2.");
  }
  if (header.integer(kExtendedBytes) < 0) throw file->damaged("its extended header has a negative length");
  StackInfo info = infoOf(header, *mode);
  checkLimits(file->path(), info.shape, info.type);

  Dataset dataset{.format = "MRC", .metadata = describeHeader(header)};
  std::string notes;
  for (Index i = 0; i < std::min(header.integer(kLabelCount), kLabels); ++i) {
    const std::string_view label = header.text(kLabelsOffset + i * kLabelBytes, kLabelBytes);
    if (label.starts_with(kNotesMark)) notes += label.substr(kNotesMark.size());
    dataset.metadata += concat(trim(label), "\n");
  }
  applyArrayNotes(unpackNotes(notes), info, dataset.recipe);

  const RawLayout layout{kHeaderBytes + header.integer(kExtendedBytes), "TZYXC", header.order};
  dataset.series = {{.source = mode->number == kFourBitMode ? openFourBit(file, info, layout.offset, opening)
                                                            : openContent(file, info, layout, opening)}};
  return dataset;
}

}  // namespace lamina::io
