#include "ui/workspace/tab_row.h"

#include <QBoxLayout>
#include <QTabBar>

#include "ui/project/project_actions.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/workspace/stack_closer.h"
#include "ui/workspace/window_actions.h"
#include "ui/workspace/workspace.h"

namespace lamina::ui {
namespace {

/// When room runs out, each tab keeps enough of its name to be known by.
class StackTabs : public QTabBar {
  QSize minimumTabSizeHint(int index) const override {
    constexpr int kLeastCharacters = 22;
    const QSize whole = tabSizeHint(index);
    return {std::min(whole.width(), kLeastCharacters * fontMetrics().averageCharWidth()), whole.height()};
  }
};

}  // namespace

TabRow::TabRow(Workspace& workspace, const WindowActions& actions, StackCloser& closer)
    : workspace_(workspace), closer_(closer), tabs_(new StackTabs) {
  tabs_->setObjectName("tabs");
  tabs_->setAccessibleName(tr("Open stacks"));
  tabs_->setFocusPolicy(Qt::NoFocus);
  tabs_->setForegroundRole(QPalette::WindowText);
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  tabs_->setMovable(true);
  tabs_->setElideMode(Qt::ElideMiddle);
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::Dark);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 6, 0);
  row->setSpacing(2);
  row->addWidget(tabs_, 1);
  for (QAction* action : {actions.sideBySideAction(), actions.linkAction()}) {
    QToolButton* button = flatButton(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    row->addWidget(button);
  }

  connect(tabs_, &QTabBar::currentChanged, this, [this](int index) {
    if (index >= 0) workspace_.setCurrent(*workspace_.pages().at(index));
  });
  connect(tabs_, &QTabBar::tabMoved, &workspace_, &Workspace::movePage);
  connect(&workspace_, &Workspace::changed, this, &TabRow::refresh);
  hide();
}

void TabRow::refresh() {
  const std::vector<StackPage*>& pages = workspace_.pages();
  const int count = static_cast<int>(pages.size());
  setVisible(count > 1);
  if (count < 2) return;
  const QSignalBlocker quiet(tabs_);
  while (tabs_->count() > count) tabs_->removeTab(tabs_->count() - 1);
  while (tabs_->count() < count) addTab();
  for (int i = 0; i < count; ++i) {
    const QString title = pages[i]->title().isEmpty() ? tr("Empty") : pages[i]->title();
    const QString text =
        QString(title).replace("&", "&&") + (pages[i]->project().hasUnsavedWork() ? " •" : "");
    if (tabs_->tabText(i) != text) tabs_->setTabText(i, text);
    tabs_->setTabToolTip(i, plainTip(title));
    if (pages[i] == &workspace_.current()) tabs_->setCurrentIndex(i);
  }
}

void TabRow::addTab() {
  QToolButton* close = flatButton("close-stack", theme::Icon::Close, tr("Close this stack (Ctrl+W)"));
  close->setFocusPolicy(Qt::NoFocus);
  close->setFixedSize(20, 20);
  tabs_->setTabButton(tabs_->addTab({}), QTabBar::RightSide, close);
  connect(close, &QToolButton::clicked, this, [this, close] {
    for (int i = 0; i < tabs_->count(); ++i) {
      if (tabs_->tabButton(i, QTabBar::RightSide) == close) return closer_.close({workspace_.pages().at(i)});
    }
  });
}

}  // namespace lamina::ui
