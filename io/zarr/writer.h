#pragma once

#include <cmath>
#include <map>

#include "io/zarr/plane_writer.h"

namespace lamina::io::zarr {

/// The range of no values at all.
inline constexpr Interval kNoValues{HUGE_VAL, -HUGE_VAL};
Interval unite(Interval one, Interval other);

/// Writes the planes of an OME-Zarr image, in any order. The files are the same however they are handed in.
/// Several writers may share an image, if each has planes of its own.
class ImageWriter {
 public:
  /// `info` must outlive this.
  ImageWriter(FileSink sink, const StackInfo& info, bool compress);

  /// Takes a whole plane, or its next rows from the top. Several planes may be under way at once.
  void add(const PlanePosition& position, const PlaneView& rows);
  /// Writes the planes that wait, and gives each channel's range of values since the last call.
  std::vector<Interval> flush();

  /// Writes the files that make an image of the chunks. `ranges` has each channel's values in all planes.
  void describe(const std::vector<Interval>& ranges, const std::string& recipe) const;

 private:
  struct Waiting {
    PlanePosition position{};
    PlaneView plane{};
    Buffer buffer{};
    Interval range{};
  };

  void addBand(const PlanePosition& position, const PlaneView& rows);
  void writeBatch();

  const StackInfo& info_;
  ThreadPool threads_;
  Destination destination_;
  std::vector<Interval> ranges_;
  /// Whole planes are gathered, so that all cores have one to reduce, compress and write.
  std::vector<Waiting> batch_;
  Index waiting_ = 0;
  /// The planes that come in bands, by their index.
  std::map<Index, PlaneWriter> under_way_;
};

}  // namespace lamina::io::zarr
