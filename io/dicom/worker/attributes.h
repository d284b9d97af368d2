#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

// The attributes that Lamina uses or shows.
namespace lamina::io::dicom {

/// The group in the high half, and the element in the low.
using Tag = std::uint32_t;

enum class Form : std::uint8_t { Text, Words, LongWords, Macro };

struct Attribute {
  Tag tag = 0;
  std::string_view keyword{};
  Form form = Form::Text;
};

/// A macro is a sequence within a functional group.
inline constexpr auto kAttributes = std::to_array<Attribute>({
    {0x00020002, "MediaStorageSOPClassUID"},
    {0x00020010, "TransferSyntaxUID"},
    {0x00080008, "ImageType"},
    {0x00080020, "StudyDate"},
    {0x00080032, "AcquisitionTime"},
    {0x00080060, "Modality"},
    {0x00080070, "Manufacturer"},
    {0x00081030, "StudyDescription"},
    {0x0008103E, "SeriesDescription"},
    {0x00081090, "ManufacturerModelName"},
    {0x00180050, "SliceThickness"},
    {0x00180060, "KVP"},
    {0x00180080, "RepetitionTime"},
    {0x00180081, "EchoTime"},
    {0x00180086, "EchoNumbers"},
    {0x00180088, "SpacingBetweenSlices"},
    {0x00181030, "ProtocolName"},
    {0x00181063, "FrameTime"},
    {0x00181065, "FrameTimeVector"},
    {0x00181120, "GantryDetectorTilt"},
    {0x00181164, "ImagerPixelSpacing"},
    {0x00181210, "ConvolutionKernel"},
    {0x0020000E, "SeriesInstanceUID"},
    {0x00200011, "SeriesNumber"},
    {0x00200012, "AcquisitionNumber"},
    {0x00200013, "InstanceNumber"},
    {0x00200032, "ImagePositionPatient"},
    {0x00200037, "ImageOrientationPatient"},
    {0x00200100, "TemporalPositionIdentifier"},
    {0x00200110, "TemporalResolution"},
    {0x00201041, "SliceLocation"},
    {0x00209111, "FrameContentSequence", Form::Macro},
    {0x00209113, "PlanePositionSequence", Form::Macro},
    {0x00209116, "PlaneOrientationSequence", Form::Macro},
    {0x00209128, "TemporalPositionIndex", Form::LongWords},
    {0x00280002, "SamplesPerPixel", Form::Words},
    {0x00280004, "PhotometricInterpretation"},
    {0x00280006, "PlanarConfiguration", Form::Words},
    {0x00280008, "NumberOfFrames"},
    {0x00280010, "Rows", Form::Words},
    {0x00280011, "Columns", Form::Words},
    {0x00280030, "PixelSpacing"},
    {0x00280100, "BitsAllocated", Form::Words},
    {0x00280101, "BitsStored", Form::Words},
    {0x00280103, "PixelRepresentation", Form::Words},
    {0x00281050, "WindowCenter"},
    {0x00281051, "WindowWidth"},
    {0x00281052, "RescaleIntercept"},
    {0x00281053, "RescaleSlope"},
    {0x00281054, "RescaleType"},
    {0x00281101, "RedPaletteColorLookupTableDescriptor", Form::Words},
    {0x00281201, "RedPaletteColorLookupTableData", Form::Words},
    {0x00281202, "GreenPaletteColorLookupTableData", Form::Words},
    {0x00281203, "BluePaletteColorLookupTableData", Form::Words},
    {0x00289110, "PixelMeasuresSequence", Form::Macro},
    {0x00289132, "FrameVOILUTSequence", Form::Macro},
    {0x00289145, "PixelValueTransformationSequence", Form::Macro},
    {0x3004000C, "GridFrameOffsetVector"},
    {0x3004000E, "DoseGridScaling"},
});
static_assert(std::ranges::is_sorted(kAttributes, {}, &Attribute::tag));

inline constexpr Tag kSharedGroups = 0x52009229;
inline constexpr Tag kPerFrameGroups = 0x52009230;
inline constexpr Tag kFloatPixels = 0x7FE00008;
inline constexpr Tag kDoublePixels = 0x7FE00009;
inline constexpr Tag kPixels = 0x7FE00010;

}  // namespace lamina::io::dicom
