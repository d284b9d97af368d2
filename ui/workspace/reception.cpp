#include "ui/workspace/reception.h"

#include "io/sequence/selection.h"
#include "pipeline/recipe_file.h"
#include "regions/roi_file.h"
#include "ui/files/file_actions.h"
#include "ui/panels/notice_bar.h"
#include "ui/project/project_actions.h"
#include "ui/recipe/recipe_actions.h"
#include "ui/regions/region_desk.h"
#include "ui/text.h"
#include "ui/workspace/workspace.h"

namespace lamina::ui {

Reception::Reception(Workspace& workspace) : workspace_(workspace) {}

bool Reception::busy() const {
  return std::ranges::any_of(findChildren<Errand*>(), &Errand::busy);
}

void Reception::send(Errand::Work work) {
  auto* errand = new Errand(this);
  connect(errand, &Errand::failed, this, [this](const QString& reason) {
    workspace_.current().notices().fail(reason);
    emit failed(reason);
  });
  connect(errand, &Errand::progressed, this, [errand] {
    if (!errand->busy()) errand->deleteLater();
  });
  errand->start(std::move(work));
}

void Reception::openFiles(const QStringList& paths) {
  Input selection;
  QString recipe;
  std::vector<std::filesystem::path> rois;
  for (const QString& path : paths) {
    if (path.endsWith(".json", Qt::CaseInsensitive) && QFileInfo(path).fileName() != "zarr.json") {
      recipe = path;
    } else if (regions::isRoiName(pathOfText(path))) {
      rois.push_back(pathOfText(path));
    } else {
      selection.paths.push_back(pathOfText(path));
    }
  }
  const Prepare load_extras = [recipe, rois](StackPage& page) {
    if (!recipe.isEmpty()) page.recipeActions().loadRecipeFrom(pathOfText(recipe));
    if (!rois.empty()) page.regionDesk().load(rois);
  };
  if (!selection.paths.empty()) return open(std::move(selection), load_extras);
  load_extras(workspace_.current());
}

void Reception::open(Input selection, Prepare prepare) {
  for (const std::filesystem::path& path : selection.paths) {
    if (isProjectName(path)) openProject(path);
  }
  if (std::erase_if(selection.paths, isProjectName) > 0 && selection.paths.empty()) return;
  // Axes say how the files make one stack.
  if (selection.paths.size() < 2 || !selection.options.axes.empty()) {
    openStack(std::move(selection), prepare);
    return;
  }
  send([this, selection = std::move(selection),
        prepare = std::move(prepare)](const Job& job) -> Errand::Finish {
    return [this, selection, prepare, stacks = io::splitSelection(selection.paths, job)] {
      std::vector<StackPage*> pages;
      pages.reserve(stacks.size());
      for (const std::vector<std::filesystem::path>& paths : stacks)
        pages.push_back(&openStack({paths, selection.options, selection.series}, prepare));
      workspace_.setCurrent(*pages.front());
    };
  });
}

void Reception::openProject(const std::filesystem::path& path) {
  send([this, path](const Job& /*job*/) -> Errand::Finish {
    return [this, project = loadProject(path), full = inFull(path)] {
      // Two pages would save over each other.
      for (StackPage* page : workspace_.pages()) {
        if (page->project().path() == full) return workspace_.setCurrent(*page);
      }
      pageForProject().project().resume(project, full);
    };
  });
}

void Reception::recover(const QString& autosave) {
  send([this, autosave](const Job& /*job*/) -> Errand::Finish {
    return [this, autosave, project = loadProject(pathOfText(autosave))] {
      pageForProject().project().recover(project, autosave);
    };
  });
}

StackPage& Reception::pageForProject() {
  // Were its source missing, the project would be shown on the sample.
  if (StackPage& vacant = vacantPage(); vacant.viewer().dataset() != nullptr) {
    workspace_.addPage();
    workspace_.closePage(vacant);
  }
  StackPage& page = workspace_.current();
  connect(&page.project(), &ProjectActions::failed, this, &Reception::failed);
  return page;
}

StackPage& Reception::vacantPage() {
  if (!workspace_.current().isVacant()) workspace_.addPage();
  workspace_.current().notices().dismiss();
  return workspace_.current();
}

StackPage& Reception::openStack(Input input, const Prepare& prepare) {
  StackPage& page = vacantPage();
  if (prepare) prepare(page);
  page.opener().open(std::move(input));

  // A stack that does not open leaves no empty tab behind. Its notice goes to the page that is then current.
  auto* attempt = new QObject(&page);
  connect(&page.opener(), &Opener::failed, attempt, [this, &page](const QString& reason) {
    emit failed(reason);
    if (page.viewer().dataset() != nullptr || workspace_.pages().size() == 1) return;
    workspace_.closePage(page);
    workspace_.current().notices().fail(reason);
  });
  connect(&page.opener(), &Opener::unrecognised, attempt, [this](const std::filesystem::path& path) {
    workspace_.current().fileActions().offerRawImport(path);
  });
  connect(&page.opener(), &Opener::progressed, attempt, [&page, attempt] {
    if (!page.opener().busy()) delete attempt;
  });
  return page;
}

}  // namespace lamina::ui
