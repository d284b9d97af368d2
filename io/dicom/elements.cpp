#include "io/dicom/elements.h"

#include "io/arrays/inflate.h"
#include "io/file.h"
#include "io/limits.h"

namespace lamina::io::dicom {
namespace {

/// The group in the high half, and the element in the low.
using Tag = std::uint32_t;

enum class Form : std::uint8_t { Text, Words, Macro };

struct Attribute {
  Tag tag = 0;
  std::string_view keyword{};
  Form form = Form::Text;
};

/// A macro is a sequence within a functional group.
constexpr auto kAttributes = std::to_array<Attribute>({
    {0x00020002, "MediaStorageSOPClassUID"},
    {0x00020010, "TransferSyntaxUID"},
    {0x00080008, "ImageType"},
    {0x00080020, "StudyDate"},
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
    {0x00181120, "GantryDetectorTilt"},
    {0x00181164, "ImagerPixelSpacing"},
    {0x00181210, "ConvolutionKernel"},
    {0x0020000E, "SeriesInstanceUID"},
    {0x00200011, "SeriesNumber"},
    {0x00200013, "InstanceNumber"},
    {0x00200032, "ImagePositionPatient"},
    {0x00200037, "ImageOrientationPatient"},
    {0x00200100, "TemporalPositionIdentifier"},
    {0x00200110, "TemporalResolution"},
    {0x00201041, "SliceLocation"},
    {0x00209113, "PlanePositionSequence", Form::Macro},
    {0x00209116, "PlaneOrientationSequence", Form::Macro},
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
    {0x3004000E, "DoseGridScaling"},
});
static_assert(std::ranges::is_sorted(kAttributes, {}, &Attribute::tag));

constexpr Tag kSharedGroups = 0x52009229;
constexpr Tag kPerFrameGroups = 0x52009230;
constexpr Tag kFloatPixels = 0x7FE00008;
constexpr Tag kDoublePixels = 0x7FE00009;
constexpr Tag kPixels = 0x7FE00010;
constexpr Tag kItem = 0xFFFEE000;
constexpr Tag kItemEnd = 0xFFFEE00D;
constexpr Tag kSequenceEnd = 0xFFFEE0DD;
constexpr Index kUndefinedLength = 0xFFFFFFFF;
constexpr Index kPreambleBytes = 128;

class EndOfFile : public std::exception {};

class Walker {
 public:
  Walker(const std::shared_ptr<const File>& file, Index offset, Elements& elements)
      : file_(file), stream_(fileStream(file)), offset_(offset), elements_(elements) {}

  void walk() {
    while (peek(2) == std::string_view("\2\0", 2)) take(readHead(), &elements_.values, 0);
    const std::string_view syntax = elements_.values.text("TransferSyntaxUID");
    if (syntax == "1.2.840.10008.1.2.2") syntax_.order = elements_.byte_order = std::endian::big;
    if (syntax == "1.2.840.10008.1.2.1.99") inflateRest();
    // Files often state the wrong syntax, or none.
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    syntax_.has_types = std::ranges::all_of(peek(6).substr(4), is_capital);
    while (offset_ < stream_->size()) {
      const Head head = readHead();
      if (head.tag == kPixels || head.tag == kFloatPixels || head.tag == kDoublePixels)
        return takePixels(head);
      take(head, &elements_.values, 0);
    }
  }

 private:
  struct Syntax {
    bool has_types = true;
    std::endian order = std::endian::little;
  };

  struct Head {
    Tag tag = 0;
    Index length = 0;
    /// Its type is UN, so its content is implicit and little-endian.
    bool unknown = false;
    bool words = false;
  };

  void inflateRest() {
    constexpr Index kMostBytes = Index{64} << 20;
    stream_ = elements_.inflated = memoryStream(file_, inflateBare(*file_, offset_, kMostBytes));
    if (stream_->size() == kMostBytes) {
      throw file_->error("is deflated as a whole, and beyond the limit of ", formatBytes(kMostBytes),
                         " for that. Export it uncompressed, or as JPEG-LS.");
    }
    offset_ = 0;
    window_.clear();
  }

  void require(Index bytes) const {
    if (bytes > stream_->size() - offset_) throw EndOfFile();
  }

  std::string_view peek(Index bytes) {
    require(bytes);
    if (offset_ + bytes > window_start_ + std::ssize(window_) || window_.empty()) {
      window_start_ = offset_;
      window_.resize(std::min(std::max(bytes, File::kHeadBytes), stream_->size() - offset_));
      stream_->read(offset_, std::as_writable_bytes(std::span(window_)));
    }
    return std::string_view(window_).substr(offset_ - window_start_, bytes);
  }

  template <class T>
  T read() {
    const T value = loadNumber<T>(peek(sizeof(T)).data(), syntax_.order);
    offset_ += sizeof(T);
    return value;
  }

  void skip(Index bytes) {
    require(bytes);
    offset_ += bytes;
  }

  Head readHead() {
    const Tag group = read<std::uint16_t>();
    const Tag tag = group << 16 | read<std::uint16_t>();
    if (tag == 0 && peek(4) == std::string_view("\0\0\0\0", 4))
      throw file_->damaged("it has zeros where a data element should be");
    if (!syntax_.has_types || group == kItem >> 16) return {tag, read<std::uint32_t>()};
    const std::string type(peek(2));
    skip(2);
    constexpr std::string_view kLongTypes = "OB OD OF OL OV OW SQ SV UC UN UR UT UV";
    if (kLongTypes.find(type) == std::string_view::npos) return {tag, read<std::uint16_t>()};
    skip(2);
    return {tag, read<std::uint32_t>(), type == "UN", type == "OW"};
  }

  /// Keeps the element in `into` if it is wanted, and moves past it.
  void take(const Head& head, KeyValues* into, int depth) {
    const auto* attribute = std::ranges::lower_bound(kAttributes, head.tag, {}, &Attribute::tag);
    if (into == nullptr || attribute == kAttributes.end() || attribute->tag != head.tag) attribute = nullptr;
    if (depth == 0 && (head.tag == kSharedGroups || head.tag == kPerFrameGroups)) {
      return takeSequence(head, &elements_.shared, depth);
    }
    if (attribute != nullptr && attribute->form == Form::Macro) return takeSequence(head, into, depth);
    if (head.length == kUndefinedLength) return takeSequence(head, nullptr, depth);
    constexpr Index kLongestValue = Index{1} << 17;
    if (attribute != nullptr && head.length <= kLongestValue) {
      into->entries.emplace(attribute->keyword, valueText(peek(head.length), attribute->form));
    }
    skip(head.length);
  }

  std::string valueText(std::string_view bytes, Form form) const {
    if (form == Form::Text) return std::string(trim(bytes.substr(0, bytes.find('\0'))));
    std::string text;
    for (std::size_t i = 0; i + 2 <= bytes.size(); i += 2) {
      text += concat(i == 0 ? "" : "\\", loadNumber<std::uint16_t>(&bytes[i], syntax_.order));
    }
    return text;
  }

  Index endOf(const Head& head) const {
    return head.length == kUndefinedLength ? kTooLarge : offset_ + head.length;
  }

  void takeSequence(const Head& sequence, KeyValues* into, int depth) {
    if (depth > 32) throw file_->damaged("its sequences are nested without end");
    const Syntax outer = syntax_;
    if (sequence.unknown) syntax_ = {.has_types = false};
    for (const Index end = endOf(sequence); offset_ < end;) {
      const Head item = readHead();
      if (item.tag == kSequenceEnd) break;
      if (item.tag != kItem) throw file_->damaged("a sequence in it holds something other than items");
      const bool is_frame = depth == 0 && sequence.tag == kPerFrameGroups;
      if (std::ssize(elements_.per_frame) > kMaxFrames) throw file_->damaged("it describes too many frames");
      takeItem(item, is_frame ? &elements_.per_frame.emplace_back() : into, depth + 1);
    }
    syntax_ = outer;
  }

  void takeItem(const Head& item, KeyValues* into, int depth) {
    if (into == nullptr && item.length != kUndefinedLength) return skip(item.length);
    for (const Index end = endOf(item); offset_ < end;) {
      const Head head = readHead();
      if (head.tag == kItemEnd) break;
      take(head, into, depth);
    }
  }

  void takePixels(const Head& head) {
    elements_.floats = head.tag != kPixels;
    elements_.words = head.words;
    elements_.encapsulated = head.length == kUndefinedLength;
    if (!elements_.encapsulated) {
      elements_.pixels = {{offset_, std::min(offset_ + head.length, stream_->size())}};
      return require(head.length);
    }
    skip(readHead().length);  // The table of offsets, which is often empty.
    for (Head item = readHead(); item.tag == kItem; item = readHead()) {
      skip(item.length);
      if (item.length > 0) elements_.pixels.push_back({offset_ - item.length, offset_});
    }
  }

  std::shared_ptr<const File> file_;
  std::shared_ptr<const Stream> stream_;
  Index offset_;
  Elements& elements_;
  Syntax syntax_;
  Index window_start_ = 0;
  std::string window_;
};

Elements walkElements(const std::shared_ptr<const File>& file, Index offset) {
  Elements elements;
  try {
    Walker(file, offset, elements).walk();
  } catch (const EndOfFile&) {
    elements.cut = true;
  }
  return elements;
}

}  // namespace

std::string_view Elements::text(Index frame, std::string_view keyword) const {
  if (frame < std::ssize(per_frame) && per_frame[frame].has(keyword)) return per_frame[frame].text(keyword);
  return (shared.has(keyword) ? shared : values).text(keyword);
}

bool hasSignature(const File& file) {
  return std::ssize(file.head()) > kPreambleBytes && file.head().substr(kPreambleBytes).starts_with("DICM");
}

std::optional<Elements> readElements(const std::shared_ptr<const File>& file) {
  if (hasSignature(*file)) return walkElements(file, kPreambleBytes + 4);
  const std::string_view head = file->head();
  // An old file starts with its first element. So may others, and only a picture at the end tells them apart.
  if (head.size() < 8 || (head[0] != 2 && head[0] != 8) || head[1] != 0 || head[3] != 0) return std::nullopt;
  try {
    Elements elements = walkElements(file, 0);
    if (elements.values.has("Rows") && elements.values.has("BitsAllocated")) return elements;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace lamina::io::dicom
