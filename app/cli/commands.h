#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/console.h"
#include "app/cli/input.h"
#include "app/devices.h"

// The commands of lamina-cli. Each throws UsageError if the call or the recipe is wrong, and Error if the
// input or the work fails.
namespace lamina::cli {

struct InfoOptions {
  InputOptions input{};
  bool json = false;
  bool sha256 = false;
  bool metadata = false;
};

void info(const InfoOptions& options, Console& console);

/// Wherever work is done.
struct WorkOptions {
  app::Device device = app::Device::Auto;
  std::optional<Index> memory_bytes{};
  bool overwrite = false;
};

/// An empty path was not given.
struct RunOptions {
  InputOptions input{};
  WorkOptions work{};
  std::filesystem::path output{};
  bool compress = false;
  std::filesystem::path recipe{};
  /// They follow the steps of `recipe`.
  std::vector<std::string> steps{};
  std::filesystem::path save_recipe{};
  std::filesystem::path table{};
  bool json = false;
};

using BackendStarter = std::function<std::shared_ptr<Backend>(app::Device)>;

/// Throws Cancelled once `stop` is requested.
void run(const RunOptions& options, Console& console, std::stop_token stop,
         const BackendStarter& start_backend = app::startBackend);

struct RenderOptions {
  InputOptions input{};
  WorkOptions work{};
  std::filesystem::path output{};
  /// As those of RunOptions.
  std::filesystem::path recipe{};
  std::vector<std::string> steps{};
  /// The value of each of figureOptions() that was given, by its name. That of a flag is empty.
  std::map<std::string, std::string> figure{};
};

/// Throws Cancelled once `stop` is requested.
void render(const RenderOptions& options, Console& console, std::stop_token stop,
            const BackendStarter& start_backend = app::startBackend);

enum class OpsFormat : std::uint8_t { Text, Json, Markdown };

void ops(OpsFormat format, Console& console);

void doctor(Console& console);

}  // namespace lamina::cli
