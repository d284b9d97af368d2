#pragma once

#include <filesystem>
#include <variant>

#include "ops/slab_pool.h"
#include "pipeline/graph.h"
#include "pipeline/preview/request.h"
#include "pipeline/preview/tally.h"
#include "pipeline/views/sighting.h"

// What a Previewer tells its owner. These are values, so they can be handed to any thread.
namespace lamina::preview {

/// One channel of a picture.
struct Slice {
  /// Where a slab was asked for, it is that. Of a huge plane it has no voxels, and only says which it is.
  Block block{};
  Tally tally{};
};

/// The wanted slices of one stack.
struct Picture {
  NodePtr node{};
  Position position{};
  /// Whose the slices are: see shadedOf().
  NodePtr shaded{};
  std::vector<Slice> slices{};
  /// Of `node`, in the active channel, if it hasObjects().
  std::optional<Block> objects{};
  /// The request's views other than XY, each with a block for every slice and then one for the objects.
  std::vector<views::Sighting> sightings{};

  /// What there is to draw of a huge plane, the uppermost first, with blocks as in a sighting or with none.
  std::vector<views::Patch> patches{};
  /// How much of the first patch is there. Below 1, another frame follows for the same request.
  double fraction = 1;
  /// For the user, where the picture is coarser than was asked for. Otherwise empty.
  std::string note{};
};

/// The answer to a request: a picture, or why there is none.
struct Frame {
  std::shared_ptr<const Request> request{};
  /// Whose memory the blocks are in.
  std::shared_ptr<Backend> backend{};
  std::optional<Picture> picture{};
  /// The input of the step, if it was asked for.
  std::optional<Picture> before{};
  std::string failure{};
  /// The step that has failed, which may be an earlier one than was asked for.
  std::optional<std::size_t> failed_step{};
  /// Previewer::cancelPicture() stopped it.
  bool cancelled = false;

  /// That of its pictures together.
  double fraction() const {
    return !picture ? 1 : before ? (picture->fraction + before->fraction) / 2 : picture->fraction;
  }
};

/// What a step has found in the volume on show.
struct Findings {
  std::vector<std::pair<std::string, double>> values{};
  /// Null if it makes none.
  std::shared_ptr<const Table> table{};
  /// See Summary::warning.
  std::string warning{};
  Index t = 0;
  Index c = 0;
  /// They are of an earlier recipe or another volume, and stand in until the new ones come.
  bool outdated = false;
  /// No more is to be found out.
  bool complete = false;
};

struct StepReport {
  /// Null where the stack cannot be made.
  NodePtr input{};
  NodePtr result{};
  std::optional<Interval> input_range{};
  /// Of the active channel. Null if none of it has been counted.
  std::shared_ptr<const Histogram> input_histogram{};
  std::string failure{};
  std::vector<std::string> notes{};
  Findings findings{};
  /// What its share of a picture last took.
  std::optional<double> seconds{};
};

/// A request's recipe, fitted to its stack. It comes before the frame, and again when more is known.
struct Outline {
  std::shared_ptr<const Request> request{};
  NodePtr source{};
  std::vector<StepReport> steps{};
};

/// More of a channel has been counted.
struct Counted {
  NodeKey key{};
  Index c = 0;
  Tally tally{};
};

/// What the previewer is doing.
struct Activity {
  enum class Kind : std::uint8_t { Idle, Picture, Loading, Task };

  Kind kind = Kind::Idle;
  /// The last request that it has taken up.
  std::shared_ptr<const Request> request{};
  double fraction = 0;
  /// For a picture: the step that is being worked on.
  std::optional<std::size_t> step{};
  MemoryUse memory{};
};

/// Which back end does the work. It comes at the start, and whenever a GPU arrives, is refused or is lost.
struct Device {
  std::string description{};
  /// Why it is not a GPU.
  std::string reason{};
  /// A GPU was in use, and has failed.
  bool lost = false;
};

/// A task has ended.
struct TaskEnd {
  std::shared_ptr<const Request> request{};
  /// Where a stack or a table was to be saved.
  std::filesystem::path path{};
  /// If objects were to be located: a voxel of each that was found.
  std::vector<Zyx<Index>> voxels{};
  /// Empty if all went well, or if the user stopped it.
  std::string failure{};
  bool cancelled = false;
};

/// A part of the stack that is not on show could not be read or computed, or a saved result lacks
/// something that a step was asked to do.
struct Warning {
  std::string text{};
};

using Report = std::variant<Frame, Outline, Counted, Activity, Device, TaskEnd, Warning>;

}  // namespace lamina::preview
