#pragma once

#include <optional>

#include "core/thread_pool.h"
#include "io/plane_order.h"
#include "io/planes.h"
#include "io/zarr/pyramid.h"

namespace lamina::io::zarr {

/// Writes a whole file, which is named from the image's folder. Several threads call it at once.
using FileSink = std::function<void(const std::string& name, std::span<const std::byte> bytes)>;

/// What the planes of one image have in common.
struct Destination {
  FileSink write;
  ThreadPool& threads;
  std::vector<Level> levels{};
  bool average = false;
  bool compress = false;
};

/// Writes the chunks of one plane, on all levels. No chunk holds a part of another plane.
class PlaneWriter {
 public:
  PlaneWriter(const Destination& destination, const PlanePosition& position);

  /// Takes the next rows, from the top. What does not yet fill a row of chunks is copied and held.
  void add(const PlaneView& rows) { addTo(0, rows); }
  bool finished() const { return stages_.front().written_rows == destination_.levels.front().shape.y; }

 private:
  struct Stage {
    Index written_rows = 0;
    /// The next row of chunks, of which `held_rows` are filled.
    PlaneView held{};
    Index held_rows = 0;
    /// Two rows, where the upper one waits for the lower, to be halved.
    std::optional<PlaneView> pair{};
    Buffer held_buffer{};
    Buffer pair_buffer{};
  };

  void addTo(std::size_t level, const PlaneView& rows);
  void store(std::size_t level, PlaneView rows);
  void writeChunks(std::size_t level, const PlaneView& rows);
  void reduce(std::size_t level, const PlaneView& rows);

  const Destination& destination_;
  PlanePosition position_;
  std::vector<Stage> stages_;
};

/// The name of a chunk, from the image's folder.
std::string chunkName(std::size_t level, const PlanePosition& position, Index row, Index column);

}  // namespace lamina::io::zarr
