#include "ui/panels/axis_bar.h"

#include <QGridLayout>
#include <QSlider>
#include <QToolButton>
#include <QWheelEvent>

#include "ui/player.h"
#include "ui/text.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"
#include "ui/viewer.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// A notch of the wheel is one slice, the same way round as over the image.
class AxisSlider : public QSlider {
 public:
  AxisSlider() : QSlider(Qt::Horizontal) { setFocusPolicy(Qt::TabFocus); }

 protected:
  void wheelEvent(QWheelEvent* event) override {
    angle_ += event->angleDelta().y();
    setValue(value() - angle_ / QWheelEvent::DefaultDeltasPerStep);
    angle_ %= QWheelEvent::DefaultDeltasPerStep;
  }

 private:
  int angle_ = 0;
};

}  // namespace

AxisBar::AxisBar(Viewer& viewer, Player& player) : viewer_(viewer), player_(player) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(8, 5, 10, 5);
  grid->setHorizontalSpacing(8);
  grid->setVerticalSpacing(0);
  grid->setColumnStretch(2, 1);
  for (const Axis axis : kAxes) {
    const Row& row = rows_.emplace_back(makeRow(axis));
    int column = 0;
    for (QWidget* widget :
         std::initializer_list<QWidget*>{row.play, row.name, row.slider, row.count, row.meaning}) {
      grid->addWidget(widget, static_cast<int>(axis), column++,
                      widget == row.count ? Qt::AlignRight : Qt::Alignment());
    }
  }
  connect(&viewer_, &Viewer::changed, this, &AxisBar::refresh);
  connect(&player_, &Player::changed, this, &AxisBar::refreshButtons);
  hide();
}

AxisBar::Row AxisBar::makeRow(Axis axis) {
  const QString name = qString(nameOf(axis));
  const Row row{axis,
                flatButton(name + "-play", theme::Icon::Play, tr("Play or pause (\\)")),
                new QLabel(name),
                new AxisSlider,
                new Label(name + "-count"),
                new Label(name + "-meaning", theme::kDimText)};

  row.slider->setObjectName(name + "-slider");
  row.slider->setAccessibleName(name);

  row.count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  row.meaning->setFixedWidth(fontMetrics().averageCharWidth() * (axis == Axis::Series ? 26 : 13));

  connect(row.slider, &QSlider::valueChanged, this, [this, axis](int index) {
    if (player_.axis() == axis) player_.play(std::nullopt);
    viewer_.moveTo(axis, index);
  });
  connect(row.play, &QToolButton::clicked, this,
          [this, axis] { player_.play(player_.axis() == axis ? std::nullopt : std::optional(axis)); });
  return row;
}

void AxisBar::refresh() {
  if (viewer_.dataset() == nullptr) return;
  const Axes axes = viewer_.axes();
  for (const Row& row : rows_) {
    const Index length = axes.length(row.axis);
    const Index index = axes.indexIn(viewer_.view(), row.axis);
    for (QWidget* widget : std::initializer_list<QWidget*>{row.play, row.name, row.slider, row.count}) {
      widget->setVisible(length > 1);
    }
    const QSignalBlocker quiet(row.slider);
    row.slider->setMaximum(static_cast<int>(length - 1));
    row.slider->setValue(static_cast<int>(index));
    // With room for the longest, so that the slider keeps its length while it is dragged.
    row.count->setFixedWidth(fontMetrics().horizontalAdvance(tr("%1 of %1").arg(length)) + 4);
    row.count->setText(tr("%1 of %2").arg(index + 1).arg(length));
    const auto style = viewer_.view().styles.find(index);
    const bool renamed =
        row.axis == Axis::Channel && style != viewer_.view().styles.end() && !style->second.name.empty();
    row.meaning->setText(qString(renamed ? style->second.name : axes.describe(row.axis, index)));
    row.meaning->setToolTip(plainTip(row.meaning->text()));
    row.meaning->setVisible(length > 1 && !row.meaning->text().isEmpty());
  }
  setVisible(axes.strideFor(StepKey::Plain).has_value());
}

void AxisBar::refreshButtons() {
  for (const Row& row : rows_) {
    row.play->setIcon(theme::icon(player_.axis() == row.axis ? theme::Icon::Pause : theme::Icon::Play));
  }
}

}  // namespace lamina::ui
