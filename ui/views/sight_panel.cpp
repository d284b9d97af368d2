#include "ui/views/sight_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QGridLayout>
#include <array>
#include <cmath>

#include "core/text.h"
#include "ui/forms/range_slider.h"
#include "ui/forms/slider.h"
#include "ui/text.h"
#include "ui/views/opacity_editor.h"
#include "ui/views/sight_panes.h"
#include "ui/widgets/arrange.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

Slider* sightSlider(const QString& name, std::function<void(double)> moved) {
  auto* slider = new Slider(
      std::move(moved), [](bool) {}, nullptr);
  slider->setObjectName(name);
  slider->setFocusPolicy(Qt::TabFocus);
  return slider;
}

QString letterOfAxis(int axis) {
  return QChar("zyx"[axis]);
}

/// The theme's own blue, green and red, since those of the canvas are too pale for a light panel.
QColor inkOfAxis(int axis) {
  return std::array{theme::kAccentText, theme::kGood, theme::kError}.at(axis);
}

Orientation& orientationIn(views::Sight& sight) {
  return sight.cut.view == views::View::Volume ? sight.look.orientation : sight.cut.oblique;
}

}  // namespace

SightPanel::SightPanel(Viewer& viewer, const SightActions& actions) : viewer_(viewer), actions_(actions) {
  setObjectName("sight-panel");
  connect(&viewer_, &Viewer::changed, this, &SightPanel::refresh);
  hide();
}

void SightPanel::refresh() {
  const bool applies = viewOnShow(viewer_) != views::View::XY;
  if (applies) {
    if (column_ == nullptr) makeControls();
    for (const auto& refresh_control : refreshers_) refresh_control();
  }
  setVisible(applies);
}

void SightPanel::makeControls() {
  using views::View;
  auto* body = new QWidget;
  column_ = new QVBoxLayout(body);
  column_->setContentsMargins(12, 0, 12, 8);
  column_->setSpacing(4);
  auto* all = new QVBoxLayout(this);
  all->setContentsMargins({});
  all->setSpacing(0);
  all->addWidget(hairline());
  all->addLayout(makeHeading(body));
  all->addWidget(body);

  const auto draws = [this](RayMode mode) {
    return [this, mode](View view) { return view == View::Volume && viewer_.view().sight.look.mode == mode; };
  };
  beginRow(draws(RayMode::Translucent));
  row_->addWidget(new OpacityEditor(viewer_));
  beginRow(draws(RayMode::Surface));
  addLevel();
  beginRow([](View view) { return view == View::Volume; });
  addClipping();
  beginRow([](View view) { return view != View::Volume; });
  addPosition();
  beginRow([](View view) { return view == View::Volume || view == View::Oblique; });
  addAngles();
  addHint();
}

QLayout* SightPanel::makeHeading(QWidget* body) {
  Label* title = Label::heading({});
  auto* axes = new Chip(tr("Axes"), tr("Draw the edges of the box, and the directions of x, y and z"), this);
  axes->setObjectName("axes");
  connect(axes, &Chip::clicked, this, [this] {
    viewer_.editView([](ViewState& view) { view.sight.look.axes = !view.sight.look.axes; });
  });
  QToolButton* step = flatButton(actions_.stepAction(), this);
  step->setObjectName("add-step");
  step->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  QToolButton* reset = flatButton(actions_.resetAction());
  reset->setObjectName("reset");

  auto* row = new QHBoxLayout;
  row->setContentsMargins(12, 6, 12, 4);
  row->setSpacing(4);
  row->addWidget(title, 1);
  for (QWidget* button : std::initializer_list<QWidget*>{axes, step, reset, foldButton("fold-view", body)})
    row->addWidget(button);
  refreshers_.emplace_back([this, title, axes, step] {
    const views::View shown = viewOnShow(viewer_);
    title->setText(tr("%1 view").arg(actions_.viewAction(shown)->iconText().trimmed()));
    axes->setVisible(shown == views::View::Volume);
    axes->setChecked(viewer_.view().sight.look.axes);
    step->setVisible(shown == views::View::Oblique);
  });
  return row;
}

void SightPanel::beginRow(const Applies& applies) {
  auto* row = new QWidget;
  row_ = new QHBoxLayout(row);
  row_->setContentsMargins({});
  row_->setSpacing(14);
  column_->addWidget(row);
  refreshers_.emplace_back([this, row, applies] { row->setVisible(applies(viewOnShow(viewer_))); });
}

Label* SightPanel::addControl(const QString& caption, const QColor& colour, QWidget* control,
                              const QString& tip) {
  auto* name = new Label({}, colour);
  name->setText(caption);
  auto* value = new Label(control->objectName() + "-value");
  value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  control->setToolTip(tip);
  control->setAccessibleName(caption);

  auto* cell = new QWidget;
  // All of a row are equally wide, whatever they say.
  cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* grid = new QGridLayout(cell);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  grid->addWidget(name, 0, 0);
  grid->addWidget(value, 0, 1);
  grid->addWidget(control, 1, 0, 1, 2);
  grid->setColumnStretch(1, 1);
  row_->addWidget(cell, 1);
  return value;
}

void SightPanel::addPosition() {
  const auto crossing = [this] {
    return viewer_.view().sight.cut.crossing(viewer_.info().shape, viewer_.view().position.z);
  };
  for (const int axis : {2, 1, 0}) {
    Slider* slider = sightSlider(letterOfAxis(axis), [this, axis, crossing](double index) {
      Zyx<Index> by;
      by[axis] = std::llround(index) - crossing()[axis];
      moveCrossing(viewer_, by);
    });
    Label* value = addControl(letterOfAxis(axis), inkOfAxis(axis), slider,
                              tr("The voxel that the planes go through, counted from 0"));
    refreshers_.emplace_back([this, axis, crossing, slider, value] {
      slider->present(crossing()[axis], {0, static_cast<double>(viewer_.info().shape.size()[axis] - 1)},
                      true);
      value->setText(QString::number(crossing()[axis]));
    });
  }
}

void SightPanel::addAngles() {
  const auto add = [this](double Orientation::*angle, const QString& name, const QString& caption,
                          const QString& tip) {
    Slider* slider = sightSlider(name, [this, angle](double degrees) {
      viewer_.editView([&](ViewState& view) { orientationIn(view.sight).*angle = degrees; });
    });
    Label* value = addControl(caption, theme::kDimText, slider, tip);
    refreshers_.emplace_back([this, angle, slider, value] {
      views::Sight sight = viewer_.view().sight;
      const double degrees = std::remainder(orientationIn(sight).*angle, 360);
      slider->present(degrees, {-180, 180}, true);
      value->setText(QString::number(std::lround(degrees)) + "°");
    });
  };
  add(&Orientation::turn, "turn", tr("Turn"), tr("About the vertical"));
  add(&Orientation::tilt, "tilt", tr("Tilt"), tr("About the horizontal"));
  add(&Orientation::roll, "roll", tr("Roll"), tr("About the line of sight"));
}

void SightPanel::addLevel() {
  Slider* slider = sightSlider("level", [this](double level) {
    viewer_.editView([level](ViewState& view) { view.sight.look.level = level; });
  });
  Label* value =
      addControl(tr("Level of the surface"), theme::kDimText, slider,
                 tr("Where the surface is, within each channel's display range. The number is the active "
                    "channel's."));
  refreshers_.emplace_back([this, slider, value] {
    const ViewState& view = viewer_.view();
    const StackInfo& info = viewer_.shadedInfo();
    const auto [low, high] = view.limitsOf(info, view.position.within(info.shape).c).range;
    const double level = std::lerp(low, high, view.sight.look.level);
    slider->present(view.sight.look.level, {0, 1}, false);
    value->setText(std::abs(level) >= 100 ? QString::number(level, 'f', 0) : qString(formatNumber(level, 3)));
  });
}

void SightPanel::addClipping() {
  for (const int axis : {2, 1, 0}) {
    const auto length = [this, axis] { return static_cast<double>(viewer_.info().shape.size()[axis]); };
    const auto clip = [this, axis, length](Range kept) {
      viewer_.editView([&](ViewState& view) {
        view.sight.look.clip[axis] = {static_cast<double>(kept.begin) / length(),
                                      static_cast<double>(kept.end) / length()};
      });
    };
    auto* slider = new RangeSlider(
        clip, [](bool) {}, nullptr);
    slider->setObjectName("clip-" + letterOfAxis(axis));
    slider->setFocusPolicy(Qt::TabFocus);
    Label* value =
        addControl(tr("Clip %1").arg(letterOfAxis(axis)), inkOfAxis(axis), slider,
                   tr("The voxels that are drawn. Left and Right move the start, and Down and Up the end."));
    refreshers_.emplace_back([this, axis, length, slider, value] {
      const Index all = viewer_.info().shape.size()[axis];
      const auto [low, high] = viewer_.view().sight.look.clip[axis];
      const Index begin = std::clamp<Index>(std::llround(low * length()), 0, all - 1);
      const Range kept{begin, std::clamp<Index>(std::llround(high * length()), begin + 1, all)};
      slider->present(kept, all);
      value->setText(QString("%1:%2").arg(kept.begin).arg(kept.end));
    });
  }
}

void SightPanel::addHint() {
  auto* hint = new Label("hint", theme::kDimText);
  hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  hint->setToolTip(tr("Shift+drag or the middle button pans, and Ctrl+scroll zooms"));
  column_->addWidget(hint);
  refreshers_.emplace_back([this, hint] {
    const views::View shown = viewOnShow(viewer_);
    hint->setText(shown == views::View::Volume       ? tr("Drag turns, Shift+drag pans, scroll zooms.")
                  : shown == views::View::Oblique    ? tr("Drag turns, click sets the pivot, scroll steps.")
                  : shown == views::View::Orthogonal ? tr("Drag moves the crosshair, scroll steps a plane.")
                                                     : tr("Drag pans, scroll steps the plane."));
  });
}

}  // namespace lamina::ui
