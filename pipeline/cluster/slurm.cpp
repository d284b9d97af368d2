#include "pipeline/cluster/slurm.h"

#include <limits>
#include <system_error>

#include "core/text.h"
#include "io/process.h"
#include "io/utf8_path.h"

namespace lamina::cluster::slurm {
namespace {

using Words = std::vector<std::string>;

std::filesystem::path programCalled(const std::string& name) {
  if (const auto path = io::findProgram(name)) return *path;
  throw Error(concat("Slurm's ", name, " was not found. Run this on a machine of the cluster, with ", name,
                     " in PATH."));
}

/// Gives all that the program prints, warnings too.
std::string ask(const std::string& name, Words arguments, const Job& job, std::string_view input = {}) {
  std::filesystem::path program = programCalled(name);
  if (name == "squeue") {
    // With one of these, which users set for their own listings, a queued job would look like one that has
    // ended.
    arguments.insert(arguments.begin(), name);
    for (const char* filter : {"ACCOUNT", "LICENSES", "PARTITION", "QOS", "USERS"})
      arguments.insert(arguments.begin(), {"-u", concat("SQUEUE_", filter)});
    program = "/usr/bin/env";
  }
  try {
    io::Process process(program, std::move(arguments));
    process.feed(std::as_bytes(std::span(input)), job);
    const std::optional<std::string> failure = process.finish(job);
    if (failure) throw Error(concat(name, " failed with ", *failure, ":\n", trim(process.messages())));
    return process.messages(std::numeric_limits<Index>::max());
  } catch (const std::system_error& error) {
    throw Error(concat(name, " cannot be run (", error.code().message(), ")."));
  }
}

std::string replacing(std::string_view text, char letter, std::string_view by) {
  std::string result;
  for (const char own : text) result += own == letter ? by : std::string_view(&own, 1);
  return result;
}

std::string scriptFor(const Words& command, std::string_view tail) {
  std::string script = "#!/bin/sh\nexec";
  for (const std::string& word : command) {
    // sbatch refuses a script in which a line ends as on Windows.
    script += concat(" '", replacing(replacing(word, '\'', R"('\'')"), '\r', "\r''"), "'");
  }
  return concat(script, tail, "\n");
}

/// A backslash anywhere in a log's path stops Slurm from filling in the task's number. Then they share one
/// log.
bool sharesLog(const std::filesystem::path& logs) {
  return io::toUtf8(logs).find('\\') != std::string::npos;
}

std::string logPattern(const std::filesystem::path& logs, bool for_task) {
  if (sharesLog(logs)) return replacing(io::toUtf8(logOf(logs, {})), '\\', R"(\\)");
  return concat(replacing(io::toUtf8(logs), '%', "%%"), for_task ? "/task-%a.log" : "/gather.log");
}

/// Of two options that disagree sbatch takes the later, so the user's come after the defaults and before what
/// the jobs cannot do without.
Words argumentsFor(const Jobs& jobs, const Resources& resources, bool for_tasks) {
  Words words = {"--nodes=1", "--ntasks=1"};
  const auto add = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) words.push_back(concat(option, value));
  };
  add("--partition=", resources.partition);
  add("--time=", resources.time);
  if (resources.memory_bytes) add("--mem=", concat(divideUp(*resources.memory_bytes, Index{1} << 20), "M"));
  if (for_tasks) add("--gres=gpu:", resources.gpus);
  if (for_tasks && resources.cores) add("--cpus-per-task=", concat(*resources.cores));
  words.insert(words.end(), resources.options.begin(), resources.options.end());
  if (!for_tasks) words.insert(words.end(), resources.gather_options.begin(), resources.gather_options.end());
  add("--job-name=", jobs.name);
  add("--output=", logPattern(jobs.logs, for_tasks));
  add("--error=", logPattern(jobs.logs, for_tasks));
  words.insert(words.end(), {"--open-mode=append", "--parsable"});
  return words;
}

/// Gives the job's number.
std::string sbatch(const Words& arguments, const std::string& script, const Job& job) {
  const std::string printed = ask("sbatch", arguments, job, script);
  std::string id;
  for (const std::string_view line : split(printed, '\n')) {
    if (const std::string_view first = line.substr(0, line.find(';')); parseInteger(first)) id = first;
  }
  if (id.empty()) throw Error(concat("sbatch named no job:\n", trim(printed)));
  return id;
}

/// The number after `name` and an equals sign, if there is one.
std::optional<Index> settingIn(std::string_view settings, std::string_view name) {
  const std::size_t found = settings.find(name);
  if (found == std::string_view::npos) return std::nullopt;
  settings.remove_prefix(std::min(settings.find_first_not_of(" =", found + name.size()), settings.size()));
  return parseInteger(settings.substr(0, settings.find_first_of(",\n")));
}

}  // namespace

void checkOption(std::string_view option) {
  if (!option.starts_with("--") || option.size() == 2) {
    throw UsageError(concat("'", option, "' is not a long option of sbatch, such as --account=imaging."));
  }
  const std::string_view name = option.substr(2, option.find('=') - 2);
  if (name.find(' ') != std::string_view::npos) {
    throw UsageError(concat("'", option, "' has a space. Give one option at a time, as --NAME=VALUE."));
  }
  if (name == "array") throw UsageError("Lamina makes the array. --tasks limits its size.");
  if (name == "cluster" || name == "clusters") {
    throw UsageError(
        "Only sbatch would hear of that cluster. Set SLURM_CLUSTERS, which all of Slurm's programs read.");
  }
  if (name == "wait") throw UsageError("'lamina-cli cluster status --wait' waits for the jobs.");
  for (const std::string_view own : {"job-name", "output", "error", "open-mode", "wrap", "test-only"}) {
    if (name == own)
      throw UsageError(concat("Lamina could not follow its jobs with --", name, ". Leave it out."));
  }
}

Index mostTasks(const Job& job) {
  const std::string settings = ask("scontrol", {"show", "config"}, job);
  constexpr Index kSlurmsDefault = 1001;
  const Index size = settingIn(settings, "MaxArraySize").value_or(kSlurmsDefault);
  if (size < 1)
    throw Error("This cluster takes no job arrays. Submit 'lamina-cli batch' as one job instead.");
  return std::clamp<Index>(settingIn(settings, "max_array_tasks").value_or(size), 1, size);
}

JobIds submit(const Jobs& jobs, const Resources& resources, const Job& job) {
  JobIds ids;
  try {
    Words for_gather = argumentsFor(jobs, resources, false);
    if (jobs.tasks > 0) {
      Words for_tasks = argumentsFor(jobs, resources, true);
      for_tasks.push_back(concat("--array=0-", jobs.tasks - 1));
      ids.array = sbatch(for_tasks, scriptFor(jobs.task_command, R"( "$SLURM_ARRAY_TASK_ID")"), job);
      for_gather.push_back(concat("--dependency=afterany:", ids.array));
    }
    ids.gather = sbatch(for_gather, scriptFor(jobs.gather_command, ""), job);
  } catch (...) {
    try {
      // By name, since a job may have been accepted whose number never arrived.
      ask("scancel", {concat("--name=", jobs.name)}, {});
    } catch (const Error&) {
      // The first failure says more, and queueOf() still finds what is left.
    }
    throw;
  }
  return ids;
}

std::filesystem::path logOf(const std::filesystem::path& logs, std::optional<Index> task) {
  if (sharesLog(logs)) return logs / "all.log";
  return logs / (task ? concat("task-", *task, ".log") : "gather.log");
}

bool QueueEntry::ended() const {
  constexpr std::array kEnds = {"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",  "TIMEOUT"};
  return std::ranges::find(kEnds, state) != kEnds.end();
}

std::vector<QueueEntry> queueOf(const std::string& name, const Job& job) {
  const std::string printed = ask(
      "squeue",
      {"--noheader", "--all", "--array", "--states=all", "--name=" + name, "--format=job|%F|%K|%T|%r"}, job);
  std::vector<QueueEntry> entries;
  for (const std::string_view line : split(printed, '\n')) {
    const std::vector<std::string_view> fields = split(line, '|');
    if (fields.size() < 5 || fields[0] != "job") continue;
    entries.push_back(
        {std::string(fields[1]), parseInteger(fields[2]), std::string(fields[3]), std::string(fields[4])});
  }
  return entries;
}

}  // namespace lamina::cluster::slurm
