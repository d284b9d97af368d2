#include "app/gui/command_line.h"

#include <QCommandLineParser>
#include <algorithm>
#include <functional>

#include "core/text.h"
#include "io/utf8_path.h"
#include "ui/project/project.h"
#include "ui/text.h"

namespace lamina::gui {
namespace {

struct Option {
  std::string name;
  /// Empty if it takes no value.
  std::string placeholder;
  std::string help;
  /// Throws UsageError if it does not like the value.
  std::function<void(const std::string& value)> take;
};

template <class T>
T orRefuse(const std::optional<T>& value, const std::string& text, std::string_view wanted) {
  if (!value) throw UsageError(concat("'", text, "' is not ", wanted, "."));
  return *value;
}

std::optional<Index> parseCount(std::string_view text) {
  const std::optional<Index> count = parseInteger(text);
  return count >= 0 ? count : std::nullopt;
}

std::optional<QSize> parseWindowSize(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, 'x');
  const Index width = parseCount(parts.front()).value_or(0);
  const Index height = parts.size() == 2 ? parseCount(parts.back()).value_or(0) : 0;
  if (std::min(width, height) == 0 || std::max(width, height) > 16384) return std::nullopt;
  return QSize(static_cast<int>(width), static_cast<int>(height));
}

std::optional<ui::theme::Look> parseLook(std::string_view text) {
  if (text == "dark") return ui::theme::Look::Dark;
  if (text == "light") return ui::theme::Look::Light;
  return std::nullopt;
}

std::vector<Option> optionsFor(Settings& settings) {
  using Text = const std::string&;
  ui::Input& input = settings.input;
  return {
      {"recipe", "FILE", "Begin with the steps of a recipe, or of a stack that Lamina saved",
       [&](Text text) { settings.recipe = io::pathFromUtf8(text); }},
      {"series", "N", "Which of the file's series, from 0",
       [&](Text text) { input.series = orRefuse(parseCount(text), text, "a whole number from 0"); }},
      {"axes", "AXES", "What the planes are, slowest first: T, TZ, or with lengths T5Z",
       [&](Text text) { input.options.axes = text; }},
      {"spacing", "Z,Y,X", "The voxel size, such as 2,0.5,0.5um",
       [&](Text text) { input.options.spacing = parseSize(text); }},
      {"interval", "TIME", "The frame interval, such as 2.5s or 5min",
       [&](Text text) { input.options.interval_s = io::parseInterval(text); }},
      {"raw", "XxYxZ,TYPE", "Read bare voxels, as in 512x256x60,uint16,big,offset=128",
       [&](Text text) { input.options.raw = io::parseRawFormat(text); }},
      {"allow-partial", "", "Read what is whole of a damaged file, as the window always does", [](Text) {}},
      {"device", "auto|cpu|cuda", "Where to work; auto takes the GPU if there is one",
       [&](Text text) {
         settings.device = orRefuse(app::parseDevice(lowerCase(text)), text, "auto, cpu or cuda");
       }},
      {"memory", "AMOUNT", "The most working memory to use on the device, such as 512M",
       [&](Text text) {
         settings.memory_bytes = orRefuse(parseBytes(text), text, "an amount such as 512M or 4G");
       }},
      {"view", "xy|xz|yz|ortho|oblique|3d", "Begin with this view",
       [&](Text text) {
         settings.view = orRefuse(views::parseName<views::View>(views::kViewNames, lowerCase(text)), text,
                                  "xy, xz, yz, ortho, oblique or 3d");
       }},
      {"rays", "max|translucent|surface", "How the 3D view is drawn",
       [&](Text text) {
         settings.mode = orRefuse(views::parseName<RayMode>(views::kRayModeNames, lowerCase(text)), text,
                                  "max, translucent or surface");
       }},
      {"size", "WxH", "The size of the window",
       [&](Text text) {
         settings.window_size = orRefuse(parseWindowSize(text), text, "a size such as 1366x768");
       }},
      {"side-by-side", "", "Show the stacks next to each other, not in tabs",
       [&](Text) { settings.side_by_side = true; }},
      {"theme", "dark|light", "The colours of the panels, for this run",
       [&](Text text) { settings.look = orRefuse(parseLook(lowerCase(text)), text, "dark or light"); }},
      {"screenshot", "FILE.png", "Save a picture of the window once it is at rest, and quit",
       [&](Text text) { settings.screenshot = ui::qString(text); }},
      {"benchmark", "", "Time drawing, scrubbing, changing the first step and 3D, and quit",
       [&](Text) { settings.benchmark = true; }},
      {"version", "", "Print the version", [&](Text) { settings.answer = "lamina " LAMINA_VERSION "\n"; }},
  };
}

std::string helpFor(const std::vector<Option>& options) {
  constexpr std::size_t kHelpColumn = 26;
  std::string help =
      "Usage: lamina [FILE_OR_FOLDER...] [OPTION...]\n\n"
      "Opens stacks or projects in a window, or with no file a generated sample. Numbered slices are one "
      "stack.\n\n";
  for (const Option& option : options) {
    const std::string usage = concat("  --", option.name, " ", option.placeholder);
    const bool fits = usage.size() + 2 <= kHelpColumn;
    help += concat(usage, fits ? "" : "\n", std::string(kHelpColumn - (fits ? usage.size() : 0), ' '),
                   option.help, "\n");
  }
  return help +
         "\n  LAMINA_DISPLAY=interop|copy|cpu   Use this display path"
         "\n  LAMINA_TRACE=1                    Print when the first slice and each later picture is drawn\n";
}

void readEnvironment(Settings& settings) {
  const QString trace = qEnvironmentVariable("LAMINA_TRACE");
  settings.trace = !trace.isEmpty() && trace != "0";
  const std::string display = lowerCase(qEnvironmentVariable("LAMINA_DISPLAY").toStdString());
  if (display.empty() || display == "auto") return;
  settings.display = ui::parseDisplayPath(display);
  if (!settings.display) {
    throw UsageError(concat("LAMINA_DISPLAY: there is no display path '", display, "'. ",
                            suggestAmong(display, {"auto", "interop", "copy", "cpu"})));
  }
}

}  // namespace

Settings readSettings(const QStringList& arguments) {
  Settings settings;
  const std::vector<Option> options = optionsFor(settings);
  QCommandLineParser parser;
  parser.addOption(QCommandLineOption(QStringList{"h", "help"}));
  std::vector<std::string> names;
  for (const Option& option : options) {
    parser.addOption(QCommandLineOption(ui::qString(option.name), {}, ui::qString(option.placeholder)));
    names.push_back("--" + option.name);
  }
  if (!parser.parse(arguments)) {
    if (parser.unknownOptionNames().isEmpty()) throw UsageError(parser.errorText().toStdString());
    const std::string name = "--" + parser.unknownOptionNames().front().toStdString();
    throw UsageError(concat("There is no option '", name, "'. ", suggestAmong(name, names)));
  }

  for (const Option& option : options) {
    try {
      if (parser.isSet(ui::qString(option.name)))
        option.take(parser.value(ui::qString(option.name)).toStdString());
    } catch (const UsageError& error) {
      throw UsageError(concat("--", option.name, ": ", error.what()));
    }
  }
  if (parser.isSet("help")) settings.answer = helpFor(options);
  for (const QString& path : parser.positionalArguments())
    settings.input.paths.push_back(ui::pathOfText(path));
  const bool changes_stack =
      std::ranges::any_of(std::array{"recipe", "series", "axes", "spacing", "interval", "raw"},
                          [&parser](const char* name) { return parser.isSet(name); });
  const std::vector<std::filesystem::path>& paths = settings.input.paths;
  if (changes_stack && !paths.empty() && std::ranges::all_of(paths, ui::isProjectName)) {
    throw UsageError(
        "A project has its own recipe, and knows how to read its stack. Leave out --recipe, --series, "
        "--axes, --spacing, --interval and --raw.");
  }
  readEnvironment(settings);
  return settings;
}

}  // namespace lamina::gui
