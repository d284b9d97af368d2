#include <gdcmJPEG2000Codec.h>
#include <gdcmJPEGLSCodec.h>
#include <gdcmSequenceOfFragments.h>
#include <gdcmTrace.h>

#include "io/dicom/codestream.h"
#include "io/dicom/ijg.h"
#include "io/module.h"

namespace lamina::io::dicom {
namespace {

std::unique_ptr<gdcm::ImageCodec> gdcmCodecFor(Compression compression) {
  if (compression == Compression::JpegLs) return std::make_unique<gdcm::JPEGLSCodec>();
  return std::make_unique<gdcm::JPEG2000Codec>();
}

gdcm::DataElement encapsulate(std::string_view bytes) {
  gdcm::Fragment fragment;
  fragment.SetByteValue(bytes.data(), static_cast<std::uint32_t>(bytes.size()));
  const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = new gdcm::SequenceOfFragments;
  fragments->AddFragment(fragment);
  gdcm::DataElement element(gdcm::Tag(0x7FE0, 0x0010));
  element.SetValue(*fragments);
  return element;
}

/// GDCM is told what the codestream says, not what the file does, since it aborts where the two differ.
std::string decodeWithGdcm(std::string_view bytes, const Codestream& codestream, const PixelFormat& format) {
  using Photometric = gdcm::PhotometricInterpretation;
  const std::unique_ptr<gdcm::ImageCodec> codec = gdcmCodecFor(format.compression);
  codec->SetPhotometricInterpretation(codestream.samples == 1                      ? Photometric::MONOCHROME2
                                      : format.photometric.starts_with("YBR_FULL") ? Photometric::YBR_FULL
                                                                                   : Photometric::RGB);
  const std::array<unsigned, 3> lengths = {static_cast<unsigned>(codestream.width),
                                           static_cast<unsigned>(codestream.height), 1};
  codec->SetNumberOfDimensions(2);
  codec->SetDimensions(lengths.data());
  const int allocated = codestream.bits <= 8 ? 8 : codestream.bits <= 16 ? 16 : 32;
  codec->SetPixelFormat(gdcm::PixelFormat(codestream.samples, allocated, codestream.bits, codestream.bits - 1,
                                          codestream.is_signed ? 1 : 0));
  gdcm::DataElement decoded;
  try {
    if (!codec->Decode(encapsulate(bytes), decoded) || decoded.GetByteValue() == nullptr) return {};
  } catch (const gdcm::Exception&) {
    return {};
  }
  return {decoded.GetByteValue()->GetPointer(), decoded.GetByteValue()->GetLength()};
}

std::string decodeCodestream(std::string_view bytes, const Codestream& codestream,
                             const PixelFormat& format) {
  const auto decode = format.compression != Compression::Jpeg ? decodeWithGdcm
                      : codestream.bits <= 8                  ? decodeWithIjg<8>
                      : codestream.bits <= 12                 ? decodeWithIjg<12>
                                                              : decodeWithIjg<16>;
  return decode(bytes, codestream, format);
}

}  // namespace
}  // namespace lamina::io::dicom

LAMINA_MODULE_ENTRY {
  gdcm::Trace::WarningOff();
  gdcm::Trace::ErrorOff();
  static const lamina::io::dicom::JpegCodecs kCodecs{lamina::io::dicom::decodeCodestream};
  return &kCodecs;
}
