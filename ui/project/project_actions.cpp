#include "ui/project/project_actions.h"

#include <QDir>
#include <QMenu>
#include <QUndoStack>

#include "core/text.h"
#include "io/utf8_path.h"
#include "pipeline/recipe_file.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/files/file_actions.h"
#include "ui/files/preferences.h"
#include "ui/panels/notice_bar.h"
#include "ui/text.h"
#include "ui/workspace/stack_page.h"

namespace lamina::ui {
namespace {

/// Without the separator that marks a folder.
std::filesystem::path unmarked(const std::filesystem::path& path) {
  return path.has_filename() ? path : path.parent_path();
}

Input withFoldersMarked(Input input) {
  for (std::filesystem::path& path : input.paths) {
    std::error_code ignored;
    path = absolute(path, ignored);
    if (input.paths.size() == 1 && is_directory(path, ignored)) path /= "";
  }
  return input;
}

/// Empty if all of them are there.
QString describeMissing(const std::vector<std::filesystem::path>& paths) {
  QStringList missing;
  for (const std::filesystem::path& path : paths) {
    std::error_code failure;
    if (!exists(path, failure) && !failure) missing << QDir::toNativeSeparators(textOfPath(unmarked(path)));
  }
  if (missing.isEmpty()) return {};
  return QObject::tr("The stack of this project has been moved, renamed or deleted. There is no %1%2.")
      .arg(missing.front(), missing.size() > 1
                                ? QObject::tr(", nor %1 more of its files").arg(missing.size() - 1)
                                : QString());
}

/// Corrections know their stack by its name, after which a series may follow.
void renameInCorrections(RecipeDocument& document, const std::string& before, const std::string& now) {
  for (int index = 0; index < document.stepCount() && before != now; ++index) {
    Step step = document.step(index);
    const auto name = step.arguments.find("stack");
    if (name == step.arguments.end() || !(name->second + "#").starts_with(before + "#")) continue;
    name->second.replace(0, before.size(), now);
    document.changeStep(index, step, ProjectActions::tr("Follow the Stack's New Name"));
  }
}

}  // namespace

ProjectActions::ProjectActions(StackPage& page)
    : QObject(&page), page_(page), autosave_([this]() -> std::optional<Project> {
        if (!hasUnsavedWork()) return std::nullopt;
        Project project = snapshot();
        project.autosave_of = path_;
        return project;
      }) {
  auto* menu = new QMenu(&page);
  addCommand(*menu, tr("Save &Project"), {"Ctrl+Alt+P"},
             tr("Keep the recipe, the view and the regions in a small file that opens this stack again"),
             [this] { save(); });
  addCommand(*menu, tr("Save Pro&ject As…"), {}, tr("Save the project under another name"),
             [this] { saveAs({}); });
  actions_ = menu->actions();

  const QUndoStack* history = &page.document().undoStack();
  connect(history, &QUndoStack::indexChanged, this, &ProjectActions::noteChange);
  connect(history, &QUndoStack::cleanChanged, this, &ProjectActions::noteChange);
  connect(&page.viewer(), &Viewer::datasetChanged, this, &ProjectActions::noteChange);
  connect(&page.viewer(), &Viewer::changed, this, [this] {
    if (hasUnsavedWork()) autosave_.touch();
  });
  connect(&page.viewer(), &Viewer::restyled, this, [this] {
    if (!std::exchange(restyled_, true)) noteChange();
  });
  connect(&page.opener(), &Opener::opened, this, &ProjectActions::takeSource);
  connect(&page.opener(), &Opener::failed, this, [this](const QString& reason) {
    if (awaited_) emit failed(reason);
  });
  connect(&page.opener(), &Opener::progressed, this, [this] {
    if (awaited_ && !page_.opener().busy()) offerToLocate();
  });
  connect(&errand_, &Errand::failed, &page.notices(), &NoticeBar::fail);
  connect(&autosave_, &Autosave::failed, this, [this](const QString& reason) {
    page_.notices().warn(tr("Your work cannot be saved automatically. %1").arg(reason));
  });
  noteChange();
}

bool ProjectActions::hasUnsavedWork() const {
  if (page_.viewer().dataset() == nullptr && !awaited_) return false;
  const bool edited = !page_.document().undoStack().isClean();
  if (!path_.empty()) return edited || source_changed_ || restyled_;
  return edited && (page_.document().stepCount() > 0 || !page_.regions().regions().empty());
}

void ProjectActions::noteChange() {
  for (QAction* action : actions_) action->setEnabled(page_.viewer().dataset() != nullptr || awaited_);
  if (hasUnsavedWork()) {
    autosave_.touch();
  } else {
    autosave_.discard();
  }
  emit changed();
}

Project ProjectActions::snapshot() const {
  const Viewer& viewer = page_.viewer();
  Project project;
  if (awaited_) {
    project = {.source = awaited_->source, .shape = awaited_->shape, .view = awaited_->view};
  } else {
    project = {.source = withFoldersMarked(page_.fileActions().input()),
               .shape = viewer.dataset()->series[viewer.view().series].source->info().shape,
               .view = viewer.view()};
  }
  const RecipeDocument& document = page_.document();
  project.recipe = document.recipe();
  // So that a step that somebody adds to the file is shown.
  if (document.selected() + 1 < document.stepCount()) project.steps_shown = document.selected() + 1;
  project.regions = page_.regions().regions();
  return project;
}

void ProjectActions::resume(Project project, const std::filesystem::path& path) {
  path_ = path;
  source_changed_ = restyled_ = false;
  former_name_.clear();
  RecipeDocument& document = page_.document();
  document.reset(project.recipe);
  if (project.steps_shown && *project.steps_shown < document.stepCount())
    document.select(static_cast<int>(*project.steps_shown) - 1);
  page_.regions().reset(project.regions);
  awaited_ = std::move(project);
  openSource();
}

void ProjectActions::recover(Project project, const QString& autosave) {
  const std::filesystem::path path = project.autosave_of;
  resume(std::move(project), path);
  page_.document().undoStack().resetClean();
  if (autosave_.adopt(autosave)) autosave_.touch();
}

void ProjectActions::openSource() {
  if (!awaited_) return;
  noteChange();
  errand_.start([this, source = awaited_->source](const Job& /*job*/) -> Errand::Finish {
    return [this, source, missing = describeMissing(source.paths)] {
      if (missing.isEmpty()) return page_.opener().open(source);
      page_.notices().fail(missing);
      offerToLocate();
      emit failed(missing);
    };
  });
}

void ProjectActions::offerToLocate() {
  if (!awaited_ || awaited_->source.paths.empty()) return;
  if (page_.notices().isHidden()) page_.notices().warn(tr("The stack of this project has not been opened."));
  page_.notices().offer(tr("Locate…"), [this] { locate(); });
}

void ProjectActions::locate() {
  if (!awaited_ || awaited_->source.paths.empty()) return;
  const std::filesystem::path first = awaited_->source.paths.front();
  const FileQuestion question{tr("Locate %1").arg(textOfPath(unmarked(first).filename())),
                              path_.empty() ? recentFolder() : textOfPath(path_.parent_path())};
  (first.has_filename() ? askForFile : askForFolder)(
      &page_, question, [this](const std::filesystem::path& found) { relocate(found); });
}

// Of several files, any one shows where the others are.
void ProjectActions::relocate(const std::filesystem::path& found) {
  if (!awaited_) return;
  std::vector<std::filesystem::path>& paths = awaited_->source.paths;
  if (paths.size() == 1) {
    if (former_name_.empty()) former_name_ = io::toUtf8(unmarked(paths.front()).filename());
    paths.front() = paths.front().has_filename() ? found : found / "";
  } else {
    for (std::filesystem::path& path : paths) path = found.parent_path() / path.filename();
  }
  source_changed_ = true;
  page_.notices().dismiss();
  openSource();
}

void ProjectActions::takeSource(const Input& input) {
  const bool same_files = std::exchange(source_paths_, input.paths) == input.paths;
  if (std::optional<Project> project = std::exchange(awaited_, std::nullopt)) {
    Viewer& viewer = page_.viewer();
    const Shape shape = viewer.info().shape;
    if (project->shape && *project->shape != shape) {
      page_.notices().warn(
          tr("This may be another stack. It is %1, and the project was saved with one of %2.")
              .arg(withTimesSigns(describe(shape)), withTimesSigns(describe(*project->shape))));
    } else if (!former_name_.empty()) {
      renameInCorrections(page_.document(), former_name_, viewer.dataset()->name);
    }
    if (std::optional<ViewState>& saved = project->view) {
      saved->series = input.series;
      viewer.restoreView(*saved);
    }
    if (!path_.empty()) addRecentFiles({textOfPath(path_)});
  } else if (same_files) {
    source_changed_ = true;
  } else {
    // The recipe has gone on to another stack, which the project's file knows nothing of.
    path_.clear();
  }
  former_name_.clear();
  noteChange();
}

void ProjectActions::save(const std::function<void()>& then) {
  path_.empty() ? saveAs(then) : write(path_, then);
}

void ProjectActions::saveAs(const std::function<void()>& then) {
  QString proposal = textOfPath(path_);
  if (path_.empty()) {
    const std::vector<std::filesystem::path> paths = snapshot().source.paths;
    const QString folder = paths.empty() ? recentFolder() : textOfPath(unmarked(paths.front()).parent_path());
    proposal = QDir(folder).filePath(withoutSuffix(page_.title()) + qString(kProjectSuffix));
  }
  askForNewFile(&page_, {tr("Save Project"), proposal, tr("Projects (*.lamina)")},
                [this, then](const std::filesystem::path& path) {
                  if (isProjectName(path)) return write(path, then);
                  // It would not be known for a project, and might replace the stack itself.
                  page_.notices().fail(tr("%1 was not saved. The name of a project ends with .lamina.")
                                           .arg(textOfPath(path.filename())));
                });
}

void ProjectActions::write(const std::filesystem::path& path, const std::function<void()>& then) {
  const auto project = std::make_shared<const Project>(snapshot());
  try {
    checkRecipe(project->recipe);
  } catch (const UsageError& error) {
    return page_.notices().fail(tr("The project cannot be saved yet. %1").arg(error.what()));
  }
  errand_.start([this, path, project, then](const Job& /*job*/) -> Errand::Finish {
    saveProject(*project, path);
    return [this, path = inFull(path), project, then] {
      path_ = path;
      source_changed_ = restyled_ = false;
      QUndoStack& history = page_.document().undoStack();
      const bool as_saved =
          project->recipe == page_.document().recipe() && project->regions == page_.regions().regions();
      as_saved ? history.setClean() : history.resetClean();
      addRecentFiles({textOfPath(path)});
      noteChange();
      emit message(tr("Saved the project as %1").arg(textOfPath(path.filename())));
      if (then) then();
    };
  });
}

}  // namespace lamina::ui
