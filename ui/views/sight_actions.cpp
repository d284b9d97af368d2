#include "ui/views/sight_actions.h"

#include <QMenu>

#include "pipeline/views/nodes.h"
#include "ui/commands/commands.h"
#include "ui/recipe/recipe_document.h"
#include "ui/theme/icons.h"
#include "ui/views/sight_panes.h"

namespace lamina::ui {
namespace {

bool hasOtherViews(const Viewer& viewer) {
  return viewer.dataset() != nullptr && viewer.info().shape.z > 1;
}

}  // namespace

views::View viewOnShow(const Viewer& viewer) {
  return hasOtherViews(viewer) ? viewer.view().sight.cut.view : views::View::XY;
}

SightActions::SightActions(Viewer& viewer, RecipeDocument& document, QMenu& menu)
    : QObject(&menu), viewer_(viewer), document_(document) {
  auto* own = new QMenu(tr("&Volume"), &menu);
  addViews(*own);
  addRayModes(*own);
  own->addSeparator();
  projection_ = addCommand(*own, tr("&Project All Slices"), {"Shift+M"},
                           tr("Make the slab as deep as the stack, or one slice again"), [this] {
                             viewer_.editView([](ViewState& view) {
                               Index& thickness = view.sight.cut.thickness;
                               thickness = thickness == views::Cut::kWholeDepth ? 1 : views::Cut::kWholeDepth;
                             });
                           });
  projection_->setCheckable(true);
  step_ = addCommand(*own, tr("Add the Oblique Plane as a &Step"), {},
                     tr("Add a step that cuts this plane, so that it can be saved or processed further"),
                     [this] { makeStep(); });
  step_->setIcon(theme::icon(theme::Icon::Plus));
  step_->setIconText(" " + tr("Add as a step"));
  own->addSeparator();
  addNudges(*own);
  reset_ = addCommand(
      *own, tr("R&eset This View"), {}, tr("Undo all turning, moving and clipping in this view"), [this] {
        viewer_.editView([](ViewState& view) {
          views::Sight& sight = view.sight;
          if (sight.cut.view == views::View::Volume) {
            sight.look = {.mode = sight.look.mode, .axes = sight.look.axes};
          } else {
            sight.cut = {
                .view = sight.cut.view, .thickness = sight.cut.thickness, .method = sight.cut.method};
            view.camera = {};
          }
        });
      });
  reset_->setIcon(theme::icon(theme::Icon::Undo));
  menu.insertSeparator(menu.actions().front());
  menu.insertMenu(menu.actions().front(), own);
  connect(&viewer_, &Viewer::changed, this, &SightActions::refresh);
  refresh();
}

void SightActions::addViews(QMenu& menu) {
  const auto add = [&](views::View view, const QString& text, const QString& caption, theme::Icon icon,
                       const QStringList& keys, const QString& tip) {
    QAction* action = addCommand(menu, text, keys, tip, [this, view] {
      viewer_.editView([view](ViewState& state) {
        views::View& chosen = state.sight.cut.view;
        chosen = chosen == view ? views::View::XY : view;
      });
      refresh();
    });
    action->setCheckable(true);
    action->setIconText(" " + caption);
    action->setIcon(theme::icon(icon));
    action->setIconVisibleInMenu(false);
    views_.at(static_cast<std::size_t>(view)) = action;
  };
  using views::View;
  add(View::XY, tr("&XY"), "XY", theme::Icon::PlaneXy, {"Alt+1"}, tr("The slices as they are stored"));
  add(View::XZ, tr("X&Z"), "XZ", theme::Icon::PlaneXz, {"Alt+2"}, tr("From the front: x across and z down"));
  add(View::YZ, tr("&YZ"), "YZ", theme::Icon::PlaneYz, {"Alt+3"},
      tr("From the side: z across, and y as in XY"));
  add(View::Orthogonal, tr("&Orthogonal Views"), tr("Ortho"), theme::Icon::Orthogonal,
      {"Ctrl+Shift+H", "Shift+H", "Alt+4"}, tr("XY, XZ and YZ through one point"));
  add(View::Oblique, tr("O&blique Plane"), tr("Oblique"), theme::Icon::Oblique, {"Alt+5"},
      tr("A plane at any angle"));
  add(View::Volume, tr("&3D"), "3D", theme::Icon::Volume, {"3", "Alt+6"}, tr("The whole volume in 3D"));
}

void SightActions::addRayModes(QMenu& menu) {
  QMenu* modes = menu.addMenu(tr("3D &Rendering"));
  ray_modes_ = modes->menuAction();
  for (const auto& [mode, text] : {std::pair{RayMode::Maximum, tr("&Maximum in 3D")},
                                   {RayMode::Translucent, tr("&Translucent")},
                                   {RayMode::Surface, tr("&Surface")}}) {
    addCommand(*modes, text, {}, tr("Show the whole volume in 3D, drawn in this way"), [this, chosen = mode] {
      viewer_.editView([chosen](ViewState& view) {
        view.sight.cut.view = views::View::Volume;
        view.sight.look.mode = chosen;
      });
    });
  }
}

void SightActions::addNudges(QMenu& menu) {
  const auto add = [&](const QString& text, const char* key, int right, int down) {
    nudges_.push_back(addCommand(menu, text, {key}, {}, [this, right, down] { nudge(right, down); }));
  };
  add(tr("Move or Turn &Left"), "Shift+Left", -1, 0);
  add(tr("Move or Turn &Right"), "Shift+Right", 1, 0);
  add(tr("Move or Turn &Up"), "Shift+Up", 0, -1);
  add(tr("Move or Turn &Down"), "Shift+Down", 0, 1);
}

void SightActions::nudge(int right, int down) {
  constexpr double kDegrees = 5;
  const views::View shown = viewOnShow(viewer_);
  if (shown != views::View::Oblique && shown != views::View::Volume)
    return moveCrossing(viewer_, {0, viewer_.view().sight.y_upward ? -down : down, right});
  viewer_.editView([&](ViewState& view) { pushNearSide(view.sight, QPointF(right, down) * kDegrees); });
}

void SightActions::makeStep() {
  const StackInfo& info = viewer_.info();
  const ViewState& state = viewer_.view();
  Step step = views::sectionStep(info, state.position.z, state.sight.cut);
  // In CT, 0 is water and not air.
  const double darkest = std::floor(state.limitsOf(info, state.position.within(info.shape).c).range.low);
  if (darkest < 0) step.arguments["fill"] = QString::number(darkest).toStdString();
  document_.addStep(step);
  viewer_.editView([](ViewState& view) {
    view.sight.cut.view = views::View::XY;
    view.sight.cut.thickness = 1;
    view.camera = {};
  });
}

void SightActions::refresh() {
  const views::View shown = viewOnShow(viewer_);
  for (QAction* action : views_) {
    action->setChecked(action == viewAction(shown));
    action->setEnabled(hasOtherViews(viewer_));
  }
  for (QAction* action : nudges_) action->setEnabled(shown != views::View::XY);
  ray_modes_->setEnabled(hasOtherViews(viewer_));
  reset_->setEnabled(shown != views::View::XY);
  step_->setEnabled(shown == views::View::Oblique);
  projection_->setEnabled(viewer_.dataset() != nullptr && viewer_.info().shape.z > 1 &&
                          shown != views::View::Volume);
  projection_->setChecked(viewer_.view().sight.cut.thickness == views::Cut::kWholeDepth);
}

}  // namespace lamina::ui
