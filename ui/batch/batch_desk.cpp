#include "ui/batch/batch_desk.h"

#include <QDir>

#include "ui/batch/batch_dialog.h"
#include "ui/batch/batch_form.h"
#include "ui/files/file_actions.h"
#include "ui/objects/object_table.h"
#include "ui/recipe/recipe_actions.h"
#include "ui/text.h"
#include "ui/workspace/reception.h"
#include "ui/workspace/workspace.h"

namespace lamina::ui {

BatchDesk::BatchDesk(Workspace& workspace, Reception& reception, QWidget* window)
    : workspace_(workspace),
      reception_(reception),
      window_(window),
      make_crew_([make_cpu = workspace.current().viewer().options().make_cpu] {
        return batch::Crew{.processor = make_cpu};
      }) {
  connect(&workspace, &Workspace::pageAdded, this, &BatchDesk::takeIn);
  for (StackPage* page : workspace.pages()) takeIn(*page);
}

BatchDesk::~BatchDesk() {
  source_ = nullptr;
  delete dialog_;
}

void BatchDesk::setCrew(std::function<batch::Crew()> make_crew) {
  make_crew_ = std::move(make_crew);
}

bool BatchDesk::idle() const {
  return dialog_ == nullptr || dialog_->idle();
}

bool BatchDesk::releaseWindow() {
  if (dialog_ == nullptr || !dialog_->running()) return true;
  dialog_->askToStop([window = window_] { window->close(); });
  return false;
}

void BatchDesk::takeIn(StackPage& page) {
  connect(&page.recipeActions(), &RecipeActions::batchRequested, this, &BatchDesk::showDialog);
  const auto follow = [this, &page] {
    if (source_ == &page) offerRecipeOf(page);
  };
  connect(&page.document(), &RecipeDocument::recipeChanged, this, follow);
  connect(&page, &StackPage::titleChanged, this, follow);
  connect(&page.table(), &ObjectTable::rowsChanged, this, [this, &page] {
    if (source_ == &page) dialog_->form().warnOfFilter(!page.table().filter().empty());
  });
}

void BatchDesk::showDialog() {
  if (dialog_ == nullptr) {
    dialog_ = new BatchDialog(make_crew_, window_);
    connect(dialog_, &BatchDialog::openRequested, &reception_, &Reception::openFiles);
    connect(dialog_, &BatchDialog::runningChanged, &workspace_, &Workspace::setLeavingRoom);
  }
  // A result that was opened for a look has no steps, and must not take the recipe's place.
  if (source_ == nullptr || workspace_.current().document().stepCount() > 0)
    offerRecipeOf(workspace_.current());
  const std::vector<std::filesystem::path>& open = workspace_.current().fileActions().input().paths;
  if (!open.empty() && dialog_->form().choices().selection.inputs.empty()) {
    const QString path = QDir::cleanPath(QFileInfo(textOfPath(open.front())).absoluteFilePath());
    dialog_->form().addInputs({QFileInfo(path).path()});
  }
  dialog_->show();
  dialog_->raise();
  dialog_->activateWindow();
}

void BatchDesk::offerRecipeOf(StackPage& page) {
  source_ = &page;
  dialog_->form().setStack(page.title(), page.document().recipe(), page.fileActions().input().options);
  dialog_->form().warnOfFilter(!page.table().filter().empty());
}

}  // namespace lamina::ui
