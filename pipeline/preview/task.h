#pragma once

#include "io/save.h"
#include "ops/segmentation/conditions.h"
#include "pipeline/preview/locate.h"
#include "pipeline/preview/reports.h"

namespace lamina::preview {

/// Work on the whole of the stack that a request shows.
struct Task {
  enum class Kind : std::uint8_t {
    /// Saves the stack at `path`, and in it the steps that made it.
    Save,
    /// Saves the step's table at `path`, over all channels and time points, with the rows that pass `filter`.
    SaveTable,
    /// Finds a voxel of each of `objects`.
    Locate,
    /// Calls `work`.
    Other
  };

  Kind kind = Kind::Save;
  std::shared_ptr<const Request> request{};
  std::filesystem::path path{};
  io::SaveOptions options{};
  std::vector<Condition> filter{};
  std::vector<SoughtObject> objects{};
  /// It is given the stack, on the previewer's thread, and is called again if the GPU fails it.
  std::function<void(Evaluator&, const NodePtr&, const Job&)> work{};
  bool cancelled = false;
};

/// Gives the voxels that it has located, and adds the warnings about what it has saved. Throws as the
/// evaluator does.
std::vector<Zyx<Index>> carryOut(const Task& task, Evaluator& evaluator, const Job& job,
                                 std::vector<std::string>& warnings);

}  // namespace lamina::preview
