#include "app/gui/benchmark.h"

#include <QDeadlineTimer>
#include <algorithm>

#include "app/gui/scripting.h"
#include "core/text.h"
#include "ui/forms/argument_rules.h"

namespace lamina::gui {
namespace {

using Clock = std::chrono::steady_clock;
using Durations = std::vector<Clock::duration>;

/// For each change: how long the drawing alone took, and how long it was from the change to the picture.
struct Timings {
  Durations drawing{};
  Durations answer{};
};

Timings timeChanges(ui::MainWindow& window, int changes, const std::function<void(int)>& change) {
  std::optional<ui::DrawTime> drawn;
  const QObject listener;
  QObject::connect(&window.sliceView(), &ui::Canvas::painted, &listener, [&](const ui::DrawTime& time) {
    if (!window.viewer().waiting() && !drawn) drawn = time;
  });
  Timings timings;
  for (int i = 0; i < changes; ++i) {
    drawn.reset();
    const Clock::time_point start = Clock::now();
    change(i);
    runUntil(window, [&] { return !window.viewer().waiting() && window.sliceView().upToDate(); });
    if (!window.viewer().frame().picture) throw Error(window.viewer().frame().failure);
    if (!drawn) continue;
    timings.drawing.push_back(drawn->end - drawn->start);
    timings.answer.push_back(drawn->end - start);
  }
  return timings;
}

std::string reportLine(std::string name, Durations times) {
  if (times.empty()) return name + ": the picture does not change\n";
  std::ranges::sort(times);
  const auto text = [](std::chrono::duration<double, std::milli> time) {
    return formatNumber(time.count(), 3);
  };
  name.resize(44, ' ');
  return concat(name, text(times[times.size() / 2]), " ms (", text(times.front()), " to ", text(times.back()),
                ")\n");
}

std::string timeScrubbing(ui::MainWindow& window) {
  ui::Viewer& viewer = window.viewer();
  const ui::Axis axis = viewer.axes().strideFor(ui::StepKey::Plain).value_or(ui::Stride{}).axis;
  const Index first = viewer.axes().indexIn(viewer.view(), axis);
  const Index length = viewer.axes().length(axis);
  const Timings timings = timeChanges(window, 200, [&](int i) {
    if (length > 1) return viewer.moveTo(axis, (first + i + 1) % length);
    viewer.editView([i](ui::ViewState& view) { view.styles[0].gamma = i % 2 == 0 ? 0.99 : 1; });
  });
  const std::string report = reportLine("Draw a resident slice", timings.drawing);
  return length > 1 ? report + reportLine("Next slice, key to picture", timings.answer) : report;
}

/// What the last step has found with the recipe as it is now. Null until that is known.
const preview::Findings* lastFindings(ui::MainWindow& window) {
  const preview::Outline* outline = window.viewer().outline();
  if (outline == nullptr || outline->request->recipe != window.document().recipe()) return nullptr;
  return outline->steps.back().findings.complete ? &outline->steps.back().findings : nullptr;
}

/// From each change until the window has both the picture and the last step's table.
Durations timeToTable(ui::MainWindow& window, int changes, const std::function<void(int)>& change) {
  Durations times;
  for (int i = 0; i < changes; ++i) {
    const Clock::time_point start = Clock::now();
    change(i);
    runUntil(window, [&] {
      return !window.viewer().waiting() && window.sliceView().upToDate() &&
             (lastFindings(window) != nullptr || window.idle());
    });
    times.push_back(Clock::now() - start);
  }
  return times;
}

std::string timeDragging(ui::MainWindow& window) {
  ui::RecipeDocument& document = window.document();
  if (document.stepCount() == 0) return {};
  runUntil(window, [&] { return window.idle(); });
  const bool has_table = lastFindings(window) != nullptr && lastFindings(window)->table;
  Step step = document.step(0);
  for (const Parameter& parameter : ui::operationOf(step).parameters) {
    std::optional<Value> value = ui::valueOf(parameter, step.arguments);
    if (!ui::valueAs<Size>(value) && !(value && parameter.type == ParameterType::Number)) continue;
    const auto nudge = [&](int /*i*/) {
      constexpr double kNudge = 0.999;
      if (auto* size = std::get_if<Size>(&*value)) {
        size->lengths = {size->lengths.z * kNudge, size->lengths.y * kNudge, size->lengths.x * kNudge};
      } else {
        std::get<double>(*value) *= kNudge;
      }
      step.arguments[parameter.name] = formatValue(parameter, *value);
      document.changeStep(0, step, {});
    };
    const std::string name = concat("Drag ", parameter.name, " in ", step.op, ", change to ");
    std::string report = reportLine(name + "picture", timeChanges(window, 40, nudge).answer);
    if (has_table) report += reportLine(name + "table", timeToTable(window, 20, nudge));
    return report;
  }
  return {};
}

/// The CPU first shows a coarse picture, so its time is that to the full one, of fewer frames.
std::string timeVolume(ui::MainWindow& window) {
  ui::Viewer& viewer = window.viewer();
  ui::SliceView& view = window.sliceView();
  if (viewer.info().shape.z == 1) return {};
  viewer.editView([](ui::ViewState& state) { state.sight = {.cut = {.view = views::View::Volume}}; });
  runUntil(window, [&] { return window.idle(); });
  const QSize wanted(1920, 1080);
  window.resize(window.size() + wanted / view.devicePixelRatioF() - view.size());
  const QDeadlineTimer resized(300);
  runUntil(window, [&] { return resized.hasExpired() && window.idle(); });

  const bool on_cpu = view.path() == ui::DisplayPath::Cpu;
  std::string report;
  for (const RayMode mode : {RayMode::Maximum, RayMode::Translucent, RayMode::Surface}) {
    Durations to_full;
    const int frames = on_cpu ? 2 : 36;
    const Timings timings = timeChanges(window, frames, [&](int frame) {
      const Clock::time_point start = Clock::now();
      viewer.editView([&](ui::ViewState& state) {
        state.sight.look.mode = mode;
        state.sight.look.orientation.turn = 360.0 * frame / frames - 25;
      });
      if (!on_cpu) return;
      runUntil(window, [&] { return view.upToDate(); });
      to_full.push_back(Clock::now() - start);
    });
    report += reportLine(concat("3D frame, ", views::kRayModeNames[static_cast<std::size_t>(mode)], ", ",
                                view.deviceSize().width(), " x ", view.deviceSize().height()),
                         on_cpu ? to_full : timings.drawing);
  }
  const std::optional<preview::Picture>& picture = viewer.frame().picture;
  const std::string note = picture ? picture->note : "";
  return note.empty() ? report : report + note + "\n";
}

}  // namespace

std::string benchmarkWindow(ui::MainWindow& window) {
  ui::SliceView& view = window.sliceView();
  view.setTimed(true);
  std::string report = concat(describe(window.viewer().info()), "\n", window.viewer().device().description,
                              ", ", ui::nameOf(view.path()), ", ", view.deviceSize().width(), " x ",
                              view.deviceSize().height(), " pixels\n");
  report += timeScrubbing(window);
  report += timeDragging(window);
  return report + timeVolume(window);
}

}  // namespace lamina::gui
