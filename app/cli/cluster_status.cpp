#include "app/cli/cluster.h"
#include "app/cli/json.h"
#include "core/text.h"
#include "io/utf8_path.h"
#include "pipeline/cluster/status.h"

namespace lamina::cli {
namespace {

using cluster::Phase;
using cluster::StageStatus;

Json stageToJson(const StageStatus& stage) {
  return {{"state", nameOf(stage.phase)},
          {"reason", textOrNull(stage.reason)},
          {"job", textOrNull(stage.job)},
          {"log", textOrNull(io::toUtf8(stage.log))}};
}

std::string statusToJson(const cluster::Submission& submission, const cluster::Status& status) {
  Json tasks = Json::array();
  for (const StageStatus& task : status.tasks) tasks.push_back(stageToJson(task));
  return jsonText({{"state", nameOf(status.phase)},
                   {"split", nameOf(submission.split)},
                   {"done", status.done},
                   {"total", status.total},
                   {"tasks", std::move(tasks)},
                   {"gather", stageToJson(status.gathering)}});
}

/// "3 done, 1 running, 6 waiting (Resources)".
std::string countTasks(const std::vector<StageStatus>& tasks) {
  std::vector<std::string> parts;
  for (const Phase phase : {Phase::Done, Phase::Failed, Phase::Running, Phase::Waiting}) {
    const auto first = std::ranges::find(tasks, phase, &StageStatus::phase);
    if (first == tasks.end()) continue;
    parts.push_back(concat(std::ranges::count(tasks, phase, &StageStatus::phase), " ", nameOf(phase)));
    if (phase == Phase::Waiting && !first->reason.empty()) parts.back() += concat(" (", first->reason, ")");
  }
  return parts.empty() ? "none" : join(parts, ", ");
}

std::string describeFailure(const StageStatus& stage) {
  return concat("failed. ", stage.reason, stage.log.empty() ? "" : " See " + io::toUtf8(stage.log));
}

Facts factsOf(const cluster::Submission& submission, const cluster::Status& status) {
  const StageStatus& gathering = status.gathering;
  Facts facts = {{"State", std::string(nameOf(status.phase))},
                 {submission.split == cluster::Split::Files ? "Stacks" : "Planes",
                  concat(status.done, " of ", status.total, " done")}};
  std::vector<std::string> jobs;
  const auto known =
      std::ranges::find_if(status.tasks, [](const StageStatus& task) { return !task.job.empty(); });
  if (known != status.tasks.end()) jobs.push_back(known->job.substr(0, known->job.find('_')));
  if (!gathering.job.empty()) jobs.push_back(gathering.job);
  if (!jobs.empty()) facts.emplace_back("Jobs", join(jobs, " "));
  facts.emplace_back("Tasks", countTasks(status.tasks));
  constexpr int kMostListed = 10;
  int failed = 0;
  for (std::size_t task = 0; task < status.tasks.size(); ++task) {
    if (status.tasks[task].phase == Phase::Failed && ++failed <= kMostListed)
      facts.emplace_back(concat("Task ", task), describeFailure(status.tasks[task]));
  }
  if (failed > kMostListed)
    facts.emplace_back("", concat("--json lists the other ", failed - kMostListed, "."));
  facts.emplace_back("Gathering", gathering.phase == Phase::Failed ? describeFailure(gathering)
                                                                   : std::string(nameOf(gathering.phase)));
  return facts;
}

}  // namespace

void showClusterStatus(const StatusOptions& options, Console& console, const std::stop_token& stop) {
  const Job job{.stop = stop};
  const cluster::Submission submission = cluster::loadSubmission(options.folder);
  if (options.wait) awaitEnd(submission, job);
  const cluster::Status status = statusOf(submission, job);
  if (options.json) {
    console.print(statusToJson(submission, status));
  } else {
    console.printFacts(factsOf(submission, status));
  }
  if (status.phase == Phase::Failed)
    throw Error("The work has ended unfinished. The same batch command makes tasks of only what is missing.");
}

}  // namespace lamina::cli
