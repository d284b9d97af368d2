#include "ui/main_window.h"

#include <QApplication>
#include <QBoxLayout>
#include <QMenuBar>
#include <QScreen>
#include <QSplitter>
#include <QStatusBar>

#include "ui/commands/help_menu.h"
#include "ui/files/drops.h"
#include "ui/files/file_actions.h"
#include "ui/files/preferences.h"
#include "ui/project/project_actions.h"
#include "ui/widgets/arrange.h"
#include "ui/workspace/recovery_bar.h"
#include "ui/workspace/tab_row.h"

namespace lamina::ui {
namespace {

constexpr int kSidebarWidth = 340;

}  // namespace

MainWindow::MainWindow(preview::Options options, bool try_interop)
    : stage_(new Stage),
      workspace_(std::move(options), try_interop, stage_),
      reception_(workspace_),
      batch_(workspace_, reception_, this),
      closer_(workspace_, this),
      actions_(workspace_, this),
      recovery_(new RecoveryBar(reception_)),
      help_menu_(makeHelpMenu(this)),
      headers_(columnOf({}, nullptr)),
      sidebars_(columnOf({}, nullptr)),
      status_bars_(columnOf({}, nullptr)) {
  splitter_ = sideBySide(columnOf({new TabRow(workspace_, actions_, closer_), headers_, stage_}, stage_),
                         sidebars_, kSidebarWidth);
  splitter_->setChildrenCollapsible(false);
  setCentralWidget(columnOf({hairline(), recovery_, splitter_, hairline(), status_bars_}, splitter_));
  setAcceptDrops(true);

  connect(&workspace_, &Workspace::pageAdded, this, &MainWindow::takeIn);
  connect(&workspace_, &Workspace::changed, this, &MainWindow::followWorkspace);
  connect(actions_.sidebarAction(), &QAction::toggled, sidebars_, &QWidget::setVisible);
  stage_->present(workspace_);
  takeIn(page());
  followWorkspace();
  restoreLayout();
}

MainWindow::~MainWindow() {
  hide();
  presented_ = nullptr;
  workspace_.disconnect();
}

void MainWindow::guardWork(const QString& folder) {
  autosave_folder_ = folder;
  closer_.setAsking(true);
  for (StackPage* each : workspace_.pages()) each->project().autosave().keepIn(folder);
  recovery_->lookIn(folder);
}

bool MainWindow::idle() const {
  return !reception_.busy() && !recovery_->busy() && batch_.idle() &&
         std::ranges::all_of(workspace_.pages(), &StackPage::idle);
}

void MainWindow::takeIn(StackPage& page) {
  headers_->layout()->addWidget(&page.header());
  sidebars_->layout()->addWidget(&page.sidebar());
  status_bars_->layout()->addWidget(&page.statusBar());
  page.project().autosave().keepIn(autosave_folder_);
  const FileActions* files = &page.fileActions();
  connect(files, &FileActions::openRequested, &reception_, &Reception::openFiles);
  connect(files, &FileActions::inputChosen, this, [this](const Input& input) { reception_.open(input); });
  connect(files, &FileActions::closeRequested, this, [this, &page] { closer_.close({&page}); });
  connect(files, &FileActions::nextRequested, this,
          [this, &page, files] { closer_.leaveProject(page, [files] { files->openNext(); }); });
  connect(files, &FileActions::closeAllRequested, this, [this] { closer_.close(workspace_.pages()); });
}

void MainWindow::followWorkspace() {
  StackPage& current = page();
  setWindowTitle(current.title().isEmpty() ? "Lamina[*]" : current.title() + "[*] – Lamina");
  setWindowModified(current.project().hasUnsavedWork());
  if (presented_ == &current) return;
  // First, since a panel that is hidden with the keyboard in it would hand that to any page.
  if (!current.isAncestorOf(focusWidget())) current.setFocus();
  if (presented_ != nullptr) presented_->setCurrent(false);
  presented_ = &current;
  current.setCurrent(true);
  menuBar()->clear();
  for (QMenu* menu : current.menus()) menuBar()->addMenu(menu);
  menuBar()->addMenu(actions_.menu());
  menuBar()->addMenu(help_menu_);
}

void MainWindow::restoreLayout() {
  const WindowLayout layout = lastLayout();
  if (!restoreGeometry(layout.geometry))
    resize(QSize(1360, 880).boundedTo(screen()->availableSize() - QSize(0, 32)));
  if (layout.sidebar_width > 0) splitter_->setSizes({1, layout.sidebar_width});
  actions_.sidebarAction()->setChecked(layout.has_sidebar);
  workspace_.setSideBySide(layout.side_by_side);
}

void MainWindow::rememberLayout() const {
  setLastLayout({.geometry = saveGeometry(),
                 .sidebar_width = splitter_->sizes().back(),
                 .has_sidebar = actions_.sidebarAction()->isChecked(),
                 .side_by_side = workspace_.isSideBySide()});
}

bool MainWindow::event(QEvent* event) {
  if (event->type() != QEvent::StatusTip || presented_ == nullptr) return QMainWindow::event(event);
  presented_->statusBar().showMessage(static_cast<QStatusTipEvent*>(event)->tip());
  return true;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!batch_.releaseWindow() || !closer_.releaseWindow()) return event->ignore();
  rememberLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  acceptFiles(*event);
}

void MainWindow::dropEvent(QDropEvent* event) {
  // Later, so that no dialog holds up the program that they come from.
  QTimer::singleShot(0, this, [this, paths = acceptFiles(*event)] { reception_.openFiles(paths); });
}

}  // namespace lamina::ui
