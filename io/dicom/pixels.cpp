#include "io/dicom/codestream.h"
#include "io/module.h"

namespace lamina::io::dicom {
namespace {

Error undecodable(const Frame& frame) {
  return fileError(frame.instance->stamp.path,
                   "is damaged: a compressed frame cannot be decoded, or is not of ",
                   "the size that the file states. Try another copy of it.");
}

std::string storedBytesOf(const Frame& frame) {
  const Instance& instance = *frame.instance;
  const std::shared_ptr<const Stream> stream =
      instance.inflated ? instance.inflated : fileStream(std::make_shared<const File>(instance.stamp));
  std::string bytes;
  for (const Range& range : frame.bytes) {
    bytes.resize(bytes.size() + range.size());
    stream->read(range.begin, std::as_writable_bytes(std::span(bytes)).last(range.size()));
  }
  return bytes;
}

/// All samples as one row.
PlaneView rowOf(std::string& samples, SampleType type) {
  return {reinterpret_cast<std::byte*>(samples.data()), std::ssize(samples), 1,
          std::ssize(samples) / sampleBytes(type), type};
}

std::string interleave(std::string_view planes, const PixelFormat& format) {
  const Index bytes = sampleBytes(format.type);
  const Index pixels = format.height * format.width;
  std::string samples(planes.size(), '\0');
  for (Index s = 0; s < format.samples; ++s) {
    for (Index i = 0; i < pixels; ++i) {
      std::memcpy(&samples[(i * format.samples + s) * bytes], &planes[(s * pixels + i) * bytes], bytes);
    }
  }
  return samples;
}

std::string decodePlain(std::string stored, const Frame& frame) {
  const PixelFormat& format = frame.instance->format;
  if (format.bits_allocated == 1) {
    std::string samples(format.decodedBytes(), '\0');
    for (Index i = 0, bit = frame.first_bit; i < std::ssize(samples); ++i, ++bit) {
      samples[i] = static_cast<char>((stored[bit / 8] >> (bit % 8)) & 1);
    }
    return samples;
  }
  if (format.swapped_pairs) {
    convertByteOrder(rowOf(stored, SampleType::UInt16), std::endian::big);
    stored = stored.substr(frame.first_bit / 8, format.storedBits() / 8);
  }
  if (format.photometric == "YBR_FULL_422") {
    std::string samples;
    for (std::size_t i = 0; i < stored.size(); i += 4) {
      samples += {stored[i], stored[i + 2], stored[i + 3], stored[i + 1], stored[i + 2], stored[i + 3]};
    }
    return samples;
  }
  convertByteOrder(rowOf(stored, format.type), format.byte_order);
  return format.planar && format.samples > 1 ? interleave(stored, format) : stored;
}

/// Unpacks one PackBits segment to every `stride`th byte. Returns whether it gave `count` of them.
bool unpackRuns(std::string_view segment, char* to, Index stride, Index count) {
  while (count > 0 && segment.size() >= 2) {
    const auto code = static_cast<unsigned char>(segment[0]);
    segment.remove_prefix(1);
    if (code == 128) continue;
    const bool literal = code < 128;
    const Index length = std::min<Index>(literal ? code + 1 : 257 - code, count);
    if (literal && length > std::ssize(segment)) return false;
    for (Index i = 0; i < length; ++i) to[i * stride] = segment[literal ? i : 0];
    segment.remove_prefix(literal ? length : 1);
    count -= length;
    if (count > 0) to += length * stride;
  }
  return count == 0;
}

/// A segment holds one byte of one sample of each pixel, the most significant first.
std::vector<std::string_view> segmentsOf(std::string_view stored, const Frame& frame) {
  constexpr Index kHeaderBytes = 64;
  constexpr Index kBestRatio = 64;
  const PixelFormat& format = frame.instance->format;
  const auto word = [&](Index i) -> Index {
    return loadNumber<std::uint32_t>(&stored[4 * i], std::endian::little);
  };
  const Index count = format.samples * sampleBytes(format.type);
  if (std::ssize(stored) < kHeaderBytes || count > 15 || word(0) != count ||
      format.decodedBytes() > kBestRatio * std::ssize(stored)) {
    throw undecodable(frame);
  }
  std::vector<std::string_view> segments;
  for (Index i = 1; i <= count; ++i) {
    const Range range{word(i), i < count ? word(i + 1) : std::ssize(stored)};
    if (range.empty() || range.end > std::ssize(stored)) throw undecodable(frame);
    segments.push_back(stored.substr(range.begin, range.size()));
  }
  return segments;
}

std::string decodeRuns(std::string_view stored, const Frame& frame) {
  const PixelFormat& format = frame.instance->format;
  const std::vector<std::string_view> segments = segmentsOf(stored, frame);
  std::string samples(format.decodedBytes(), '\0');
  for (Index i = 0; i < std::ssize(segments); ++i) {
    if (!unpackRuns(segments[i], &samples[i], std::ssize(segments), format.height * format.width))
      throw undecodable(frame);
  }
  convertByteOrder(rowOf(samples, format.type), std::endian::big);
  return samples;
}

Codestream codestreamOf(std::string_view stored, const Frame& frame) {
  const PixelFormat& format = frame.instance->format;
  const std::optional<Codestream> found = describeCodestream(stored, format.compression);
  const Index most_bits =
      std::min<Index>(format.bits_allocated, format.compression == Compression::Jpeg2000 ? 32 : 16);
  if (!found || found->height != format.height || found->width != format.width ||
      found->samples != format.samples || (format.samples != 1 && format.samples != 3) || found->bits < 1 ||
      found->bits > most_bits) {
    throw undecodable(frame);
  }
  // JPEG spends at least a bit on each block of 8 x 8, and JPEG-LS on each row.
  const Index least_bits = format.compression == Compression::Jpeg     ? format.height * format.width / 64
                           : format.compression == Compression::JpegLs ? format.height
                                                                       : 0;
  if (least_bits > 8 * std::ssize(stored)) throw undecodable(frame);
  return *found;
}

std::string decodeJpeg(std::string_view stored, const Frame& frame) {
  const PixelFormat& format = frame.instance->format;
  const Codestream codestream = codestreamOf(stored, frame);
  std::string samples = moduleFunctions<JpegCodecs>().decode(stored, codestream, format);
  if (codestream.bits <= 8 && format.bits_allocated == 16) {
    std::string wide;
    for (const char sample : samples) {
      appendNumber<std::int16_t>(
          wide, codestream.is_signed ? static_cast<std::int8_t>(sample) : static_cast<std::uint8_t>(sample));
    }
    samples = std::move(wide);
  }
  if (std::ssize(samples) < format.decodedBytes()) throw undecodable(frame);
  samples.resize(format.decodedBytes());
  return samples;
}

/// Bits above those that are stored may hold anything, such as an overlay.
void dropUnusedBits(const PlaneView& samples, Index bits_stored) {
  visitType(samples.type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const int unused = static_cast<int>(8 * sizeof(T) - bits_stored);
      for (T& sample : std::span(samples.row<T>(0), unused == 0 ? 0 : samples.width)) {
        sample = static_cast<T>(static_cast<T>(sample << unused) >> unused);
      }
    }
  });
}

void convertToRgb(std::span<std::uint8_t> samples) {
  const auto nearest = [](double value) {
    return static_cast<std::uint8_t>(std::clamp(value + 0.5, 0.0, 255.0));
  };
  for (std::size_t i = 0; i < samples.size(); i += 3) {
    const double luma = samples[i];
    const double blue = samples[i + 1] - 128;
    const double red = samples[i + 2] - 128;
    samples[i] = nearest(luma + 1.402 * red);
    samples[i + 1] = nearest(luma - (0.114 * 1.772 * blue + 0.299 * 1.402 * red) / 0.587);
    samples[i + 2] = nearest(luma + 1.772 * blue);
  }
}

}  // namespace

void checkFrame(const Frame& frame) {
  const Compression compression = frame.instance->format.compression;
  if (compression == Compression::RunLength) {
    segmentsOf(storedBytesOf(frame), frame);
  } else if (compression != Compression::None) {
    codestreamOf(storedBytesOf(frame), frame);
  }
}

std::string decodeFrame(const Frame& frame) {
  const PixelFormat& format = frame.instance->format;
  std::string stored = storedBytesOf(frame);
  std::string samples = format.compression == Compression::None        ? decodePlain(std::move(stored), frame)
                        : format.compression == Compression::RunLength ? decodeRuns(stored, frame)
                                                                       : decodeJpeg(stored, frame);
  const PlaneView row = rowOf(samples, format.type);
  dropUnusedBits(row, format.bits_stored);
  if (format.photometric.starts_with("YBR_FULL") && format.samples == 3 && format.type == SampleType::UInt8) {
    convertToRgb(std::span(row.row<std::uint8_t>(0), row.width));
  }
  return samples;
}

}  // namespace lamina::io::dicom
