#include "pipeline/cluster/submission.h"

#include <fstream>

#include "io/atomic_file.h"
#include "io/file_error.h"
#include "io/writing.h"
#include "pipeline/batch/inputs.h"
#include "pipeline/batch/store.h"
#include "pipeline/batch/stored_json.h"

// A submission's file has two lines of JSON: its own, and the batch's.
namespace lamina::cluster {
namespace {

using batch::Json;

constexpr const char* kSubmissionKind = "lamina_cluster_submission";
constexpr const char* kOutcomeKind = "lamina_cluster_outcome";

std::filesystem::path submissionFileOf(const std::filesystem::path& folder) {
  return clusterFolderOf(folder) / "submission";
}

std::filesystem::path outcomeFileOf(const Submission& submission, Stage stage) {
  return submission.ownFolder() / (stage ? concat("task-", *stage, ".json") : "gather.json");
}

Submission submissionOf(const Json& json, batch::Batch batch) {
  const auto [t, c, z, y, x] = json.at("shape").get<std::array<Index, 5>>();
  Submission submission{.batch = std::move(batch),
                        .name = json.at("name"),
                        .on_slurm = json.at("scheduler") == "slurm",
                        .split = parseSplit(json.at("split").get<std::string>()).value_or(Split::Files),
                        .device = json.at("device"),
                        .shape = {t, c, z, y, x}};
  if (!json.at("memory_bytes").is_null()) submission.memory_bytes = json.at("memory_bytes").get<Index>();
  for (const Json& runs : json.at("tasks")) {
    Share& share = submission.tasks.emplace_back();
    for (const Json& run : runs) share.push_back({run.at(0), run.at(1)});
  }
  return submission;
}

}  // namespace

std::string_view nameOf(Split split) {
  return split == Split::Files ? "files" : "blocks";
}

std::optional<Split> parseSplit(std::string_view name) {
  for (const Split split : {Split::Files, Split::Blocks}) {
    if (name == nameOf(split)) return split;
  }
  return std::nullopt;
}

Index countIn(const Share& share) {
  Index count = 0;
  for (const Range run : share) count += run.size();
  return count;
}

std::filesystem::path Submission::ownFolder() const {
  return clusterFolderOf(batch.settings.folder) / name;
}

std::filesystem::path clusterFolderOf(const std::filesystem::path& folder) {
  return batch::Store(folder).hidden() / "cluster";
}

void saveSubmission(const Submission& submission) {
  const std::filesystem::path& folder = submission.batch.settings.folder;
  io::explainWriteFailure(folder, [&] { create_directories(submission.ownFolder()); });
  Json tasks = Json::array();
  for (const Share& share : submission.tasks) {
    Json& runs = tasks.emplace_back(Json::array());
    for (const Range run : share) runs.push_back({run.begin, run.end});
  }
  const auto [t, c, z, y, x] = submission.shape;
  const Json json = {{kSubmissionKind, batch::kFormatVersion},
                     {"name", submission.name},
                     {"scheduler", submission.on_slurm ? Json("slurm") : Json()},
                     {"split", nameOf(submission.split)},
                     {"device", submission.device},
                     {"memory_bytes", valueOrNull(submission.memory_bytes)},
                     {"shape", {t, c, z, y, x}},
                     {"tasks", std::move(tasks)}};
  io::writeTextFile(submissionFileOf(folder), jsonText(json) + batchToJson(submission.batch), true);
}

std::optional<Submission> findSubmission(const std::filesystem::path& folder) {
  std::ifstream file(submissionFileOf(folder), std::ios::binary);
  std::array<std::string, 2> lines;
  for (std::string& line : lines) std::getline(file, line);
  const std::optional<Json> json = batch::parseStored(lines[0], kSubmissionKind, io::toUtf8(folder));
  // The last line end shows that the file is whole.
  if (!json || !file.good()) return std::nullopt;
  try {
    Submission submission = submissionOf(*json, batch::batchFromJson(lines[1]));
    // A copy of the folder must not write into the original.
    submission.batch.settings.folder = batch::placeOfFolder(folder);
    return submission;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

Submission loadSubmission(const std::filesystem::path& folder) {
  std::optional<Submission> submission = findSubmission(folder);
  if (submission) return std::move(*submission);
  throw io::fileError(folder,
                      "holds no tasks. Name the folder that 'batch --slurm' or 'batch --prepare' had as -o. ",
                      "Every machine must see it under the same path.");
}

void saveOutcome(const Submission& submission, Stage stage, const std::string& failure) {
  io::writeTextFile(outcomeFileOf(submission, stage),
                    jsonText({{kOutcomeKind, batch::kFormatVersion}, {"failure", failure}}), true);
}

void forgetOutcome(const Submission& submission, Stage stage) {
  const std::filesystem::path path = outcomeFileOf(submission, stage);
  io::explainWriteFailure(path, [&] { remove(path); });
}

std::optional<std::string> outcomeOf(const Submission& submission, Stage stage) {
  const std::optional<Json> json = batch::readStored(outcomeFileOf(submission, stage), kOutcomeKind);
  if (!json || !json->value("failure", Json()).is_string()) return std::nullopt;
  return json->at("failure").get<std::string>();
}

}  // namespace lamina::cluster
