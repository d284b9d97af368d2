// lamina-bench: the speed table, through the code that the application runs.

#include <getopt.h>

#include <cmath>
#include <fstream>
#include <iomanip>
#include <iostream>

#include "app/devices.h"
#include "bench/card.h"
#include "bench/rows.h"
#include "bench/steps.h"
#include "bench/timing.h"
#include "bench/volume.h"
#include "bench/window.h"
#include "core/text.h"
#include "core/thread_pool.h"
#include "pipeline/export.h"
#include "pipeline/recipe_file.h"

namespace lamina::bench {
namespace {

constexpr std::string_view kBenchUsage = R"(Usage: lamina-bench [OPTION...]

Times each row of the speed table on a generated uint16 volume, after checking its result.

  --device auto|cpu|cuda
  --slices N       The depth of the volume: 512 on the GPU and 64 on the CPU
  --sweep          Also other types, shapes and radii
  --scaling        Also time and memory with a tenth of the slices and with ten times as many
  --steps 'A | B'  Also the last of these steps
  --only TEXT      Just the rows whose names hold this text
  --folder FOLDER  Also the rows that need the volume as a file, which is saved there: loading and, with a
                   display, the window
)";

struct BenchOptions {
  app::Device device = app::Device::Auto;
  Index slices = 0;
  std::vector<StepRow> rows = targetRows();
  bool scaling = false;
  std::string only{};
  std::filesystem::path folder{};
};

/// Nothing if the call is wrong.
std::optional<BenchOptions> readOptions(int argc, char** argv) {
  const std::array<option, 8> known = {{{"device", required_argument, nullptr, 'd'},
                                        {"slices", required_argument, nullptr, 'n'},
                                        {"sweep", no_argument, nullptr, 'w'},
                                        {"scaling", no_argument, nullptr, 'c'},
                                        {"steps", required_argument, nullptr, 's'},
                                        {"only", required_argument, nullptr, 'o'},
                                        {"folder", required_argument, nullptr, 'f'}}};
  BenchOptions options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "", known.data(), nullptr)) != -1;) {
    if (letter == 'd' && app::parseDevice(optarg)) {
      options.device = app::parseDevice(optarg).value_or(options.device);
    } else if (letter == 'n' && parseInteger(optarg) > 0) {
      options.slices = parseInteger(optarg).value_or(0);
    } else if (letter == 'w') {
      std::ranges::copy(sweepRows(), std::back_inserter(options.rows));
    } else if (letter == 'c') {
      options.scaling = true;
    } else if (letter == 's') {
      options.rows.push_back({optarg, optarg});
    } else if (letter == 'o') {
      options.only = optarg;
    } else if (letter == 'f') {
      options.folder = optarg;
    } else {
      return std::nullopt;
    }
  }
  if (optind < argc) return std::nullopt;
  return options;
}

double timeHostCopy(const Zyx<Index>& size) {
  const Index slice = size.y * size.x;
  const std::vector<std::uint16_t> from(size.z * slice, 1);
  std::vector<std::uint16_t> to(from.size());
  ThreadPool threads;
  return medianMilliseconds([&] {
    threads.forEach(size.z, [&](Index z) { std::copy_n(&from[z * slice], slice, &to[z * slice]); });
  });
}

class Bench {
 public:
  explicit Bench(BenchOptions options)
      : options_(std::move(options)),
        backend_(app::startBackend(options_.device)),
        evaluator_(backend_),
        on_gpu_(evaluator_.backend().name() == "cuda"),
        voxels_(evaluator_, options_.slices > 0 ? options_.slices
                            : on_gpu_           ? 512
                                                : 64),
        volume_(sourceNode(voxels_.stack(voxels_.slices()))) {}

  /// Whether every row could be timed.
  bool run(const std::filesystem::path& window_program) {
    std::cout << evaluator_.backend().description() << "; " << describe(volume_->info) << "\n";
    print("", {"ms", "x copy", "must", "goal"});
    timeCopies();
    for (const StepRow& step : options_.rows)
      row(step.name, step.target, [&] { return timeSteps(evaluator_, volume_, step.steps); });
    row("Histogram, 65,536 bins", {1.5, 0.7}, [&] { return timeHistogram(evaluator_, *volume_); });
    if (!options_.folder.empty()) timeFiles();
    if (!options_.folder.empty() && std::getenv("DISPLAY") != nullptr) timeWindow(window_program);
    if (options_.scaling) showScaling();
    return !failed_;
  }

 private:
  static void print(const std::string& name, const std::vector<std::string>& cells) {
    std::cout << std::left << std::setw(66) << name << std::right;
    for (const std::string& cell : cells) std::cout << "  " << std::setw(7) << cell;
    std::cout << "\n" << std::flush;
  }

  void printIfWanted(const std::string& name, const std::function<std::vector<double>()>& measure) {
    if (name.find(options_.only) == std::string::npos) return;
    try {
      std::vector<std::string> cells;
      for (const double number : measure()) cells.push_back(formatNumber(number, 4));
      print(name, cells);
    } catch (const Error& error) {
      print(name, {concat("failed: ", error.what())});
      failed_ = true;
    }
  }

  void row(const std::string& name, const Target& target, const std::function<double()>& measure) {
    printIfWanted(name, [&] {
      const double time = measure();
      std::vector<double> numbers = {time, time / copy_time_};
      if (on_gpu_ && target.must > 0) numbers.insert(numbers.end(), {target.must, target.goal});
      return numbers;
    });
  }

  void showScaling() {
    evaluator_.clear();
    print("", {"ms, 0.1", "1", "10", "GiB, 0.1", "1", "10"});
    const Index slices = voxels_.slices();
    for (const StepRow& step : scalingRows()) {
      printIfWanted("Scaling: " + step.name, [&] {
        std::vector<double> numbers;
        std::vector<double> gibibytes;
        for (const Index depth : {divideUp(slices, 10), slices, 10 * slices}) {
          const Cost cost = costOfSteps(backend_, sourceNode(voxels_.stack(depth)), step.steps);
          numbers.push_back(cost.milliseconds);
          gibibytes.push_back(std::ldexp(static_cast<double>(cost.peak_bytes), -30));
        }
        numbers.insert(numbers.end(), gibibytes.begin(), gibibytes.end());
        return numbers;
      });
    }
  }

  void timeCopies() {
    const Zyx<Index> size = volume_->info.shape.size();
#ifdef LAMINA_HAS_CUDA
    if (on_gpu_) {
      copy_time_ = timeDeviceCopy(size);
      print("Copy", {formatNumber(copy_time_, 4), "1"});
      row("Add 1, in one block", {}, [&] { return timeIncrement(size, Layout::OneBlock); });
      row("Add 1, through the pointer table", {}, [&] { return timeIncrement(size, Layout::PointerTable); });
      return;
    }
#endif
    copy_time_ = timeHostCopy(size);
    print("Copy", {formatNumber(copy_time_, 4), "1"});
  }

  void timeFiles() {
    std::filesystem::create_directories(options_.folder);
    exportStack(evaluator_, *volume_, plainFile(), {.overwrite = true});
    row("Load an uncompressed TIFF", {120, 40},
        [&] { return timeLoading(evaluator_, *volume_, plainFile()); });
    row("Load a deflate TIFF", {400, 130}, [&] {
      const std::filesystem::path file = options_.folder / "deflate.ome.tif";
      exportStack(evaluator_, *volume_, file, {.overwrite = true, .compress = true});
      return timeLoading(evaluator_, *volume_, file);
    });
  }

  void timeWindow(const std::filesystem::path& program) {
    const WindowRun run{program, plainFile(), evaluator_.backend().name()};
    row("Window: launch to first slice", {600, 250}, [&] { return timeLaunch(run); });
    Recipe recipe{{parseStep("gaussian sigma=2"), parseStep("top-hat radius=0,25,25"),
                   parseStep("threshold value=400")}};
    std::optional<WindowReport> report;
    const auto reported = [&](std::string_view name) {
      if (!report) {
        const std::filesystem::path file = options_.folder / "recipe.json";
        std::ofstream(file) << recipeToJson(recipe);
        report.emplace(run, file);
      }
      return report->time(name);
    };
    row("Window: draw a resident slice", {1.5, 0.5}, [&] { return reported("Draw a resident slice"); });
    row("Window: drag sigma before top-hat and threshold", {16, 4},
        [&] { return reported("change to picture"); });

    recipe.steps.insert(recipe.steps.end(), {parseStep("label"), parseStep("measure")});
    report.reset();
    for (const char* end : {"picture", "table"}) {
      row(concat("Window: the same with label and measure, to the ", end), {100, 16},
          [&] { return reported(concat("change to ", end)); });
    }

    recipe = {};
    report.reset();
    for (const char* mode : {"max", "translucent", "surface"}) {
      row(concat("Window: 3D frame, ", mode), {16, 4},
          [&] { return reported(concat("3D frame, ", mode, ", 1920 x 1080")); });
    }
  }

  std::filesystem::path plainFile() const {
    return options_.folder / "volume.tif";
  }

  BenchOptions options_;
  std::shared_ptr<Backend> backend_;
  Evaluator evaluator_;
  bool on_gpu_;
  Blobs voxels_;
  NodePtr volume_;
  double copy_time_ = 0;
  bool failed_ = false;
};

}  // namespace
}  // namespace lamina::bench

int main(int argc, char** argv) {
  using namespace lamina::bench;
  try {
    const std::optional<BenchOptions> options = readOptions(argc, argv);
    if (!options) {
      std::cerr << kBenchUsage;
      return 2;
    }
    return Bench(*options).run(std::filesystem::path(argv[0]).replace_filename("lamina")) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "lamina-bench: error: " << error.what() << "\n";
    return 1;
  }
}
