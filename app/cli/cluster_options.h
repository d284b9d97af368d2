#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/cluster.h"

namespace lamina::cli {

/// To `batch`. `options` must outlive the parsing.
void addClusterOptions(CLI::App& command, ClusterOptions& options);
void addCluster(CLI::App& program, Console& console);

}  // namespace lamina::cli
