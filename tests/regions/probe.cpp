// regions-probe STACK ROIS FOLDER measures the regions of a file in the first plane of a stack, or in their
// own, and leaves statistics.csv, profiles.csv, regions.json and again.zip in the folder.
#include <cstdio>

#include "cpu/backend.h"
#include "io/atomic_file.h"
#include "pipeline/evaluator.h"
#include "pipeline/table_file.h"
#include "regions/region_json.h"
#include "regions/roi_file.h"
#include "regions/tables.h"

int main(int argc, char** argv) {
  using namespace lamina;
  if (argc != 4) return 2;
  try {
    const NodePtr node = sourceNode(io::open({argv[1]}, {}));
    const regions::Regions loaded = regions::loadRois(argv[2], node->info.shape);
    const std::filesystem::path folder = argv[3];
    Evaluator evaluator(cpu::makeBackend(1));
    saveTable(regions::measureRegions(evaluator, *node, loaded, {}, {}), folder / "statistics.csv", true);
    regions::Plotting plotting(node, loaded, {0}, regions::Along::Profile, 0, 0);
    while (!plotting.finished()) plotting.advance(evaluator, {});
    saveTable(regions::joinCurves(plotting.curves()), folder / "profiles.csv", true);
    io::writeTextFile(folder / "regions.json", regions::regionsToJson(loaded), true);
    regions::saveRois(loaded, node->info.shape, folder / "again.zip", true);
    return 0;
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
