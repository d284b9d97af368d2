#include <QApplication>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <iostream>

#include "app/crew.h"
#include "app/gui/benchmark.h"
#include "app/gui/command_line.h"
#include "app/gui/scripting.h"
#include "core/text.h"
#include "cpu/backend.h"
#include "pipeline/recipe_file.h"
#include "ui/files/preferences.h"
#include "ui/theme/theme.h"

namespace lamina::gui {
namespace {

constexpr int kExitFailed = 1;
constexpr int kExitWrongCall = 2;

void tellError(std::string_view message) {
  std::cerr << "lamina: error: " << message << "\n";
}

/// Qt would abort.
void checkThereIsADisplay() {
#ifdef Q_OS_LINUX
  if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                          qEnvironmentVariableIsEmpty)) {
    throw Error("There is no display to open a window on. Set DISPLAY, or use lamina-cli, which needs none.");
  }
#endif
}

preview::BackendFactory gpuFactoryFor(const Settings& settings) {
  if (settings.device != app::Device::Cpu && settings.display != ui::DisplayPath::Cpu) return app::startGpu;
  return [chosen = settings.device == app::Device::Cpu]() -> std::shared_ptr<Backend> {
    throw DeviceError(concat("Chosen with ", chosen ? "--device cpu." : "LAMINA_DISPLAY=cpu."));
  };
}

/// Runs --benchmark and --screenshot. Throws Error if the window does not show what was asked for.
void runScript(ui::MainWindow& window, const Settings& settings) {
  runUntil(window, [&] { return window.idle(); });
  if (!settings.screenshot.isEmpty()) saveScreenshot(window, settings.screenshot);
  const ui::Viewer& viewer = window.viewer();
  const ui::SliceView& view = window.sliceView();
  if (!viewer.frame().picture) throw Error("There is no picture. " + viewer.frame().failure);
  if (settings.display && settings.display != view.path()) {
    throw Error(concat("The display path is ", ui::keyOf(view.path()), ", not ", ui::keyOf(*settings.display),
                       ". ", viewer.device().reason, view.whyNoInterop().toStdString()));
  }
  if (settings.benchmark) std::cout << benchmarkWindow(window);
}

int runWindow(const Settings& settings, char* program) {
  const Recipe recipe = settings.recipe.empty() ? Recipe() : loadRecipe(settings.recipe);
  checkThereIsADisplay();
  int count = 1;
  const QApplication application(count, &program);
  QApplication::setOrganizationName("Lamina");
  QApplication::setApplicationName("Lamina");
  QGuiApplication::setDesktopFileName("lamina");
  // A script gets the same window whoever runs it, and leaves no trace.
  std::optional<QTemporaryDir> scratch;
  if (settings.isScripted()) {
    if (!scratch.emplace().isValid()) throw Error("No temporary folder can be made. Check TMPDIR.");
    ui::keepSettingsIn(scratch->path());
  }
  ui::theme::apply(
      settings.look.value_or(ui::prefersLightTheme() ? ui::theme::Look::Light : ui::theme::Look::Dark));

  ui::MainWindow window({[] { return cpu::makeBackend(); },
                         settings.memory_bytes ? settings.memory_bytes : ui::preferredBudgetBytes()},
                        settings.display != ui::DisplayPath::Copy);
  window.reception().open(settings.input, [&recipe](ui::StackPage& page) { page.document().reset(recipe); });
  window.workspace().startGpu(gpuFactoryFor(settings));
  window.batchDesk().setCrew([device = settings.device] {
    return app::crewFor(device == app::Device::Cpu ? device : app::Device::Auto);
  });
  QObject::connect(&window.reception(), &ui::Reception::failed,
                   [](const QString& reason) { tellError(reason.toStdString()); });
  bool lacks_gpu = false;
  QObject::connect(&window.viewer(), &ui::Viewer::deviceChanged, [&, &first = window.viewer()] {
    const preview::Device& device = first.device();
    if (settings.device != app::Device::Cuda || device.lost || device.reason.empty()) return;
    tellError(device.reason);
    lacks_gpu = true;
    window.close();
  });
  if (settings.view || settings.mode) {
    ui::Viewer* viewer = &window.viewer();
    const auto begin_with = [&settings](ui::ViewState& view) {
      view.sight.cut.view = settings.view.value_or(views::View::Volume);
      view.sight.look.mode = settings.mode.value_or(view.sight.look.mode);
    };
    // Queued, so that it comes after the view that a project brings.
    QObject::connect(
        viewer, &ui::Viewer::datasetChanged, viewer, [viewer, begin_with] { viewer->editView(begin_with); },
        static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
  }
  if (settings.trace) traceWindow(window);
  if (settings.window_size) window.resize(*settings.window_size);
  if (settings.side_by_side) window.workspace().setSideBySide(true);
  window.show();

  if (settings.isScripted()) {
    runScript(window, settings);
  } else {
    window.guardWork(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/autosave");
    QApplication::exec();
  }
  return lacks_gpu ? kExitFailed : 0;
}

int exitStatusOf(int argc, char** argv) {
  try {
    QStringList arguments;
    for (const char* argument : std::span(argv, argc)) arguments << QString::fromLocal8Bit(argument);
    const Settings settings = readSettings(arguments);
    if (settings.answer.empty()) return runWindow(settings, argv[0]);
    std::cout << settings.answer;
    return 0;
  } catch (const UsageError& error) {
    tellError(error.what());
    return kExitWrongCall;
  } catch (const Cancelled&) {
    return kExitFailed;
  } catch (const std::exception& error) {
    tellError(error.what());
    return kExitFailed;
  }
}

}  // namespace
}  // namespace lamina::gui

int main(int argc, char** argv) {
  return lamina::gui::exitStatusOf(argc, argv);
}
