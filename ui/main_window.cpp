#include "ui/main_window.h"

#include <QBoxLayout>
#include <QMenuBar>
#include <QScreen>
#include <QSplitter>

#include "ui/commands/help_menu.h"
#include "ui/commands/view_actions.h"
#include "ui/files/file_actions.h"
#include "ui/objects/table_panel.h"
#include "ui/panels/axis_bar.h"
#include "ui/panels/display_panel.h"
#include "ui/panels/header_bar.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/objects_bar.h"
#include "ui/panels/status_bar.h"
#include "ui/recipe/recipe_actions.h"
#include "ui/recipe/recipe_panel.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

QWidget* hairline() {
  auto* line = new QWidget;
  line->setFixedHeight(1);
  line->setBackgroundRole(QPalette::Dark);
  line->setAutoFillBackground(true);
  return line;
}

/// `growing` gets all the spare height.
QWidget* columnOf(std::initializer_list<QWidget*> widgets, const QWidget* growing) {
  auto* column = new QWidget;
  auto* layout = new QVBoxLayout(column);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget* widget : widgets) layout->addWidget(widget, widget == growing ? 1 : 0);
  return column;
}

/// `growing` gets all the spare width.
QWidget* sideBySide(QWidget* growing, QWidget* panel, int panel_width) {
  auto* splitter = new QSplitter;
  splitter->addWidget(growing);
  splitter->addWidget(panel);
  splitter->setHandleWidth(1);
  splitter->setCollapsible(0, false);
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({1, panel_width});
  return splitter;
}

}  // namespace

MainWindow::MainWindow(preview::Options options, bool try_interop)
    : viewer_(std::move(options), document_),
      player_(viewer_),
      view_(new SliceView(viewer_, try_interop)),
      recipe_actions_(new RecipeActions(document_, this)) {
  auto* notices = new NoticeBar;

  auto* file_actions = new FileActions(viewer_, opener_, *recipe_actions_, *notices, this);
  auto* view_actions = new ViewActions(viewer_, *view_, player_, this);
  auto* recipe_panel = new RecipePanel(document_, *recipe_actions_);
  auto* table_link = new TableLink(viewer_, document_, *view_, this);
  auto* object_actions = new ObjectActions(viewer_, document_, *table_link, this);
  auto* table_panel = new TablePanel(document_, *table_link, *object_actions);
  object_actions->takeKeysIn(*view_);
  object_actions->menu()->insertAction(object_actions->copyAction(), recipe_actions_->tableAction());

  menuBar()->addMenu(file_actions->menu());
  menuBar()->addMenu(tr("&Edit"))->addActions(recipe_actions_->editActions());
  menuBar()->addMenu(view_actions->menu());
  menuBar()->addMenu(recipe_actions_->processMenu());
  menuBar()->addMenu(object_actions->menu());
  menuBar()->addMenu(makeHelpMenu(this));

  QWidget* image =
      columnOf({view_, new ObjectsBar(viewer_, document_), new AxisBar(viewer_, player_)}, view_);
  QWidget* stage = sideBySide(image, table_panel, 400);
  QWidget* splitter = sideBySide(
      columnOf({new HeaderBar(viewer_, *view_, *file_actions, *view_actions), notices, stage}, stage),
      columnOf({new DisplayPanel(viewer_), hairline(), recipe_panel}, recipe_panel), 340);
  setCentralWidget(columnOf({hairline(), splitter, hairline()}, splitter));
  setStatusBar(new StatusBar(viewer_, *view_, opener_));
  setWindowTitle("Lamina");
  resize(QSize(1360, 880).boundedTo(screen()->availableSize() - QSize(0, 32)));
  view_->setFocus();

  const auto show_message = [this](const QString& text) { statusBar()->showMessage(text, 5000); };
  connect(recipe_actions_, &RecipeActions::message, this, show_message);
  connect(file_actions, &FileActions::message, this, show_message);
  connect(object_actions, &ObjectActions::message, this, show_message);
  connect(recipe_actions_, &RecipeActions::tableRequested, table_panel,
          [table_panel] { table_panel->setWanted(true); });
  connect(view_actions, &ViewActions::stopRequested, this, &MainWindow::stopWork);
  connect(recipe_panel, &RecipePanel::cancelRequested, &viewer_, &Viewer::cancelPicture);
  connect(recipe_panel, &RecipePanel::rerunRequested, &viewer_, &Viewer::rerun);
  connect(&opener_, &Opener::progressed, view_, [this] { view_->setExpectant(opener_.busy()); });
  connect(&viewer_, &Viewer::warned, notices, &NoticeBar::warn);
  connect(&viewer_, &Viewer::datasetChanged, this,
          [this] { setWindowTitle(qString(viewer_.dataset()->name) + " – Lamina"); });
  connect(&viewer_, &Viewer::deviceChanged, this, [this, notices] {
    if (!viewer_.device().lost) return;
    notices->warn(tr("The GPU has failed, so Lamina carries on with the CPU. Your recipe is kept. %1")
                      .arg(qString(viewer_.device().reason)));
  });
}

// The children refer to the members, so they have to go first.
MainWindow::~MainWindow() {
  hide();
  delete statusBar();
  delete takeCentralWidget();
  while (!children().isEmpty()) delete children().back();
}

bool MainWindow::idle() const {
  return !opener_.busy() && !recipe_actions_->busy() && viewer_.idle() && view_->upToDate();
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
  recipe_actions_->keepRecipe();
}

void MainWindow::stopWork() {
  if (opener_.busy()) {
    opener_.cancel();
  } else if (viewer_.waiting()) {
    viewer_.cancelPicture();
  } else if (viewer_.activity().kind == preview::Activity::Kind::Loading) {
    viewer_.cancelLoading();
  }
}

}  // namespace lamina::ui
