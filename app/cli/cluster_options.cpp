#include "app/cli/cluster_options.h"

#include "app/cli/system.h"
#include "app/cli/values.h"
#include "core/text.h"

namespace lamina::cli {
namespace {

/// A bare number is bytes to Lamina and MiB to Slurm, so it is neither here.
Index parseJobMemory(const std::string& text) {
  const Index bytes = parseNumber(text) ? 0 : parseBytes(text).value_or(0);
  if (bytes <= 0) throw UsageError(concat("'", text, "' is not an amount with a unit, such as 16G."));
  return bytes;
}

void addSlurmOptions(CLI::App& command, CLI::Option* slurm, cluster::slurm::Resources& resources) {
  const auto add = [&](const std::string& name, const std::string& placeholder, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
    return addValue(command, name, placeholder, help, take)->needs(slurm);
  };
  const auto into = [](std::string& value) { return [&value](const std::string& text) { value = text; }; };
  const auto onto = [](std::vector<std::string>& options) {
    return [&options](const std::string& text) {
      cluster::slurm::checkOption(text);
      options.push_back(text);
    };
  };
  add("--slurm-partition", "NAME", "Where the jobs run", into(resources.partition));
  add("--slurm-gpus", "[TYPE:]N", "The GPUs of each task", into(resources.gpus));
  add("--slurm-cores", "N", "The cores of each task",
      [&resources](const std::string& text) { resources.cores = parseCount(text, 1); });
  add("--slurm-time", "TIME", "The limit of each task, such as 2:00:00", into(resources.time));
  add("--slurm-memory", "AMOUNT", "The memory of each task, such as 16G",
      [&resources](const std::string& text) { resources.memory_bytes = parseJobMemory(text); });
  add("--slurm-option", "OPTION", "Any other option of sbatch, such as --account=lab",
      onto(resources.options))
      ->trigger_on_parse();
  add("--slurm-gather-option", "OPTION", "The same for the gathering job alone",
      onto(resources.gather_options))
      ->trigger_on_parse();
}

CLI::App& addStage(CLI::App& cluster, const std::string& name, const std::string& help,
                   std::filesystem::path& folder) {
  CLI::App& command = *cluster.add_subcommand(name, help);
  addPath(command, "FOLDER", "", "The batch's output folder", folder)->required();
  return command;
}

}  // namespace

void addClusterOptions(CLI::App& command, ClusterOptions& options) {
  command.option_defaults()->group("Clusters");
  CLI::Option* slurm = command.add_flag("--slurm", options.slurm, "Submit the work to Slurm, as a job array");
  command.add_flag("--prepare", options.prepare, "Only make the tasks, for 'cluster task' to run")
      ->excludes(slurm);
  addValue(command, "--split", "files|blocks", "Give tasks whole stacks, or blocks of one OME-Zarr",
           [&options](const std::string& text) {
             options.split = cluster::parseSplit(lowerCase(text));
             if (!options.split)
               throw UsageError(
                   concat("There is no split '", text, "'. ", suggestAmong(text, {"files", "blocks"})));
           });
  addValue(command, "--tasks", "N", "Make at most this many tasks",
           [&options](const std::string& text) { options.tasks = parseCount(text, 1); });
  addSlurmOptions(command, slurm, options.resources);
}

void addCluster(CLI::App& program, Console& console) {
  CLI::App& cluster =
      *program.add_subcommand("cluster", "Follow, run or gather the tasks of a batch on a cluster");
  cluster.require_subcommand(1);
  const auto options = std::make_shared<StatusOptions>();

  CLI::App& status = addStage(cluster, "status", "Show where the tasks stand", options->folder);
  status.add_flag("--wait", options->wait, "First wait until the work has ended");
  status.add_flag("--json", options->json, "Print one JSON object");
  status.callback([options, &console] {
    const Interruption interruption;
    showClusterStatus(*options, console, interruption.token());
  });

  const auto number = std::make_shared<Index>();
  CLI::App& task = addStage(cluster, "task", "Run one task on this machine", options->folder);
  addValue(task, "NUMBER", "", "Which task, from 0", [number](const std::string& text) {
    *number = parseCount(text, 0);
  })->required();
  task.callback([options, number, &console] {
    const Interruption interruption;
    runClusterTask(options->folder, *number, console, interruption.token());
  });

  CLI::App& gather = addStage(cluster, "gather", "Put together what the tasks have done", options->folder);
  gather.add_flag("--json", options->json, "Print the report as one JSON object");
  gather.callback([options, &console] {
    const Interruption interruption;
    gatherClusterTasks(options->folder, options->json, console, interruption.token());
  });
}

}  // namespace lamina::cli
