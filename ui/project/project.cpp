#include "ui/project/project.h"

#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "io/atomic_file.h"
#include "io/utf8_path.h"
#include "pipeline/json_text.h"
#include "pipeline/recipe_file.h"
#include "pipeline/recipe_json.h"
#include "regions/region_json.h"
#include "ui/project/view_fields.h"

namespace lamina::ui {
namespace {

constexpr Index kProjectVersion = 1;
constexpr std::uintmax_t kMostProjectBytes = 256 << 20;

/// Relative if the two have a folder in common, which may then move. Another disk or share would stay behind.
std::string nameFrom(const std::filesystem::path& folder, const std::filesystem::path& path) {
  const std::filesystem::path full = inFull(path);
  const bool related =
      !folder.empty() && folder.root_path() == full.root_path() &&
      (!folder.has_relative_path() ||
       (full.has_relative_path() && *folder.relative_path().begin() == *full.relative_path().begin()));
  const std::filesystem::path name = related ? full.lexically_relative(folder) : full;
  const std::u8string text = (path.has_filename() ? name : name / "").generic_u8string();
  return {text.begin(), text.end()};
}

std::filesystem::path pathFrom(const std::filesystem::path& folder, std::string name) {
  std::error_code ignored;
  // As they are typed on Windows.
  if (!exists(folder / io::pathFromUtf8(name), ignored)) std::ranges::replace(name, '\\', '/');
  return (folder / io::pathFromUtf8(name)).lexically_normal();
}

void describeSource(Fields& fields, Project& project, const std::filesystem::path& folder) {
  io::OpenOptions& options = project.source.options;
  std::vector<std::string> names;
  for (const std::filesystem::path& path : project.source.paths) names.push_back(nameFrom(folder, path));
  bool is_sample = names.empty() && !fields.reading();
  std::string spacing = options.spacing ? formatSize(*options.spacing) : "";
  std::string interval = options.interval_s ? concat(*options.interval_s, "s") : "";
  std::string raw = options.raw ? io::formatRawFormat(*options.raw) : "";
  std::vector<Index> shape;
  if (const std::optional<Shape>& known = project.shape)
    shape = {known->t, known->c, known->z, known->y, known->x};

  fields.texts("files", names);
  if (is_sample || fields.reading()) fields.flag("sample", is_sample);
  fields.index("series", project.source.series);
  fields.text("axes", options.axes);
  fields.text("spacing", spacing);
  fields.text("interval", interval);
  fields.text("raw", raw);
  fields.indices("shape", shape);
  if (!fields.reading()) return;

  for (const std::string& name : names) project.source.paths.push_back(pathFrom(folder, name));
  if (!spacing.empty()) options.spacing = parseSize(spacing);
  if (!interval.empty()) options.interval_s = io::parseInterval(interval);
  if (!raw.empty()) options.raw = io::parseRawFormat(raw);
  if (shape.size() == 5) project.shape = Shape{shape[0], shape[1], shape[2], shape[3], shape[4]};
  if (!shape.empty() && !project.shape) fields.refuse("shape", "must be five lengths: T, C, Z, Y and X");
  if (names.empty() != is_sample) fields.refuse("files", R"(must name the stack, as in ["cells.tif"])");
}

std::string compactText(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// One member or item to a line, so that people can read it and compare two versions.
std::string inLines(const nlohmann::json& json) {
  std::string lines;
  for (auto item = json.begin(); item != json.end(); ++item) {
    lines += concat(lines.empty() ? "" : ",", "\n  ", json.is_object() ? compactText(item.key()) + ": " : "",
                    compactText(*item));
  }
  return json.is_object() ? concat("{", lines, "\n}") : concat("[", lines, "\n]");
}

std::string bytesOfProject(const std::filesystem::path& path) {
  std::error_code failure;
  const std::uintmax_t size = file_size(path, failure);
  if (!failure && size > kMostProjectBytes) throw UsageError("It is too large to be a project.");
  std::ifstream file(path, std::ios::binary);
  std::string bytes(failure ? 0 : size, '\0');
  if (!failure && !file.read(bytes.data(), std::ssize(bytes))) failure.assign(errno, std::generic_category());
  if (failure)
    throw UsageError(
        concat("It cannot be read: ", failure.message(), ". Check its name and its permissions."));
  return bytes;
}

// It is read first, since a newer version will have keys that this one does not know.
void checkProjectVersion(Fields& fields) {
  std::optional<Index> version;
  fields.index("lamina_project", version);
  if (version > kProjectVersion) {
    throw UsageError(concat("The project has format version ", version.value_or(0),
                            ", and Lamina " LAMINA_VERSION " reads up to version ", kProjectVersion,
                            ". Open it with a newer Lamina."));
  }
  if (version != kProjectVersion)
    throw UsageError(R"(This is not a Lamina project, which begins {"lamina_project": 1, ...}.)");
}

void readProject(Fields& fields, Project& project, const std::filesystem::path& folder) {
  checkProjectVersion(fields);
  if (!fields.object("source", [&](Fields& source) { describeSource(source, project, folder); }))
    fields.refuse("source", R"(is missing. It names the stack, as in {"files": ["cells.tif"]})");
  if (const nlohmann::json* steps = fields.take("steps"))
    project.recipe = recipeFromFolder(readStepsJson(*steps), folder);
  fields.index("steps_shown", project.steps_shown);
  fields.object("view", [&](Fields& view) { describeView(view, project.view.emplace()); });
  if (const nlohmann::json* listed = fields.take("regions"))
    project.regions = regions::regionsFromJson(compactText(*listed));
  std::string autosave_of;
  fields.text("autosave_of", autosave_of);
  project.autosave_of = io::pathFromUtf8(autosave_of);
}

}  // namespace

bool isProjectName(const std::filesystem::path& path) {
  return lowerCase(io::toUtf8(path.extension())) == kProjectSuffix;
}

std::string projectToJson(const Project& project, const std::filesystem::path& folder) {
  checkRecipe(project.recipe);
  Project copy{.source = project.source, .shape = project.shape};
  std::string json = concat("{\"lamina_project\": ", kProjectVersion);
  const auto add = [&json](std::string_view key, const std::string& value) {
    json += concat(",\n\"", key, "\": ", value);
  };
  if (!project.autosave_of.empty()) add("autosave_of", compactText(io::toUtf8(project.autosave_of)));
  add("source", inLines(Fields::write([&](Fields& fields) { describeSource(fields, copy, folder); })));
  add("steps", writeStepsJson(recipeForFolder(project.recipe, folder)));
  if (project.steps_shown) add("steps_shown", concat(*project.steps_shown));
  if (std::optional<ViewState> view = project.view)
    add("view", inLines(Fields::write([&](Fields& fields) { describeView(fields, *view); })));
  add("regions", inLines(parseJsonText(regions::regionsToJson(project.regions), "list of regions")));
  return json + "}\n";
}

Project loadProject(const std::filesystem::path& path) {
  try {
    const nlohmann::json document = parseJsonText(bytesOfProject(path), "project");
    Project project;
    const nlohmann::json nothing = nlohmann::json::object();
    Fields::read(document.is_object() ? document : nothing, {},
                 [&](Fields& fields) { readProject(fields, project, inFull(path).parent_path()); });
    return project;
  } catch (const Error& error) {
    throw Error(concat(io::toUtf8(path), ": ", error.what()));
  }
}

void saveProject(const Project& project, const std::filesystem::path& path) {
  io::writeTextFile(path, projectToJson(project, inFull(path).parent_path()), true);
}

}  // namespace lamina::ui
