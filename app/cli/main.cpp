#include <CLI/CLI.hpp>
#include <iostream>

#include "app/cli/batch.h"
#include "app/cli/cluster_options.h"
#include "app/cli/commands.h"
#include "app/cli/render_options.h"
#include "app/cli/system.h"
#include "app/cli/values.h"
#include "core/text.h"

namespace lamina::cli {
namespace {

constexpr int kExitFailed = 1;
constexpr int kExitWrongCall = 2;

void addReadingOptions(CLI::App& command, InputOptions& input) {
  command.option_defaults()->group("Reading");
  addValue(command, "--series", "N", "Which of the file's series, from 0", [&input](const std::string& text) {
    input.series = parseCount(text, 0);
    input.series_chosen = true;
  });
  addValue(command, "--axes", "AXES", "What the planes are, slowest first: T, TZ, T5Z, or all axes: ZYXC",
           [&input](const std::string& text) { input.open.axes = text; });
  addValue(command, "--spacing", "Z,Y,X", "The voxel size, such as 2,0.5,0.5um",
           [&input](const std::string& text) { input.open.spacing = parseSize(text); });
  addValue(command, "--interval", "TIME", "The frame interval, such as 2.5s or 5min",
           [&input](const std::string& text) { input.open.interval_s = io::parseInterval(text); });
  addValue(command, "--raw", "XxYxZ,TYPE", "Read bare voxels, as in 512x256x60,uint16,big,offset=128",
           [&input](const std::string& text) { input.open.raw = io::parseRawFormat(text); });
  command.add_flag_callback(
      "--allow-partial", [&input] { input.open.allow_partial = input.open.verify = true; },
      "Read what is whole of a damaged file");
}

void addInputOptions(CLI::App& command, InputOptions& input) {
  addPath(command, "INPUT", "", "An image file, or a folder of numbered slices", input.path)->required();
  addReadingOptions(command, input);
}

void addWorkOptions(CLI::App& command, WorkOptions& work) {
  command.option_defaults()->group("Working");
  addValue(command, "--device", "auto|cpu|cuda", "Where to work; auto takes the GPU if there is one",
           [&work](const std::string& text) {
             const std::optional<app::Device> device = app::parseDevice(lowerCase(text));
             if (!device) {
               throw UsageError(
                   concat("There is no device '", text, "'. ", suggestAmong(text, {"auto", "cpu", "cuda"})));
             }
             work.device = *device;
           });
  addValue(command, "--memory", "AMOUNT", "The most working memory to use on the device, such as 512M",
           [&work](const std::string& text) {
             work.memory_bytes = parseBytes(text);
             if (!work.memory_bytes)
               throw UsageError(concat("'", text, "' is not an amount such as 512M or 4G."));
           });
  command.add_flag("--overwrite", work.overwrite, "Replace files that exist");
}

void addStepOptions(CLI::App& command, std::vector<std::string>& steps, std::filesystem::path& recipe) {
  command.add_option("--step", steps, "Add a step; 'lamina-cli ops' lists them")
      ->option_text("'NAME KEY=VALUE ...'")
      ->allow_extra_args(false);
  addPath(command, "--recipe", "FILE", "Begin with the steps of a recipe, or of a stack that Lamina saved",
          recipe);
}

void addInfo(CLI::App& program, Console& console) {
  const auto options = std::make_shared<InfoOptions>();
  CLI::App& command = *program.add_subcommand("info", "Describe a stack: its size, type and calibration");
  command.add_flag("--json", options->json, "Print one JSON object");
  command.add_flag("--sha256", options->sha256, "Read all stored values and print their checksum");
  command.add_flag("--metadata", options->metadata, "Also print what the file says about itself");
  addInputOptions(command, options->input);
  command.callback([options, &console] { info(*options, console); });
}

void addRun(CLI::App& program, Console& console) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = *program.add_subcommand("run", "Apply steps to a stack, or with no step convert it");
  CLI::Option* output = addPath(command, "-o,--output", "OUTPUT",
                                "Save the result, in the format that the name asks for", options->output);
  command.add_flag("--compress", options->compress, "Compress the result without loss, if its format can")
      ->needs(output);
  addStepOptions(command, options->steps, options->recipe);
  addPath(command, "--save-recipe", "FILE", "Save all the steps as a recipe", options->save_recipe);
  addPath(command, "--table", "FILE.csv", "Save the last table that a step makes", options->table);
  command.add_flag("--json", options->json, "Print each step's values and time");
  addInputOptions(command, options->input);
  addWorkOptions(command, options->work);
  command.footer(
      "Example:\n  lamina-cli run cells.tif -o mask.tif --step 'gaussian sigma=0,2,2' --step threshold");
  command.callback([options, &console] {
    const Interruption interruption;
    run(*options, console, interruption.token());
  });
}

void addRender(CLI::App& program, Console& console) {
  const auto options = std::make_shared<RenderOptions>();
  CLI::App& command = *program.add_subcommand("render", "Draw a figure, a montage or a movie of a stack");
  addPath(command, "-o,--output", "FIGURE", "A .png file, or for a movie .mp4", options->output)->required();
  addStepOptions(command, options->steps, options->recipe);
  for (const FigureOption& option : figureOptions()) {
    const auto take = [options, &option](const std::string& text) { options->figure[option.name] = text; };
    command.option_defaults()->group(option.group);
    if (option.placeholder.empty()) {
      command.add_flag_callback(
          option.name, [take] { take(""); }, option.help);
    } else {
      addValue(command, option.name, option.placeholder, option.help, take);
    }
  }
  addInputOptions(command, options->input);
  addWorkOptions(command, options->work);
  command.footer("Example:\n  lamina-cli render cells.tif -o cells.png --project max --colours cyan,magenta");
  command.callback([options, &console] {
    const Interruption interruption;
    render(*options, console, interruption.token());
  });
}

void addBatch(CLI::App& program, Console& console) {
  const auto options = std::make_shared<BatchOptions>();
  CLI::App& command =
      *program.add_subcommand("batch", "Apply a recipe to many stacks, and combine their tables");
  command.add_option("INPUT", options->inputs, "Files, folders of them, or patterns such as 'data/**/*.czi'")
      ->type_name("")
      ->required();
  addPath(command, "-o,--output", "FOLDER", "Where the stacks, the tables and the report go", options->folder)
      ->required();
  addStepOptions(command, options->steps, options->recipe);
  CLI::Option* format =
      addValue(command, "--format", "SUFFIX", "Of the stacks: tif, or such as ome.tif or ome.zarr",
               [options](const std::string& text) { options->suffix = parseFormat(text); });
  CLI::Option* compress = command.add_flag("--compress", options->compress,
                                           "Compress the stacks without loss, if their format can");
  command.add_flag("--tables-only", options->tables_only, "Save no stacks")
      ->excludes(format)
      ->excludes(compress);
  command.add_flag("-r,--recursive", options->recursive, "Also look into subfolders");
  command.add_flag("--sequences", options->sequences, "Take each folder of pictures as one stack");
  command.add_flag("--dry-run", options->dry_run, "List what would be done, and write nothing");
  command.add_flag("--json", options->json, "Print the report as one JSON object");
  addReadingOptions(command, options->reading);
  command.get_option("--series")->description("Only this series of each file, from 0; otherwise all");
  addWorkOptions(command, options->work);
  command.get_option("--overwrite")->description("Also replace files that this batch did not write");
  const auto cluster = std::make_shared<ClusterOptions>();
  addClusterOptions(command, *cluster);
  command.footer(
      "Example:\n  lamina-cli batch data/ --recipe nuclei.json -o results/\n"
      "Run it again to finish what is missing or outdated.");
  command.callback([options, cluster, &console] {
    const Interruption interruption;
    startBatch(*options, *cluster, console, interruption.token());
  });
}

void addOps(CLI::App& program, Console& console) {
  CLI::App& command = *program.add_subcommand("ops", "List the operations and their parameters");
  const auto format = std::make_shared<OpsFormat>(OpsFormat::Text);
  CLI::Option* json = command.add_flag_callback(
      "--json", [format] { *format = OpsFormat::Json; }, "Print JSON");
  command
      .add_flag_callback(
          "--markdown", [format] { *format = OpsFormat::Markdown; }, "Print the manual's page")
      ->excludes(json);
  command.callback([format, &console] { ops(*format, console); });
}

/// The parser would only say that a command is required, or name a stray word without a guess at it.
std::string explain(const CLI::App& command, const CLI::ParseError& error, const std::string& call) {
  if (const std::vector<CLI::App*> chosen = command.get_subcommands(); !chosen.empty())
    return explain(*chosen.front(), error, concat(call, " ", chosen.front()->get_name()));
  const std::vector<std::string> stray = command.remaining();
  std::vector<std::string> known;
  for (const CLI::App* other : command.get_subcommands(nullptr)) known.push_back(other->get_name());
  if (!known.empty()) {
    if (stray.empty()) return concat("Name a command: ", join(known, ", "), ". See '", call, " --help'.");
    return concat("There is no command '", stray.front(), "'. ", suggestAmong(stray.front(), known));
  }
  if (stray.empty()) return concat(error.what(), ". See '", call, " --help'.");
  if (!stray.front().starts_with('-')) {
    return concat("'", stray.front(),
                  "' was not expected. Put quotes around a step or a path that has spaces.");
  }
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) known.push_back(option->get_name());
  }
  return concat(command.get_name(), " has no option '", stray.front(), "'. ",
                suggestAmong(stray.front(), known));
}

void parseAndRun(int argc, char** argv, Console& console) {
  CLI::App program("Reads, processes and saves image stacks, on the GPU if there is one.", "lamina-cli");
  program.get_formatter()->column_width(32);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.group("Commands");
  program.set_version_flag("--version", "lamina-cli " LAMINA_VERSION, "Print the version and exit");
  addInfo(program, console);
  addRun(program, console);
  addRender(program, console);
  addBatch(program, console);
  addCluster(program, console);
  addOps(program, console);
  program.add_subcommand("doctor", "Show the GPU and its driver, and why a device is not available")
      ->callback([&console] { doctor(console); });
  program.require_subcommand(1);
  program.footer("Exit status: 0 done, 1 the input or the work failed, 2 the call or the recipe was wrong.");
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(explain(program, error, program.get_name()));
  }
}

int exitStatusOf(int argc, char** argv) {
  Console console(std::cout, std::cerr, standardErrorIsTerminal());
  try {
    parseAndRun(argc, argv, console);
    return 0;
  } catch (const UsageError& error) {
    console.tell("error", error.what());
    return kExitWrongCall;
  } catch (const Cancelled&) {
    console.tell("note", "Stopped. No unfinished file is left.");
  } catch (const std::bad_alloc&) {
    console.tell("error",
                 "This computer's memory ran out. Close other programs, or give a smaller --memory.");
  } catch (const std::exception& error) {
    console.tell("error", error.what());
  }
  return kExitFailed;
}

}  // namespace
}  // namespace lamina::cli

int main(int argc, char** argv) {
  const int status = lamina::cli::exitStatusOf(argc, argv);
  lamina::cli::Interruption::passOn();
  return status;
}
