#include "pipeline/cluster/draft.h"

#include <fstream>
#include <iterator>

#include "core/text.h"
#include "io/utf8_path.h"
#include "io/writing.h"
#include "io/zarr/draft.h"
#include "io/zarr/writer.h"
#include "pipeline/batch/stamp.h"
#include "pipeline/batch/stored_json.h"

// A record's file is named after its planes, and holds the block's rows of the table.
namespace lamina::cluster {
namespace {

using batch::Json;

constexpr const char* kBlockKind = "lamina_cluster_block";

/// The version is part of it, since another might choose other chunks.
std::string digestOfWork(const batch::Batch& batch) {
  const batch::Item& item = batch.items.at(0);
  batch::Batch work{batch.settings, batch.side_files_stamp, {{.series = item.series, .stamp = item.stamp}}};
  work.settings.folder.clear();
  work.settings.overwrite = false;
  return batch::digestOf(batchToJson(work) + LAMINA_VERSION);
}

std::vector<std::filesystem::path> entriesIfAny(const std::filesystem::path& folder) {
  std::error_code ignored;
  return {std::filesystem::directory_iterator(folder, ignored), std::filesystem::directory_iterator()};
}

BlockRecord blockRecordOf(const Json& json, Range planes) {
  BlockRecord record{.planes = planes, .table_step = json.at("table_step")};
  for (const Json& range : json.at("ranges"))
    record.ranges.push_back(range.is_null() ? io::zarr::kNoValues : Interval{range.at(0), range.at(1)});
  for (const Json& findings : json.at("values")) record.findings.push_back(batch::findingsFromJson(findings));
  record.work = batch::recordFromJson(json.at("work"));
  return record;
}

}  // namespace

Draft::Draft(const Submission& submission)
    : submission_(submission),
      folder_(clusterFolderOf(submission.batch.settings.folder) / "drafts" /
              batch::digestOf(submission.batch.items.at(0).stem) / digestOfWork(submission.batch)) {}

std::filesystem::path Draft::recordFileOf(Range planes) const {
  return folder_ / "blocks" / concat(planes.begin, "-", planes.end);
}

void Draft::save(const BlockRecord& record, std::string_view rows) const {
  Json ranges = Json::array();
  for (const auto& [low, high] : record.ranges) ranges.push_back(low <= high ? Json{low, high} : Json());
  Json values = Json::array();
  for (const std::vector<batch::Finding>& findings : record.findings)
    values.push_back(batch::findingsToJson(findings));
  const std::filesystem::path path = recordFileOf(record.planes);
  io::explainWriteFailure(path, [&] { create_directories(path.parent_path()); });
  batch::saveWithRows(path,
                      {{kBlockKind, batch::kFormatVersion},
                       {"ranges", std::move(ranges)},
                       {"values", std::move(values)},
                       {"table_step", record.table_step},
                       {"work", batch::recordToJson(record.work)}},
                      rows);
}

std::optional<BlockRecord> Draft::recordOf(Range planes) const {
  const std::filesystem::path path = recordFileOf(planes);
  const std::optional<Json> json = batch::readIfWhole(path, kBlockKind, io::toUtf8(path));
  if (!json) return std::nullopt;
  // Clusters clear old files from their scratch space, and in Zarr a missing chunk reads as zeros.
  const Shape& shape = submission_.shape;
  for (Index plane = planes.begin; plane < planes.end; ++plane) {
    if (!io::zarr::draftHolds(image(), shape, io::planePosition("TCZ", shape, plane))) return std::nullopt;
  }
  try {
    return blockRecordOf(*json, planes);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string Draft::rowsOf(Range planes) const {
  std::ifstream file = batch::openRowsIn(recordFileOf(planes));
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<Range> Draft::recordedRuns() const {
  std::vector<Range> runs;
  for (const std::filesystem::path& path : entriesIfAny(folder_ / "blocks")) {
    const std::string name = io::toUtf8(path.filename());
    const std::vector<std::string_view> ends = split(name, '-');
    if (ends.size() != 2) continue;
    const Range run{parseInteger(ends[0]).value_or(0), parseInteger(ends[1]).value_or(0)};
    if (!run.empty() && run.end <= submission_.shape.planes()) runs.push_back(run);
  }
  std::ranges::sort(runs, {}, &Range::begin);
  return runs;
}

Draft::Survey Draft::survey() const {
  Survey survey;
  Index next = 0;
  const auto skip_to = [&](Index plane) {
    if (next < plane) survey.missing.push_back({next, plane});
  };
  for (const Range run : recordedRuns()) {
    std::optional<BlockRecord> record = run.begin < next ? std::nullopt : recordOf(run);
    if (!record) continue;
    skip_to(run.begin);
    survey.written.push_back(std::move(*record));
    next = run.end;
  }
  skip_to(submission_.shape.planes());
  return survey;
}

void Draft::dropBrokenRecords() const {
  for (const Range run : recordedRuns()) {
    if (!recordOf(run)) io::explainWriteFailure(folder_, [&] { remove(recordFileOf(run)); });
  }
}

std::vector<std::filesystem::path> Draft::rivals() const {
  std::vector<std::filesystem::path> drafts = entriesIfAny(folder_.parent_path());
  std::erase(drafts, folder_);
  return drafts;
}

void Draft::discard() const {
  std::error_code ignored;
  remove_all(folder_.parent_path(), ignored);
}

}  // namespace lamina::cluster
