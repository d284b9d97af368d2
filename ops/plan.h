#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/stack_info.h"
#include "ops/block.h"
#include "ops/grid_map.h"
#include "ops/histogram.h"
#include "ops/summary.h"

namespace lamina {

class Spill;

/// A box of one of a step's inputs.
struct InputBox {
  int input = 0;
  Box box{};
};

/// What it takes to compute a box. The evaluator cuts work into pieces whose needs fit the budget.
struct Needs {
  /// These are handed to compute(), in this order.
  std::vector<InputBox> inputs{};
  /// The most that the plan and its kernels allocate at once, besides.
  std::vector<BlockShape> scratch{};
  /// compute() also reads inputs through Workspace::scan, with these rows and columns.
  std::vector<InputBox> scanned{};
};

/// What a global step takes to make a volume in the scratch folder, where its grain does not fit in memory.
struct Spilling {
  /// The most that it holds at once if it works in its smallest pieces. It also scans its inputs.
  std::vector<BlockShape> least{};
  /// Its voxels are those that compute() gives. If not, spilling is the last resort.
  bool exact = true;
  /// The kernels cannot take the grain at once, however much memory there is.
  bool required = false;
};

struct Spilled {
  std::shared_ptr<const Spill> voxels{};
  /// For the user, where they are not exactly those that compute() gives.
  std::string remark{};
};

inline std::vector<BlockShape> joined(std::initializer_list<std::vector<BlockShape>> lists) {
  std::vector<BlockShape> all;
  for (const std::vector<BlockShape>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

/// What the evaluator offers a plan while it works.
class Workspace {
 public:
  virtual ~Workspace() = default;

  virtual void run(const Kernel& kernel, const std::vector<Block>& inputs,
                   const std::vector<Block>& outputs) = 0;
  virtual Block scratch(const BlockShape& shape) = 0;
  /// Whether the budget can spare a scratch block beyond the plan's Needs, for work that goes faster with
  /// one. If so, there is room for it until the next call. The result must be the same either way.
  virtual bool reserve(const BlockShape& shape) = 0;
  /// Within Plan::computeSpilled(): whether there is room for all of these, with nothing else held.
  virtual bool affords(const std::vector<BlockShape>& shapes) const = 0;
  /// A new volume in the scratch folder.
  virtual std::shared_ptr<Spill> spill(const BlockShape& shape) = 0;
  /// As Backend's, for what little a plan works out on the host.
  virtual void upload(const Block& block, const PlaneVisitor& fill) = 0;
  virtual void download(const Block& block, const PlaneVisitor& read) = 0;
  /// Shows `visit` a box of an input, in order of z, as many slices at a time as the budget allows.
  virtual void scan(const InputBox& source, const std::function<void(const Block&)>& visit) = 0;
  /// The histogram of a box of an input, with 256 bins where it is not per value. It is cached with that
  /// input.
  virtual Histogram histogram(const InputBox& source) = 0;
  /// Within compute(), the summary that covers the output.
  virtual const Summary& summary() const = 0;
  /// Within compute(), where Plan::notesSummary(): what the work on the volume has found.
  virtual void note(Summary summary) = 0;
  /// For a summary or a grain that takes long: waits for the kernels so far, and tells the user how much of
  /// it is done (0 to 1). Throws Cancelled if the job was stopped.
  virtual void report(double fraction) = 0;
};

/// The voxels that one summary covers.
enum class SummaryScope : std::uint8_t {
  /// The step has none.
  None,
  Volume,
  /// All time points of a channel.
  Channel,
  /// All channels of a time point.
  TimePoint,
  Stack,
};

/// For the output of a step that mixes values, after which a mask or labels are plain grey levels.
inline StackInfo asIntensity(StackInfo stack) {
  stack.kind = StackKind::Intensity;
  return stack;
}

/// For the output of a step whose values are on a new scale, to which the file's display ranges do not apply.
inline StackInfo withNewValues(StackInfo stack, SampleType type, StackKind kind = StackKind::Intensity) {
  stack.type = type;
  stack.kind = kind;
  for (Channel& channel : stack.channels) channel.display_range.reset();
  return stack;
}

/// An operation fitted to its arguments and inputs. It is immutable, and knows neither back end nor cache.
class Plan {
 public:
  explicit Plan(StackInfo output) : output_(std::move(output)) {}
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  virtual ~Plan() = default;

  const StackInfo& output() const { return output_; }

  /// For the user: where the plan does otherwise than they may expect.
  virtual std::vector<std::string> notes() const { return {}; }

  /// By default, the same box of the first input.
  virtual Needs needs(const Box& box) const { return {.inputs = {{0, box}}}; }
  /// Writes `output`. A voxel's value must not depend on the box that it is computed in.
  virtual void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const = 0;

  /// Where slice `z` of a volume is an input's slice unchanged: that slice, as a box. It is then shared, not
  /// computed. The answer is nothing for all of a volume's slices, or for none.
  virtual std::optional<InputBox> borrow(const Box& /*slice*/) const { return std::nullopt; }

  /// For a global step, which cannot make a part of its result alone: the slices that come with slice `z`,
  /// such as all of the volume, are its grain. needs() and compute() then get one grain at a time, with all
  /// rows and columns, and all of it is cached. Grains do not overlap, and either every slice has one or none
  /// has.
  virtual std::optional<Range> grainOf(Index /*z*/) const { return std::nullopt; }

  /// For a step with grains, if it has a way to do without them. The evaluator then calls computeSpilled()
  /// where the budget is short, keeps what that gives, and reads boxes from it.
  virtual std::optional<Spilling> spilling() const { return std::nullopt; }
  virtual Spilled computeSpilled(Workspace& /*work*/, const Box& /*volume*/) const {
    throw std::logic_error("This plan does not spill");
  }

  /// Whether a result of the input's size has each voxel where the first input has it.
  virtual bool keepsPlaces() const { return true; }
  /// Where each voxel of the result lies in the first input. Every step that moves voxels says so here.
  virtual GridMap mapToInput() const { return {}; }

  /// Whether it makes voxels NaN so that later steps leave them out.
  virtual bool omitsVoxels() const { return false; }

  /// A sentence for the user whose budget is too small, if an argument can lower the needs.
  virtual std::string_view adviceOnMemory() const { return {}; }

  virtual SummaryScope summaryScope() const { return SummaryScope::None; }
  /// `t` and `c` are 0 where the scope spans them. The evaluator caches the result.
  virtual Summary summarize(Workspace& /*work*/, Index /*t*/, Index /*c*/) const { return {}; }
  /// Where summarize() does not go through all of its inputs: boxes as large as those that it does read.
  virtual std::optional<std::vector<InputBox>> summarySamples() const { return std::nullopt; }
  /// Whether a volume's summary can have a warning, so that it is looked at when the result is saved.
  virtual bool mayWarn(Index /*t*/, Index /*c*/) const { return false; }
  /// The scratch blocks that summarize() holds at once.
  virtual std::vector<BlockShape> summaryScratch() const { return {}; }
  /// The grain is the volume, and its summary comes from compute(), through Workspace::note.
  virtual bool notesSummary() const { return false; }

 private:
  StackInfo output_;
};

/// A plan that only picks and reorders its inputs' slices, through borrow().
class BorrowingPlan : public Plan {
 public:
  using Plan::Plan;

  void compute(Workspace& /*work*/, const std::vector<Block>& /*inputs*/,
               const Block& /*output*/) const final {
    throw std::logic_error("A borrowed slice is never computed");
  }
};

}  // namespace lamina
