#pragma once

#include "core/stack_info.h"
#include "pipeline/batch/record.h"
#include "pipeline/cluster/submission.h"

namespace lamina::cluster {

/// What a block has found, besides its chunks.
struct BlockRecord {
  Range planes{};
  /// Of each channel's values.
  std::vector<Interval> ranges{};
  /// For each step of the recipe, from the summaries that fall to this block.
  std::vector<std::vector<batch::Finding>> findings{};
  /// The last step that has a table among those summaries, or -1.
  Index table_step = -1;
  /// Without its findings.
  batch::Record work{};
};

/// The unfinished image of a submission by blocks, with a record of each block that is written. It lies in
/// the hidden folder, under a digest of all that its voxels depend on. So a later submission of the same work
/// goes on with it, however that cuts the rest, and other work never mixes with it.
class Draft {
 public:
  /// `submission` must outlive this.
  explicit Draft(const Submission& submission);

  std::filesystem::path image() const { return folder_ / "image"; }

  /// After the block's chunks. `rows` are lines of CSV.
  void save(const BlockRecord& record, std::string_view rows) const;
  /// Nothing unless the record is whole, and the chunks are still there.
  std::optional<BlockRecord> recordOf(Range planes) const;
  std::string rowsOf(Range planes) const;

  struct Survey {
    /// In order of their planes, of which no two have one in common.
    std::vector<BlockRecord> written{};
    std::vector<Range> missing{};
  };
  Survey survey() const;
  /// Removes the records that survey() passes over, which new chunks could make look whole.
  void dropBrokenRecords() const;

  /// The drafts of other work for the same output.
  std::vector<std::filesystem::path> rivals() const;
  /// Along with its rivals.
  void discard() const;

 private:
  std::filesystem::path recordFileOf(Range planes) const;
  std::vector<Range> recordedRuns() const;

  const Submission& submission_;
  std::filesystem::path folder_;
};

}  // namespace lamina::cluster
