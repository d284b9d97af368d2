#include "io/dicom/frame.h"

#include <cmath>
#include <numeric>

#include "io/colours.h"
#include "io/dicom/elements.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/words.h"

namespace lamina::io::dicom {
namespace {

/// Empty if any of the values is no number.
std::vector<double> numbersIn(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view word : wordsOf(text, "\\")) {
    const std::optional<double> number = parseNumber(word);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<double> firstNumberIn(std::string_view text) {
  return parseNumber(text.substr(0, text.find('\\')));
}

/// From HHMMSS.F, of which the later parts may be left out.
std::optional<double> secondsOfDay(std::string_view time) {
  if (time.empty()) return std::nullopt;
  std::string text(time);
  text.resize(std::max<std::size_t>(text.size(), 6), '0');
  const std::optional<double> number = parseNumber(text);
  if (!number) return std::nullopt;
  return std::floor(*number / 1e4) * 3600 + std::floor(std::fmod(*number, 1e4) / 100) * 60 +
         std::fmod(*number, 100);
}

Compression compressionOf(const File& file, const Elements& elements) {
  if (!elements.encapsulated) return Compression::None;
  const std::string_view syntax = elements.values.text("TransferSyntaxUID");
  const auto is = [&](std::string_view endings) {
    return std::ranges::any_of(split(endings, ' '),
                               [&](auto end) { return syntax == concat("1.2.840.10008.1.2.", end); });
  };
  if (is("5")) return Compression::RunLength;
  if (is("4.50 4.51 4.57 4.70")) return Compression::Jpeg;
  if (is("4.80 4.81")) return Compression::JpegLs;
  if (is("4.90 4.91 4.201 4.202 4.203")) return Compression::Jpeg2000;
  throw file.error("is compressed with the transfer syntax ", syntax,
                   ", which Lamina does not read. Export it uncompressed, or as JPEG or JPEG 2000.");
}

PixelFormat pixelFormatOf(const File& file, const Elements& elements) {
  const KeyValues& values = elements.values;
  PixelFormat format{.height = values.integer("Rows").value_or(0),
                     .width = values.integer("Columns").value_or(0),
                     .samples = values.integer("SamplesPerPixel").value_or(1),
                     .bits_allocated = values.integer("BitsAllocated").value_or(0),
                     .photometric = std::string(values.text("PhotometricInterpretation")),
                     .planar = values.integer("PlanarConfiguration") == 1,
                     .byte_order = elements.byte_order,
                     .compression = compressionOf(file, elements)};
  const Index bits = format.bits_allocated;
  format.bits_stored = values.integer("BitsStored").value_or(0);
  if (format.bits_stored < 1 || format.bits_stored > bits) format.bits_stored = bits;
  const char* const kind = elements.floats                              ? "float"
                           : values.integer("PixelRepresentation") == 1 ? "int"
                                                                        : "uint";
  const std::optional<SampleType> type =
      parseSampleType(bits == 1 && !elements.encapsulated ? "uint8" : concat(kind, bits));
  const bool odd_chroma = format.photometric == "YBR_FULL_422" && !elements.encapsulated &&
                          (format.samples != 3 || bits != 8 || format.width % 2 != 0);
  if (!type || format.samples > 4 || odd_chroma) {
    throw file.error("has ", format.samples, " samples of ", bits, " bits as ", format.photometric,
                     ", which Lamina does not read. Convert it to 8 or 16 bits.");
  }
  format.type = *type;
  format.swapped_pairs =
      bits == 8 && elements.words && !elements.encapsulated && format.byte_order == std::endian::big;
  checkLimits(file.path(), {1, format.samples, 1, format.height, format.width}, format.type);
  return format;
}

Channel paletteOf(const KeyValues& values) {
  const auto table = [&](std::string_view colour) {
    return numbersIn(values.text(concat(colour, "PaletteColorLookupTableData")));
  };
  const std::vector<double> descriptor = numbersIn(values.text("RedPaletteColorLookupTableDescriptor"));
  const std::array tables = {table("Red"), table("Green"), table("Blue")};
  const std::size_t words = std::min({tables[0].size(), tables[1].size(), tables[2].size()});
  if (descriptor.size() != 3) return {};
  // An entry is a 16-bit word, or has 8 bits and a word to itself, or shares one with the next entry.
  const bool packed = descriptor[2] == 8 && static_cast<double>(words) < descriptor[0];
  std::vector<Rgb> palette(packed ? 2 * words : words);
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const auto part = [&](int colour) {
      const auto word = static_cast<unsigned>(tables[colour][packed ? i / 2 : i]);
      return static_cast<std::uint8_t>((packed ? i % 2 == 1 : descriptor[2] != 8) ? word >> 8 : word);
    };
    palette[i] = {part(0), part(1), part(2)};
  }
  Channel channel = paletteChannel(palette);
  channel.display_range = {descriptor[1], descriptor[1] + static_cast<double>(palette.size()) - 1};
  return channel;
}

std::vector<Channel> channelsOf(const Elements& elements, const PixelFormat& format) {
  if (format.samples >= 3) return rgbChannels(format.samples);
  if (format.photometric == "PALETTE COLOR") return {paletteOf(elements.values)};
  Channel grey;
  if (format.photometric == "MONOCHROME1") grey.colours = invertedGreys();
  const std::optional<double> centre = firstNumberIn(elements.text(0, "WindowCenter"));
  const std::optional<double> width = firstNumberIn(elements.text(0, "WindowWidth"));
  if (centre && width) grey.display_range = {*centre - *width / 2, *centre + *width / 2};
  return {grey};
}

Calibration calibrationOf(const Elements& elements) {
  const auto positive = [&](std::string_view keyword) {
    const std::optional<double> value = firstNumberIn(elements.text(0, keyword));
    return value && *value != 0 ? std::optional(std::abs(*value)) : std::nullopt;
  };
  Calibration calibration{.unit = Unit::Millimetre};
  calibration.spacing.z =
      positive(positive("SpacingBetweenSlices") ? "SpacingBetweenSlices" : "SliceThickness");
  const std::vector<double> pixel =
      numbersIn(elements.text(0, positive("PixelSpacing") ? "PixelSpacing" : "ImagerPixelSpacing"));
  if (!pixel.empty()) calibration.spacing = {calibration.spacing.z, pixel.front(), pixel.back()};
  if (const std::optional<double> interval_ms =
          positive(positive("FrameTime") ? "FrameTime" : "TemporalResolution")) {
    calibration.frame_interval_s = *interval_ms / 1000;
  } else {
    std::vector<double> times_s = numbersIn(elements.values.text("FrameTimeVector"));
    std::transform_inclusive_scan(times_s.begin(), times_s.end(), times_s.begin(), std::plus(),
                                  [](double step_ms) { return step_ms / 1000; });
    calibration.frame_interval_s = evenStepOf(times_s);
  }
  if (const std::optional<double> step = evenStepOf(numbersIn(elements.values.text("GridFrameOffsetVector"))))
    calibration.spacing.z = step;
  return calibration;
}

Instance instanceOf(const File& file, const Elements& elements) {
  const KeyValues& values = elements.values;
  Instance instance{
      .stamp = file.stamp(), .inflated = elements.inflated, .format = pixelFormatOf(file, elements)};
  const PixelFormat& format = instance.format;
  instance.series_key = concat(values.text("SeriesInstanceUID"), " ", values.text("EchoNumbers"));
  instance.series_number = values.integer("SeriesNumber").value_or(0);
  instance.series_name = trim(concat(values.text("SeriesNumber"), " ", values.text("SeriesDescription")));
  instance.number = values.integer("InstanceNumber").value_or(0);
  instance.acquisition = values.integer("AcquisitionNumber").value_or(0);
  instance.acquired_s = secondsOfDay(values.text("AcquisitionTime"));
  instance.info = {.shape = {1, format.samples, 1, format.height, format.width},
                   .type = format.type,
                   .calibration = calibrationOf(elements),
                   .channels = channelsOf(elements, format)};
  instance.has_many_frames = values.integer("NumberOfFrames") > 1;
  instance.is_film = values.number("FrameTime") > 0.0 || !values.text("FrameTimeVector").empty();
  for (const KeyValues* group : {&values, &elements.shared}) {
    for (const auto& [keyword, value] : group->entries) {
      if (!keyword.ends_with("TableData")) instance.metadata += concat(keyword, ": ", value, "\n");
    }
  }
  return instance;
}

/// A file that ends between two elements looks whole, so its class has to say that it is an image.
bool shouldHavePixels(const KeyValues& values) {
  constexpr std::string_view kStorage = "1.2.840.10008.5.1.4.1.1.";
  constexpr std::string_view kSpectroscopy = "4.2";
  if (values.has("BitsAllocated")) return true;
  std::string_view kind = values.text("MediaStorageSOPClassUID");
  if (!kind.starts_with(kStorage)) return false;
  kind.remove_prefix(kStorage.size());
  // Radiography, CT, ultrasound, MR, secondary capture, angiography, nuclear medicine and PET.
  return kind != kSpectroscopy && isAmong(kind.substr(0, kind.find('.')), "1 2 3 4 6 7 12 13 20 128 130");
}

std::vector<Frame> plainFrames(const Range& pixels, const PixelFormat& format, Index stated) {
  const Index bits = format.storedBits();
  const Index word = format.swapped_pairs ? 2 : 1;
  std::vector<Frame> frames(std::min(stated, pixels.size() / word * word * 8 / bits));
  for (Index i = 0; i < std::ssize(frames); ++i) {
    frames[i].bytes = {{pixels.begin + i * bits / (8 * word) * word,
                        pixels.begin + divideUp((i + 1) * bits, 8 * word) * word}};
    frames[i].first_bit = i * bits % (8 * word);
  }
  return frames;
}

/// A compressed frame may be cut into several fragments. The markers of its codestream show where.
std::vector<Frame> compressedFrames(const File& file, const Elements& elements, Compression compression,
                                    Index stated) {
  const bool one_each =
      compression == Compression::RunLength || (!elements.cut && std::ssize(elements.pixels) == stated);
  const auto starts_frame = [&](const Range& fragment) {
    const std::string start = file.readBlock(fragment.begin, std::min<Index>(fragment.size(), 8));
    return start.starts_with("\xFF\xD8\xFF") || start.starts_with("\xFF\x4F\xFF\x51") ||
           start.ends_with("\x0CjP  ");
  };
  std::vector<Frame> frames;
  for (const Range& fragment : elements.pixels) {
    if (frames.empty() || one_each || (stated > 1 && starts_frame(fragment))) frames.emplace_back();
    frames.back().bytes.push_back(fragment);
  }
  if (elements.cut && !one_each && !frames.empty() &&
      file.readBlock(elements.pixels.back().end - 3, 3).find("\xFF\xD9") == std::string::npos) {
    frames.pop_back();
  }
  frames.resize(std::min(std::ssize(frames), stated));
  return frames;
}

void placeFrame(Frame& frame, const Elements& elements, Index index, Index stated) {
  frame.rescale.slope = firstNumberIn(elements.text(index, "RescaleSlope"))
                            .value_or(elements.values.number("DoseGridScaling").value_or(1));
  if (frame.rescale.slope == 0) frame.rescale.slope = 1;
  frame.rescale.intercept = firstNumberIn(elements.text(index, "RescaleIntercept")).value_or(0);
  frame.temporal_position = parseInteger(elements.text(index, "TemporalPositionIndex"))
                                .value_or(elements.values.integer("TemporalPositionIdentifier").value_or(0));

  // A position that is stated for a whole file is that of its first frame alone.
  if (stated > 1 &&
      !(index < std::ssize(elements.per_frame) && elements.per_frame[index].has("ImagePositionPatient")))
    return;
  const std::vector<double> position = numbersIn(elements.text(index, "ImagePositionPatient"));
  const auto is_near = [](double coordinate) { return std::abs(coordinate) < 1e12; };
  if (position.size() == 3 && std::ranges::all_of(position, is_near)) {
    frame.position = {position[0], position[1], position[2]};
  } else if (const std::optional<double> location = elements.values.number("SliceLocation");
             location && is_near(*location)) {
    frame.position = {0, 0, *location};
    return;
  }
  const std::vector<double> axes = numbersIn(elements.text(index, "ImageOrientationPatient"));
  if (axes.size() != 6) return;
  const Vector normal = {axes[1] * axes[5] - axes[2] * axes[4], axes[2] * axes[3] - axes[0] * axes[5],
                         axes[0] * axes[4] - axes[1] * axes[3]};
  if (const double length = std::hypot(normal[0], normal[1], normal[2]); std::isnormal(length)) {
    frame.normal = {normal[0] / length, normal[1] / length, normal[2] / length};
  }
}

}  // namespace

std::optional<double> evenStepOf(const std::vector<double>& values) {
  if (values.size() < 2) return std::nullopt;
  const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  const auto is_off = [step](double one, double next) {
    return !(std::abs(next - one - step) < std::abs(step) / 10);
  };
  if (std::ranges::adjacent_find(values, is_off) != values.end()) return std::nullopt;
  // They are decimal text, so further digits come from the arithmetic alone.
  return parseNumber(formatNumber(std::abs(step), 8));
}

std::optional<std::vector<Frame>> readFrames(const std::shared_ptr<const File>& file, Opening& opening) {
  const std::optional<Elements> elements = readElements(file);
  if (!elements) return std::nullopt;
  std::vector<Frame> frames;
  if (elements->pixels.empty()) {
    if (elements->cut || shouldHavePixels(elements->values)) {
      opening.reportDamage(file->path(), "is truncated before its first picture", "It is left out");
    }
    return frames;
  }
  const auto instance = std::make_shared<const Instance>(instanceOf(*file, *elements));
  const Index stated = std::max<Index>(elements->values.integer("NumberOfFrames").value_or(1), 1);
  if (stated > kMaxFrames)
    throw file->damaged("it claims ", stated, " frames, beyond the limit of ", kMaxFrames);
  frames = elements->encapsulated ? compressedFrames(*file, *elements, instance->format.compression, stated)
                                  : plainFrames(elements->pixels.front(), instance->format, stated);
  if (std::ssize(frames) < stated || elements->cut) {
    opening.reportDamage(
        file->path(),
        concat("is truncated or incomplete: ", frames.size(), " of ", stated, " frames are whole"),
        "Only those are opened");
  }
  for (Index i = 0; i < std::ssize(frames); ++i) {
    frames[i].instance = instance;
    placeFrame(frames[i], *elements, i, stated);
  }
  return frames;
}

}  // namespace lamina::io::dicom
