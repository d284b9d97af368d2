#pragma once

#include "io/arrays/array_header.h"

namespace lamina::io::nifti {

/// Where one version of the format keeps its fields, which have the specification's names.
struct Version {
  Index header_bytes = 0;
  Index magic_offset = 0;
  /// Of a single file. That of a pair has 'i' for '+'.
  std::string_view magic{};
  Index descrip_offset = 0;
  HeaderField dim{};
  HeaderField pixdim{};
  /// Followed by bitpix.
  HeaderField datatype{};
  HeaderField vox_offset{};
  /// Followed by scl_inter.
  HeaderField scl_slope{};
  /// Followed by cal_min.
  HeaderField cal_max{};
  HeaderField xyzt_units{};
  HeaderField intent_code{};
  HeaderField sform_code{};
  /// Three rows of four.
  HeaderField srow{};
};

inline constexpr HeaderField kHeaderBytes{0};

inline constexpr Version kVersion1{.header_bytes = 348,
                                   .magic_offset = 344,
                                   .magic = {"n+1\0", 4},
                                   .descrip_offset = 148,
                                   .dim = {40, SampleType::Int16},
                                   .pixdim = {76, SampleType::Float32},
                                   .datatype = {70, SampleType::Int16},
                                   .vox_offset = {108, SampleType::Float32},
                                   .scl_slope = {112, SampleType::Float32},
                                   .cal_max = {124, SampleType::Float32},
                                   .xyzt_units = {123, SampleType::UInt8},
                                   .intent_code = {68, SampleType::Int16},
                                   .sform_code = {254, SampleType::Int16},
                                   .srow = {280, SampleType::Float32}};

inline constexpr Version kVersion2{.header_bytes = 540,
                                   .magic_offset = 4,
                                   .magic = {"n+2\0\r\n\032\n", 8},
                                   .descrip_offset = 240,
                                   .dim = {16, SampleType::Int64},
                                   .pixdim = {104, SampleType::Float64},
                                   .datatype = {12, SampleType::Int16},
                                   .vox_offset = {168, SampleType::Int64},
                                   .scl_slope = {176, SampleType::Float64},
                                   .cal_max = {192, SampleType::Float64},
                                   .xyzt_units = {500, SampleType::Int32},
                                   .intent_code = {504, SampleType::Int32},
                                   .sform_code = {348, SampleType::Int32},
                                   .srow = {400, SampleType::Float64}};

struct Datatype {
  Index code = 0;
  SampleType type = SampleType::UInt8;
  /// Two for complex numbers, three or four for colours.
  Index samples = 1;
};

inline constexpr std::array<Datatype, 14> kDatatypes = {{{2, SampleType::UInt8},
                                                         {4, SampleType::Int16},
                                                         {8, SampleType::Int32},
                                                         {16, SampleType::Float32},
                                                         {64, SampleType::Float64},
                                                         {256, SampleType::Int8},
                                                         {512, SampleType::UInt16},
                                                         {768, SampleType::UInt32},
                                                         {1024, SampleType::Int64},
                                                         {1280, SampleType::UInt64},
                                                         {32, SampleType::Float32, 2},
                                                         {1792, SampleType::Float64, 2},
                                                         {128, SampleType::UInt8, 3},
                                                         {2304, SampleType::UInt8, 4}}};

/// By the low three bits of xyzt_units, and by the next three.
inline constexpr std::array<std::string_view, 8> kLengthUnits = {"", "m", "mm", "um"};
inline constexpr std::array<std::string_view, 8> kTimeUnits = {"", "s", "ms", "us"};

inline constexpr Index kLabelIntent = 1002;
inline constexpr Index kVectorIntent = 1007;
/// The kind of extension that holds Lamina's notes.
inline constexpr Index kCommentExtension = 6;

}  // namespace lamina::io::nifti
