#pragma once

#include <bit>
#include <optional>

#include "io/arrays/stream.h"
#include "io/file.h"

namespace lamina::io::dicom {

enum class Compression : std::uint8_t { None, RunLength, Jpeg, JpegLs, Jpeg2000 };

/// How the pixels of a frame are stored.
struct PixelFormat {
  Index height = 0;
  Index width = 0;
  Index samples = 1;
  /// Of a decoded sample. That of a 1-bit picture is uint8.
  SampleType type = SampleType::UInt8;
  Index bits_allocated = 8;
  Index bits_stored = 8;
  std::string photometric{};
  bool planar = false;
  std::endian byte_order = std::endian::little;
  Compression compression = Compression::None;
  /// Samples of one byte lie in big-endian words, so each pair has changed places.
  bool swapped_pairs = false;

  Index decodedBytes() const { return height * width * samples * sampleBytes(type); }
  /// Of a frame that is not compressed.
  Index storedBits() const {
    return height * width * (photometric == "YBR_FULL_422" ? 2 : samples) * bits_allocated;
  }
};

using Vector = std::array<double, 3>;

/// What the frames of one file share.
struct Instance {
  FileStamp stamp{};
  /// As Elements::inflated.
  std::shared_ptr<const Stream> inflated{};
  PixelFormat format{};
  /// Frames are of one series only if this is the same, and their size and type.
  std::string series_key{};
  std::string series_name{};
  Index series_number = 0;
  Index number = 0;
  Index acquisition = 0;
  /// Since midnight.
  std::optional<double> acquired_s{};
  /// All but the rescale, and the lengths along z and t.
  StackInfo info{};
  bool has_many_frames = false;
  /// Its frames follow each other in time.
  bool is_film = false;
  std::string metadata{};
};

struct Frame {
  std::shared_ptr<const Instance> instance{};
  std::vector<Range> bytes{};
  /// Frames of one bit a pixel need not start on a byte, nor those of swapped pairs on a word.
  Index first_bit = 0;
  Rescale rescale{};
  /// The number of its time point, or 0.
  Index temporal_position = 0;
  /// Of the first pixel, in millimetres.
  std::optional<Vector> position{};
  /// The direction across the slices.
  Vector normal{0, 0, 1};
};

/// The mean step of `values`, if they go one way in steps that are within a tenth of it.
std::optional<double> evenStepOf(const std::vector<double>& values);

/// The frames of a file that are whole, or nothing if it is not DICOM. Damage is reported to `opening`.
std::optional<std::vector<Frame>> readFrames(const std::shared_ptr<const File>& file, Opening& opening);

/// Throws Error if a compressed frame is not of the size that its file states, without decoding it.
void checkFrame(const Frame& frame);

/// The stored values, interleaved and in the host's byte order. Colours are RGB. Throws Error.
std::string decodeFrame(const Frame& frame);

}  // namespace lamina::io::dicom
