#include "ui/workspace/reception.h"

#include "io/sequence/selection.h"
#include "ui/files/file_actions.h"
#include "ui/panels/notice_bar.h"
#include "ui/recipe/recipe_actions.h"
#include "ui/text.h"
#include "ui/workspace/workspace.h"

namespace lamina::ui {

Reception::Reception(Workspace& workspace) : workspace_(workspace) {
  connect(&sorting_, &Errand::failed, this, [this](const QString& reason) {
    workspace_.current().notices().fail(reason);
    emit failed(reason);
  });
}

void Reception::openFiles(const QStringList& paths) {
  Input selection;
  Prepare load_recipe;
  for (const QString& path : paths) {
    if (path.endsWith(".json", Qt::CaseInsensitive) && QFileInfo(path).fileName() != "zarr.json") {
      load_recipe = [path](StackPage& page) { page.recipeActions().loadRecipeFrom(pathOfText(path)); };
    } else {
      selection.paths.push_back(pathOfText(path));
    }
  }
  if (!selection.paths.empty()) return open(std::move(selection), std::move(load_recipe));
  if (load_recipe) load_recipe(workspace_.current());
}

void Reception::open(Input selection, Prepare prepare) {
  // Axes say how the files make one stack.
  if (selection.paths.size() < 2 || !selection.options.axes.empty()) {
    openStack(std::move(selection), prepare);
    return;
  }
  sorting_.start([this, selection = std::move(selection),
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
