#include "ui/workspace/stack_closer.h"

#include <QMessageBox>
#include <QPushButton>

#include "ui/project/project_actions.h"
#include "ui/recipe/recipe_actions.h"

namespace lamina::ui {
namespace {

void letGoOf(StackPage& page) {
  page.recipeActions().keepRecipe();
  page.project().autosave().keepIn({});
  page.project().autosave().discard();
}

}  // namespace

bool StackCloser::mustAskAbout(const StackPage* page) const {
  return asking_ && page != nullptr && page->project().hasUnsavedWork();
}

void StackCloser::close(const std::vector<StackPage*>& pages) {
  const Pages closing(pages.begin(), pages.end());
  confirm(closing, [this, closing] {
    for (StackPage* page : closing) {
      if (page == nullptr) continue;
      letGoOf(*page);
      workspace_.closePage(*page);
    }
  });
}

void StackCloser::leaveProject(StackPage& page, const std::function<void()>& then) {
  confirm(page.project().path().empty() ? Pages() : Pages{&page}, then);
}

bool StackCloser::releaseWindow() {
  const std::vector<StackPage*>& pages = workspace_.pages();
  if (std::ranges::any_of(pages, [this](const StackPage* page) { return mustAskAbout(page); })) {
    confirm(Pages(pages.begin(), pages.end()), [this] {
      asking_ = false;
      window_->close();
    });
    return false;
  }
  for (StackPage* page : pages) letGoOf(*page);
  // Its recipe is the one to keep.
  letGoOf(workspace_.current());
  return true;
}

void StackCloser::confirm(Pages pages, const std::function<void()>& then) {
  if (question_ != nullptr) return;
  pages.removeIf([this](const StackPage* page) { return !mustAskAbout(page); });
  if (pages.isEmpty()) return then();
  StackPage* page = pages.takeFirst();
  workspace_.setCurrent(*page);

  auto* question = new QMessageBox(QMessageBox::NoIcon, QWidget::tr("Save Your Work?"),
                                   QWidget::tr("Your work on %1 is not saved.").arg(page->title()),
                                   QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
  question->setObjectName("unsaved");
  question->setTextFormat(Qt::PlainText);
  question->setInformativeText(QWidget::tr("A project keeps the recipe, the view and the regions."));
  question->button(QMessageBox::Save)->setText(QWidget::tr("&Save Project"));
  question->button(QMessageBox::Discard)->setText(QWidget::tr("&Don't Save"));
  question->setDefaultButton(QMessageBox::Save);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question_ = question;
  QObject::connect(question, &QDialog::finished, page, [this, page, pages, then](int answer) {
    question_ = nullptr;
    const auto go_on = [this, pages, then] { confirm(pages, then); };
    if (answer == QMessageBox::Save) page->project().save(go_on);
    if (answer == QMessageBox::Discard) go_on();
  });
  question->open();
}

}  // namespace lamina::ui
