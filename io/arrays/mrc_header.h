#pragma once

#include "io/arrays/binary_header.h"

namespace lamina::io::mrc {

inline constexpr Index kHeaderBytes = 1024;

/// Columns, rows and sections.
inline constexpr HeaderField kLengths{0};
inline constexpr HeaderField kMode{12};
/// Along the cell's X, Y and Z, as are the next two.
inline constexpr HeaderField kSampling{28};
inline constexpr HeaderField kCellAngstroms{40, SampleType::Float32};
inline constexpr HeaderField kCellAngles{52, SampleType::Float32};
/// Which of the cell's axes, from 1, the columns, rows and sections run along.
inline constexpr HeaderField kAxisMap{64};
/// Least, greatest and mean value.
inline constexpr HeaderField kStatistics{76, SampleType::Float32};
inline constexpr HeaderField kSpaceGroup{88};
inline constexpr HeaderField kExtendedBytes{92};
inline constexpr HeaderField kDeltaVisionId{96, SampleType::Int16};
inline constexpr HeaderField kVersion{108};
inline constexpr HeaderField kImodStamp{152};
inline constexpr HeaderField kImodFlags{156};
inline constexpr HeaderField kOrigin{196, SampleType::Float32};
inline constexpr Index kTagOffset = 208;
inline constexpr Index kMachineStampOffset = 212;
inline constexpr HeaderField kDeviation{216, SampleType::Float32};
inline constexpr HeaderField kLabelCount{220};
inline constexpr Index kLabelsOffset = 224;
inline constexpr Index kLabelBytes = 80;
inline constexpr Index kLabels = 10;

/// Space groups from this one on mark a stack of volumes.
inline constexpr Index kVolumeStack = 401;
/// Labels that begin so hold Lamina's notes, piece by piece.
inline constexpr std::string_view kNotesMark = "Lamina:";

struct Mode {
  Index number = 0;
  SampleType type = SampleType::UInt8;
  /// Two for complex numbers, three for RGB.
  Index samples = 1;
};

inline constexpr Index kFourBitMode = 101;
inline constexpr std::array<Mode, 9> kModes = {{{0, SampleType::Int8},
                                                {1, SampleType::Int16},
                                                {2, SampleType::Float32},
                                                {3, SampleType::Int16, 2},
                                                {4, SampleType::Float32, 2},
                                                {6, SampleType::UInt16},
                                                {12, SampleType::Float16},
                                                {16, SampleType::UInt8, 3},
                                                {kFourBitMode, SampleType::UInt8}}};

}  // namespace lamina::io::mrc
