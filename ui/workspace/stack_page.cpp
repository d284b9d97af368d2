#include "ui/workspace/stack_page.h"

#include <QBoxLayout>
#include <QMenu>
#include <QSplitter>

#include "ui/commands/view_actions.h"
#include "ui/figures/figure_actions.h"
#include "ui/files/file_actions.h"
#include "ui/objects/table_panel.h"
#include "ui/panels/axis_bar.h"
#include "ui/panels/display_panel.h"
#include "ui/panels/header_bar.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/objects_bar.h"
#include "ui/panels/status_bar.h"
#include "ui/project/project_actions.h"
#include "ui/recipe/recipe_actions.h"
#include "ui/recipe/recipe_panel.h"
#include "ui/regions/region_desk.h"
#include "ui/text.h"
#include "ui/views/sights.h"
#include "ui/widgets/arrange.h"
#include "ui/workspace/panel_dock.h"
#include "ui/workspace/welcome.h"

namespace lamina::ui {

StackPage::StackPage(preview::Options options, GlSurfacePool* surfaces, QWidget* parent)
    : QWidget(parent),
      viewer_(std::move(options), document_),
      player_(viewer_),
      view_(new SliceView(viewer_, surfaces)),
      notices_(new NoticeBar),
      recipe_actions_(new RecipeActions(document_, this)),
      file_actions_(new FileActions(viewer_, opener_, *recipe_actions_, *notices_, this)) {
  auto* view_actions = new ViewActions(viewer_, *view_, player_, this);
  auto* figure_actions = new FigureActions(viewer_, *view_, this);
  auto* recipe_panel = new RecipePanel(document_, *recipe_actions_);
  auto* table_link = new TableLink(viewer_, document_, *view_, this);
  table_ = &table_link->table();
  auto* object_actions = new ObjectActions(viewer_, document_, *table_link, this);
  auto* table_panel = new TablePanel(document_, *table_link, *object_actions);
  object_actions->takeKeysIn(*view_);
  object_actions->menu()->insertAction(object_actions->copyAction(), recipe_actions_->tableAction());
  region_desk_ = new RegionDesk(viewer_, document_, regions_, *view_, this);

  project_ = new ProjectActions(*this);
  file_actions_->menu()->insertActions(file_actions_->saveAction(), project_->actions());

  auto* edit_menu = new QMenu(tr("&Edit"), this);
  edit_menu->addActions(recipe_actions_->editActions());
  menus_ << file_actions_->menu();
  menus_ << edit_menu;
  menus_ << view_actions->menu();
  menus_ << recipe_actions_->processMenu();
  menus_ << object_actions->menu();
  menus_ << region_desk_->menu();
  menus_ << figure_actions->menu();

  const SightWidgets sights = withSights(*view_, viewer_, document_, *view_actions->menu());
  QWidget* image = columnOf({sights.image, new ObjectsBar(viewer_, document_), new AxisBar(viewer_, player_)},
                            sights.image);
  auto* dock = new PanelDock(region_desk_->withTools(image), table_panel, region_desk_->panel());
  body_ = columnOf({notices_, dock}, dock);
  header_ = new HeaderBar(viewer_, *view_, *file_actions_, *view_actions, figure_actions->exportAction());
  sidebar_ = columnOf({scrollingIfShort(columnOf({new DisplayPanel(viewer_), sights.controls}, nullptr)),
                       hairline(), recipe_panel},
                      recipe_panel);
  status_bar_ = new StatusBar(viewer_, *view_, opener_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(body_);
  new Welcome(viewer_, opener_, *file_actions_, view_);
  setFocusProxy(view_);
  // Keys that nothing there has a use for would not come by the page.
  for (QWidget* part : {header_, sidebar_}) part->installEventFilter(view_actions);

  const auto show_message = [this](const QString& text) { status_bar_->showMessage(text, 5000); };
  connect(recipe_actions_, &RecipeActions::message, this, show_message);
  connect(project_, &ProjectActions::message, this, show_message);
  connect(project_, &ProjectActions::changed, this, &StackPage::titleChanged);
  connect(file_actions_, &FileActions::message, this, show_message);
  connect(figure_actions, &FigureActions::message, this, show_message);
  connect(figure_actions, &FigureActions::warned, notices_, &NoticeBar::warn);
  connect(object_actions, &ObjectActions::message, this, show_message);
  connect(table_link, &TableLink::message, this, show_message);
  connect(region_desk_, &RegionDesk::message, this, show_message);
  connect(region_desk_, &RegionDesk::failed, notices_, &NoticeBar::fail);
  connect(recipe_actions_, &RecipeActions::tableRequested, table_panel, [table_panel, dock] {
    table_panel->setWanted(true);
    dock->bringForward(table_panel);
  });
  connect(view_actions, &ViewActions::stopRequested, this, &StackPage::stopWork);
  connect(recipe_panel, &RecipePanel::cancelRequested, &viewer_, &Viewer::cancelPicture);
  connect(recipe_panel, &RecipePanel::rerunRequested, &viewer_, &Viewer::rerun);
  connect(&opener_, &Opener::progressed, this, &StackPage::titleChanged);
  connect(&viewer_, &Viewer::datasetChanged, this, &StackPage::titleChanged);
  connect(&viewer_, &Viewer::warned, notices_, &NoticeBar::warn);
  connect(&viewer_, &Viewer::deviceChanged, this, [this] {
    if (!viewer_.device().lost) return;
    notices_->warn(tr("The GPU has failed, so Lamina carries on with the CPU. Your recipe is kept. %1")
                       .arg(qString(viewer_.device().reason)));
  });
  view_->setExpectant(true);
}

// The children refer to the members, so they have to go first.
StackPage::~StackPage() {
  hide();
  delete status_bar_;
  delete sidebar_;
  delete header_;
  delete body_;
  while (!children().isEmpty()) delete children().back();
}

QString StackPage::title() const {
  if (!project_->path().empty()) return textOfPath(project_->path().filename());
  if (viewer_.dataset() != nullptr) return qString(viewer_.dataset()->name);
  return opener_.busy() ? tr("Opening…") : QString();
}

bool StackPage::isVacant() const {
  if (opener_.busy() || project_->awaitsSource() || !project_->path().empty()) return false;
  const bool has_work = document_.stepCount() > 0 || !regions_.regions().empty();
  return viewer_.dataset() == nullptr || (file_actions_->input().paths.empty() && !has_work);
}

bool StackPage::idle() const {
  const bool canvas_is_seen = view_->isVisible() && viewer_.dataset() != nullptr;
  return !opener_.busy() && !recipe_actions_->busy() && !project_->busy() && !region_desk_->busy() &&
         viewer_.idle() && (!canvas_is_seen || view_->upToDate());
}

// Side by side, the buttons of two pages would both claim their actions' keys.
void StackPage::setCurrent(bool current) {
  constexpr const char* kHeldBack = "held_back";
  for (QAction* action : findChildren<QAction*>()) {
    if (current ? !action->property(kHeldBack).toBool() : action->shortcutContext() != Qt::WindowShortcut)
      continue;
    action->setProperty(kHeldBack, !current);
    action->setShortcutContext(current ? Qt::WindowShortcut : Qt::WidgetShortcut);
  }
  for (QWidget* part : std::initializer_list<QWidget*>{header_, sidebar_, status_bar_})
    part->setVisible(current);
}

void StackPage::stopWork() {
  if (opener_.busy()) {
    opener_.cancel();
  } else if (viewer_.waiting() || viewer_.frame().fraction() < 1) {
    viewer_.cancelPicture();
  } else if (viewer_.activity().kind == preview::Activity::Kind::Loading) {
    viewer_.cancelLoading();
  }
}

}  // namespace lamina::ui
