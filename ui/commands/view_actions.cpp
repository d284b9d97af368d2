#include "ui/commands/view_actions.h"

#include <QActionGroup>
#include <QKeyEvent>
#include <QMenu>

#include "ui/canvas/slice_view.h"
#include "ui/commands/command_palette.h"
#include "ui/commands/commands.h"
#include "ui/files/preferences.h"
#include "ui/player.h"
#include "ui/theme/icons.h"

namespace lamina::ui {

bool countsRowsUpward(const Viewer& viewer) {
  return viewer.dataset() != nullptr && viewer.dataset()->format.ends_with("MRC");
}

ViewActions::ViewActions(Viewer& viewer, SliceView& view, Player& player, QWidget* window)
    : QObject(window), viewer_(viewer), view_(view), player_(player), menu_(new QMenu(tr("&View"), window)) {
  addZoomCommands();
  addUpwardCommand();
  menu_->addSeparator();
  addStepCommands();
  menu_->addSeparator();
  addDisplayCommands();
  window->installEventFilter(this);
  connect(&viewer_, &Viewer::changed, this, &ViewActions::refresh);
  connect(&view_, &SliceView::pressed, this, [this] { player_.play(std::nullopt); });
  refresh();
}

void ViewActions::addZoomCommands() {
  const auto zoom_by = [this](int steps) {
    return [this, steps] { view_.zoomTo(steppedZoom(view_.zoom(), steps)); };
  };
  zoom_in_ = addCommand(*menu_, tr("Zoom &In"), {"+", "=", "Ctrl++", "Ctrl+="}, tr("Zoom in"), zoom_by(1));
  zoom_out_ = addCommand(*menu_, tr("Zoom &Out"), {"-", "Ctrl+-"}, tr("Zoom out"), zoom_by(-1));
  fit_ = addCommand(*menu_, tr("&Fit to Window"), {"4", "Ctrl+4", "Ctrl+0"},
                    tr("Fit the image to the window"), [this] {
                      viewer_.editView([](ViewState& view) {
                        view.camera = {};
                        view.sight.look.zoom = 1;
                        view.sight.look.right = view.sight.look.down = 0;
                      });
                    });
  actual_size_ = addCommand(*menu_, tr("&100%"), {"5", "Ctrl+5", "Ctrl+1"},
                            tr("One voxel to a pixel of the screen"), [this] { view_.zoomTo(1); });
  zoom_in_->setIcon(theme::icon(theme::Icon::ZoomIn));
  zoom_out_->setIcon(theme::icon(theme::Icon::ZoomOut));
  fit_->setIcon(theme::icon(theme::Icon::Fit));
  actual_size_->setIcon(theme::icon(theme::Icon::ActualSize));
}

void ViewActions::addUpwardCommand() {
  const auto set_upward = [this](bool upward) {
    viewer_.editView([upward](ViewState& view) { view.sight.y_upward = upward; });
  };
  upward_ = addCommand(*menu_, tr("&Y Upward"), {"U"},
                       tr("Put row 0 at the bottom, as IMOD shows MRC files. Coordinates stay as they are"),
                       [this, set_upward] {
                         set_upward(!viewer_.view().sight.y_upward);
                         if (countsRowsUpward(viewer_)) setPrefersMrcUpward(viewer_.view().sight.y_upward);
                       });
  upward_->setCheckable(true);
  upward_->setIcon(theme::icon(theme::Icon::Upward));
  upward_->setIconText(" " + tr("Y upward"));
  upward_->setProperty(CommandPalette::kOtherNames, QStringList{"Invert Y", "Origin at the Bottom", "IMOD"});
  connect(&viewer_, &Viewer::datasetChanged, this, [this, set_upward] {
    if (countsRowsUpward(viewer_) && prefersMrcUpward()) set_upward(true);
  });
}

void ViewActions::addStepCommands() {
  addCommand(*menu_, tr("&Next Slice"), {".", ">"}, {}, [this] { step(StepKey::Plain, 1); });
  addCommand(*menu_, tr("&Previous Slice"), {",", "<"}, {}, [this] { step(StepKey::Plain, -1); });
  addCommand(*menu_, tr("P&lay or Pause"), {"\\"}, {}, [this] {
    const std::optional<Stride> stride = viewer_.axes().strideFor(StepKey::Plain);
    player_.play(stride && !player_.axis() ? std::optional(stride->axis) : std::nullopt);
  });
  QMenu* rates = menu_->addMenu(tr("Playing &Speed"));
  auto* group = new QActionGroup(rates);
  for (const int rate : {2, 5, Player::kDefaultRate, 25, 60}) {
    QAction* action = addCommand(*rates, tr("%1 Slices a Second").arg(rate), {}, {},
                                 [this, rate] { player_.setRate(rate); });
    action->setCheckable(true);
    action->setChecked(rate == Player::kDefaultRate);
    group->addAction(action);
  }
}

void ViewActions::addDisplayCommands() {
  addCommand(*menu_, tr("&Automatic Contrast"), {"Shift+C", "Ctrl+Shift+C"}, {},
             [this] { viewer_.fitLimitsAutomatically(); })
      ->setProperty(CommandPalette::kOtherNames,
                    QStringList{"Brightness/Contrast", "Window/Level", "Enhance Contrast"});
  composite_ = addCommand(*menu_, tr("Co&mposite"), {"Shift+Z"}, {}, [this] {
    viewer_.editView([](ViewState& view) { view.composite = !view.composite; });
  });
  composite_->setCheckable(true);
  addCommand(*menu_, tr("O&bjects: Filled, Outlines or Alone"), {"V"},
             tr("Change how masks and labels are drawn"), [this] {
               viewer_.editView([](ViewState& view) {
                 view.object_look = static_cast<ObjectLook>((static_cast<int>(view.object_look) + 1) % 3);
               });
             });
  compare_ = addCommand(
      *menu_, tr("&Compare Before and After"), {"Shift+B"},
      tr("Hold B to see the stack before the selected step, or split the image between before and after"),
      [this] {
        viewer_.editView(
            [](ViewState& view) { view.split = view.split ? std::nullopt : std::optional(0.5); });
      });
  compare_->setCheckable(true);
  compare_->setIcon(theme::icon(theme::Icon::Compare));
  compare_->setIconText(" " + tr("Compare"));
  menu_->addSeparator();
  addCommand(*menu_, tr("&Run Again"), {"F5"}, {}, [this] { viewer_.rerun(); });
}

void ViewActions::refresh() {
  const std::shared_ptr<const preview::Request>& request = viewer_.frame().request;
  for (QAction* action : menu_->actions()) {
    const bool applies = action == compare_ ? request && request->step
                                            : action != composite_ || viewer_.shadedInfo().shape.c > 1;
    action->setEnabled(viewer_.dataset() != nullptr && applies);
  }
  upward_->setChecked(viewer_.view().sight.y_upward);
  composite_->setChecked(viewer_.view().composite);
  compare_->setChecked(viewer_.view().split.has_value());
}

bool ViewActions::eventFilter(QObject* /*watched*/, QEvent* event) {
  // The release of a held key goes to another window then.
  if (event->type() == QEvent::WindowDeactivate) setPeek(false);
  const bool is_key = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
  return is_key && handleKey(*static_cast<QKeyEvent*>(event));
}

bool ViewActions::handleKey(const QKeyEvent& key) {
  const bool pressed = key.type() == QEvent::KeyPress;
  if (key.key() == Qt::Key_B && (!pressed || key.modifiers() == Qt::NoModifier)) {
    if (!key.isAutoRepeat()) setPeek(pressed);
    return true;
  }
  if (!pressed) return false;
  const StepKey held = key.modifiers().testFlag(Qt::AltModifier)       ? StepKey::Alt
                       : key.modifiers().testFlag(Qt::ControlModifier) ? StepKey::Control
                                                                       : StepKey::Plain;
  switch (key.key()) {
    case Qt::Key_Right:
    case Qt::Key_Period:
    case Qt::Key_Greater:
    case Qt::Key_Semicolon:
      step(held, 1);
      return true;
    case Qt::Key_Left:
    case Qt::Key_Comma:
    case Qt::Key_Less:
      step(held, -1);
      return true;
    case Qt::Key_Up:
    case Qt::Key_Down:
      step(StepKey::Control, key.key() == Qt::Key_Down ? 1 : -1);
      return true;
    case Qt::Key_Escape:
      player_.play(std::nullopt);
      emit stopRequested();
      return true;
    default:
      return false;
  }
}

void ViewActions::step(StepKey key, Index direction) {
  if (viewer_.dataset() == nullptr) return;
  if (const std::optional<Stride> stride = viewer_.axes().strideFor(key))
    viewer_.step(stride->axis, direction * stride->steps);
}

void ViewActions::setPeek(bool peek) {
  viewer_.editView([peek](ViewState& view) { view.peek = peek; });
}

}  // namespace lamina::ui
