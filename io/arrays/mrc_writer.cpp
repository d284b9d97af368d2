#include <cmath>

#include "io/arrays/array_notes.h"
#include "io/arrays/binary_header.h"
#include "io/arrays/mrc.h"
#include "io/arrays/mrc_header.h"
#include "io/atomic_file.h"
#include "io/file_error.h"
#include "io/planes.h"

namespace lamina::io {
namespace mrc {
namespace {

/// What the header says about the values. Viewers of maps set their contrast and contour levels by it.
class Statistics {
 public:
  void add(const PlaneView& plane) {
    visitType(plane.type, [&]<class T>(T) {
      if constexpr (sizeof(T) <= 2 || std::is_same_v<T, float>) {
        if (count_ == 0) shift_ = static_cast<double>(*plane.row<T>(0));
        for (Index y = 0; y < plane.height; ++y) addRow(plane.row<T>(y), plane.width);
      }
    });
  }

  void write(BinaryHeader& header) const {
    const double mean = sum_ / count_;
    const bool known = std::isfinite(squares_);
    // The format says "not determined" by values that cannot be.
    header.set(kStatistics[0], known ? least_ : 0);
    header.set(kStatistics[1], known ? greatest_ : -1);
    header.set(kStatistics[2], known ? shift_ + mean : -2);
    header.set(kDeviation, known ? std::sqrt(std::max(squares_ / count_ - mean * mean, 0.0)) : -1);
  }

 private:
  template <class T>
  void addRow(const T* row, Index width) {
    double least = least_, greatest = greatest_, sum = 0, squares = 0;
    for (Index x = 0; x < width; ++x) {
      const auto value = static_cast<double>(row[x]);
      least = std::min(least, value);
      greatest = std::max(greatest, value);
      sum += value - shift_;
      squares += (value - shift_) * (value - shift_);
    }
    least_ = least;
    greatest_ = greatest;
    sum_ += sum;
    squares_ += squares;
    count_ += static_cast<double>(width);
  }

  /// Sums are taken about the first value, so that a large mean does not swamp the deviation.
  double shift_ = 0;
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double least_ = HUGE_VAL;
  double greatest_ = -HUGE_VAL;
};

/// The labels hold some 700 characters. What does not fit is left out, the longest note first.
void writeNotes(BinaryHeader& header, KeyValues notes) {
  constexpr Index kPieceBytes = kLabelBytes - std::ssize(kNotesMark);
  if (const auto recipe = notes.entries.find("lamina_recipe"); recipe != notes.entries.end()) {
    std::string one_line;  // JSON has line breaks only between its values.
    for (const std::string_view line : split(recipe->second, '\n')) one_line += trim(line);
    recipe->second = one_line;
  }
  while (std::ssize(packNotes(notes)) > kLabels * kPieceBytes) {
    notes.entries.erase(
        std::ranges::max_element(notes.entries, {}, [](auto& note) { return note.second.size(); }));
  }
  const std::string text = packNotes(notes);
  const Index labels = divideUp(std::ssize(text), kPieceBytes);
  header.set(kLabelCount, static_cast<double>(labels));
  for (Index i = 0; i < labels; ++i) {
    header.setText(kLabelsOffset + i * kLabelBytes,
                   concat(kNotesMark, text.substr(i * kPieceBytes, kPieceBytes)));
  }
}

BinaryHeader headerOf(const StackInfo& info, const Mode& mode) {
  BinaryHeader header{std::string(kHeaderBytes, '\0')};
  const auto& [spacing, unit, frame_interval_s] = info.calibration;
  for (int i = 0; i < 3; ++i) {
    const auto length = static_cast<double>(info.shape.size()[2 - i]);
    const double size = spacing[2 - i].value_or(0);
    header.set(kLengths[i], i == 2 ? length * static_cast<double>(info.shape.t) : length);
    header.set(kSampling[i], length);
    header.set(kCellAngstroms[i],
               length * convertLength(size, unit.value_or(Unit::Angstrom), Unit::Angstrom));
    header.set(kCellAngles[i], 90);
    header.set(kAxisMap[i], i + 1);
  }
  header.set(kMode, static_cast<double>(mode.number));
  header.set(kSpaceGroup, info.shape.t > 1 ? kVolumeStack : 1);
  header.set(kVersion, 20141);
  header.setText(kTagOffset, "MAP ");
  header.setText(kMachineStampOffset, header.order == std::endian::big ? "\x11\x11" : "DD");
  return header;
}

PlaneView widenBytes(const PlaneView& plane, Buffer& buffer) {
  const PlaneView wide = buffer.takePlane(plane.height, plane.width, SampleType::UInt16);
  for (Index y = 0; y < plane.height; ++y) {
    std::copy_n(plane.row<std::uint8_t>(y), plane.width, wide.row<std::uint16_t>(y));
  }
  return wide;
}

}  // namespace
}  // namespace mrc

void saveMrc(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
             const SaveOptions& options) {
  const bool widens = info.type == SampleType::UInt8;
  const auto* const mode =
      std::ranges::find(mrc::kModes, widens ? SampleType::UInt16 : info.type, &mrc::Mode::type);
  if (mode == mrc::kModes.end()) {
    throw fileError(path, "MRC cannot hold ", nameOf(info.type),
                    ". Save it as .ome.tif, .nrrd or .ome.zarr, or ",
                    "end the recipe with 'convert dtype=float32' or 'convert dtype=uint16'.");
  }
  if (info.shape.c > 1) {
    throw fileError(path, "MRC cannot hold ", info.shape.c,
                    " channels. Save it as .tif, .nrrd or .ome.zarr, or ",
                    "end the recipe with 'crop c=0' to save one.");
  }
  BinaryHeader header = mrc::headerOf(info, *mode);
  mrc::writeNotes(header, arrayNotesOn(info, options.recipe));

  AtomicFile file(path, options.overwrite);
  file.append(header.bytes);
  mrc::Statistics statistics;
  Buffer buffer;
  for (Index t = 0; t < info.shape.t; ++t) {
    feed(t, 0, [&](Index, const PlaneView& plane) {
      statistics.add(plane);
      writeSamples(file, file.size(), widens ? mrc::widenBytes(plane, buffer) : plane);
    });
  }
  statistics.write(header);
  file.writeAt(0, std::as_bytes(std::span(header.bytes)));
  file.commit();
}

}  // namespace lamina::io
