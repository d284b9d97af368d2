#pragma once

#include <nifti2_io.h>

#include <array>
#include <string_view>

#include "core/box.h"
#include "core/sample_type.h"

namespace lamina::io::nifti {

struct Datatype {
  int code = 0;
  SampleType type = SampleType::UInt8;
  /// Two for complex numbers, three or four for colours.
  Index samples = 1;
};

inline constexpr std::array<Datatype, 14> kDatatypes = {{{DT_UINT8, SampleType::UInt8},
                                                         {DT_INT16, SampleType::Int16},
                                                         {DT_INT32, SampleType::Int32},
                                                         {DT_FLOAT32, SampleType::Float32},
                                                         {DT_FLOAT64, SampleType::Float64},
                                                         {DT_INT8, SampleType::Int8},
                                                         {DT_UINT16, SampleType::UInt16},
                                                         {DT_UINT32, SampleType::UInt32},
                                                         {DT_INT64, SampleType::Int64},
                                                         {DT_UINT64, SampleType::UInt64},
                                                         {DT_COMPLEX64, SampleType::Float32, 2},
                                                         {DT_COMPLEX128, SampleType::Float64, 2},
                                                         {DT_RGB24, SampleType::UInt8, 3},
                                                         {DT_RGBA32, SampleType::UInt8, 4}}};

/// After the header, and before any extensions.
inline constexpr Index kExtenderBytes = sizeof(nifti1_extender);
/// The length and the kind, with which an extension begins.
inline constexpr Index kExtensionHeadBytes = 8;

}  // namespace lamina::io::nifti
