#include "io/nd2/loops.h"

#include <cmath>

#include "io/limits.h"

namespace lamina::io::nd2 {
namespace {

enum LoopType : Index {
  kTime = 1,
  kPositions = 2,
  kZ = 4,
  kSpectral = 6,
  kPhases = 8,
  kManualTime = 9,
  kAccurateZ = 10
};

Loop timeLoop(const Variant& settings) {
  return {.axis = 'T',
          .count = settings["uiCount"].count(),
          .step = settings["dPeriod"].number().value_or(0) / 1000};
}

Loop phasesLoop(const Variant& settings) {
  Loop loop{.axis = 'T'};
  const Variant& valid = settings["pPeriodValid"];
  Index index = 0;
  for (const Variant& period : settings["pPeriod"].children) {
    const Loop phase = timeLoop(period.unwrapped());
    if (!valid.flag(index++) || phase.count == 0) continue;
    if (loop.count > 0 && phase.step != loop.step) loop.even = false;
    loop.step = phase.step;
    loop.count = checkedSum({loop.count, phase.count});
  }
  return loop;
}

Loop zLoop(const Variant& settings) {
  Loop loop{.axis = 'Z',
            .count = settings["uiCount"].count(),
            .step = std::abs(settings["dZStep"].number().value_or(0))};
  if (loop.step == 0 && loop.count > 1) {
    const double depth = settings["dZHigh"].number().value_or(0) - settings["dZLow"].number().value_or(0);
    loop.step = std::abs(depth) / static_cast<double>(loop.count - 1);
  }
  return loop;
}

/// Points that were listed but switched off have no frames. Old files list coordinates instead of points.
Loop positionsLoop(const Variant& settings, const Variant& valid) {
  Loop loop{.word = "Position"};
  const Variant& points = settings["Points"].empty() ? settings["dPosX"] : settings["Points"];
  Index index = 0;
  for (const Variant& point : points.children) {
    if (valid.flag(index++))
      loop.names.push_back(point[point["dPosName"].empty() ? "pPosName" : "dPosName"].value);
  }
  loop.count = points.empty() ? settings["uiCount"].count() : std::ssize(loop.names);
  return loop;
}

Loop readLoop(const Variant& level) {
  const Variant& settings = level["uLoopPars"].unwrapped();
  // clang-format off
  switch (level["eType"].count()) {
    case kTime:
    case kManualTime: return timeLoop(settings);
    case kPhases: return phasesLoop(settings);
    case kZ:
    case kAccurateZ: return zLoop(settings);
    case kPositions: return positionsLoop(settings, level["pItemValid"]);
    case kSpectral: return {};
    default: return {.count = settings["uiCount"].count()};
  }
  // clang-format on
}

/// Channels or phases may each have inner loops of their own. Frames are numbered by the longest.
std::vector<Loop> readNest(const Variant& level) {
  std::vector<Loop> loops;
  const auto consider = [&](const Variant& outer) {
    for (const Variant& inner : outer["ppNextLevelEx"].children) {
      std::vector<Loop> nest = readNest(inner.unwrapped());
      if (loops.empty() || countFrames(nest) > countFrames(loops)) loops = std::move(nest);
    }
  };
  consider(level);
  for (const Variant& phase : level["uLoopPars"].unwrapped()["pSubLoops"].children) consider(phase);
  if (Loop loop = readLoop(level); loop.count > 0) loops.insert(loops.begin(), std::move(loop));
  return loops;
}

}  // namespace

std::vector<Loop> readLoops(const Variant& experiment) {
  std::vector<Loop> loops = readNest(experiment);
  std::string inner_axes;
  for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
    if (inner_axes.find(loop->axis) != std::string::npos) loop->axis = 'S';
    inner_axes += loop->axis;
  }
  return loops;
}

Index countFrames(const std::vector<Loop>& loops) {
  Index frames = 1;
  for (const Loop& loop : loops) frames = checkedProduct({frames, loop.count});
  return frames;
}

}  // namespace lamina::io::nd2
