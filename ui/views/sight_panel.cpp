#include "ui/views/sight_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <cmath>

#include "core/text.h"
#include "pipeline/views/axes.h"
#include "ui/forms/range_slider.h"
#include "ui/forms/slider.h"
#include "ui/text.h"
#include "ui/views/opacity_editor.h"
#include "ui/views/sight_panes.h"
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

Orientation& orientationIn(views::Sight& sight) {
  return sight.cut.view == views::View::Volume ? sight.look.orientation : sight.cut.oblique;
}

}  // namespace

SightPanel::SightPanel(Viewer& viewer, const SightActions& actions)
    : viewer_(viewer), column_(new QVBoxLayout(this)) {
  using views::View;
  setObjectName("sight-panel");
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
  setFixedWidth(fontMetrics().horizontalAdvance('8') * 29);
  column_->setContentsMargins(12, 10, 10, 6);
  column_->setSpacing(12);
  const auto draws = [this](RayMode mode) {
    return [this, mode](View view) { return view == View::Volume && viewer_.view().sight.look.mode == mode; };
  };

  beginSection(tr("Opacity"), draws(RayMode::Translucent));
  section_->addWidget(new OpacityEditor(viewer_));
  beginSection(tr("Surface"), draws(RayMode::Surface));
  addLevel();
  beginSection(tr("Clipping box"), [](View view) { return view == View::Volume; });
  addClipping();
  beginSection(tr("Position"), [](View view) { return view != View::Volume; });
  addPosition();
  beginSection(tr("Angles"), [](View view) { return view == View::Volume || view == View::Oblique; });
  addAngles();

  auto* axes = new Chip(tr("Axes"), tr("Draw the edges of the box, and the directions of x, y and z"), this);
  axes->setObjectName("axes");
  connect(axes, &Chip::clicked, this, [this] {
    viewer_.editView([](ViewState& view) { view.sight.look.axes = !view.sight.look.axes; });
  });
  QToolButton* step = flatButton(actions.stepAction());
  step->setObjectName("add-step");
  QToolButton* reset = flatButton(actions.resetAction());
  reset->setObjectName("reset");
  actions.resetAction()->setIconText(" " + tr("Reset"));
  for (QToolButton* button : {step, reset}) button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  auto* buttons = new QHBoxLayout;
  buttons->setSpacing(0);
  buttons->addWidget(axes);
  buttons->addWidget(step);
  buttons->addStretch(1);
  buttons->addWidget(reset);
  column_->addLayout(buttons);
  column_->addStretch(1);
  addHint();

  connect(&viewer_, &Viewer::changed, this, [this, axes, step] {
    const View shown = viewOnShow(viewer_);
    if (shown != View::XY) {
      for (const auto& refresh : refreshers_) refresh();
      axes->setVisible(shown == View::Volume);
      axes->setChecked(viewer_.view().sight.look.axes);
      step->setVisible(shown == View::Oblique);
    }
    setVisible(shown != View::XY);
  });
  hide();
}

void SightPanel::beginSection(const QString& title, const Applies& applies) {
  auto* section = new QWidget;
  section_ = new QVBoxLayout(section);
  section_->setContentsMargins({});
  section_->setSpacing(4);
  section_->addWidget(Label::heading(title));
  column_->addWidget(section);
  refreshers_.emplace_back([this, section, applies] { section->setVisible(applies(viewOnShow(viewer_))); });
}

Label* SightPanel::addRow(const QString& caption, const QColor& colour, QWidget* control,
                          const QString& tip) {
  const int digit = fontMetrics().horizontalAdvance('8');
  auto* name = new Label({}, colour);
  name->setText(caption);
  name->setFixedWidth(digit * (caption.size() > 1 ? 5 : 2));
  auto* value = new Label(control->objectName() + "-value");
  value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  value->setFixedWidth(digit * 6);
  control->setToolTip(tip);
  control->setAccessibleName(caption);
  auto* row = new QHBoxLayout;
  row->setSpacing(2);
  row->addWidget(name);
  row->addWidget(control, 1);
  row->addWidget(value);
  section_->addLayout(row);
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
    Label* value = addRow(letterOfAxis(axis), theme::colourOf(views::kAxisColours[axis]), slider,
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
    Label* value = addRow(caption, theme::kDimText, slider, tip);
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
      addRow(tr("Level"), theme::kDimText, slider,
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
        addRow(letterOfAxis(axis), theme::colourOf(views::kAxisColours[axis]), slider,
               tr("The voxels that are drawn. Left and Right move the start, and Down and Up the end."));
    value->setFixedWidth(fontMetrics().horizontalAdvance("888:8888") + 2);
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
  Label* hint = Label::paragraph("hint", theme::kDimText, this);
  column_->addWidget(hint);
  refreshers_.emplace_back([this, hint] {
    const views::View shown = viewOnShow(viewer_);
    hint->say(shown == views::View::Volume    ? tr("Drag to turn, Shift+drag to pan, and scroll to zoom.")
              : shown == views::View::Oblique ? tr("Drag to turn the plane, click to set its pivot, and "
                                                   "scroll to move it. Shift+drag pans.")
              : shown == views::View::Orthogonal
                  ? tr("Drag to move the crosshair, and scroll to step a plane. "
                       "Shift+drag pans, and Ctrl+scroll zooms.")
                  : tr("Scroll to step the plane, and drag to pan."));
  });
}

}  // namespace lamina::ui
