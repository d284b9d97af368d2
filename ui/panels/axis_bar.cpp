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
#include "ui/views/sight_actions.h"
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
  // It takes more lines rather than widen the window.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  for (const Axis axis : kAxes) {
    for (QWidget* widget : rows_.emplace_back(makeRow(axis)).widgets()) widget->setParent(this);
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

std::array<QWidget*, 5> AxisBar::Row::widgets() const {
  return {play, name, slider, count, meaning};
}

void AxisBar::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
}

// Where there is room, axes share a line, which leaves the height to the image.
void AxisBar::arrange() {
  constexpr int kColumnsOfRow = 5;
  constexpr int kCharactersOfRow = 54;
  std::vector<const Row*> shown;
  for (const Row& row : rows_) {
    if (!row.slider->isHidden()) shown.push_back(&row);
  }
  const int count = static_cast<int>(shown.size());
  const int in_line =
      std::max(1, std::min(count, width() / (kCharactersOfRow * fontMetrics().averageCharWidth())));
  if (shown == arranged_ && in_line == rows_in_line_) return;
  arranged_ = shown;
  rows_in_line_ = in_line;

  auto* grid = static_cast<QGridLayout*>(layout());
  while (grid->count() > 0) delete grid->takeAt(0);
  for (int column = 0; column < grid->columnCount(); ++column) grid->setColumnStretch(column, 0);
  for (int i = 0; i < count; ++i) {
    int column = i % in_line * kColumnsOfRow;
    grid->setColumnStretch(column + 2, shown[i]->axis == Axis::Channel ? 1 : 5);
    for (QWidget* widget : shown[i]->widgets())
      grid->addWidget(widget, i / in_line, column++,
                      widget == shown[i]->count ? Qt::AlignRight : Qt::Alignment());
  }
}

void AxisBar::refresh() {
  if (viewer_.dataset() == nullptr) return;
  const Axes axes = viewer_.axes();
  for (const Row& row : rows_) {
    const Index length = axes.length(row.axis);
    const Index index = axes.indexIn(viewer_.view(), row.axis);
    // In 3D all slices are on show.
    const bool applies = length > 1 && (row.axis != Axis::Z || viewOnShow(viewer_) != views::View::Volume);
    for (QWidget* widget : std::initializer_list<QWidget*>{row.play, row.name, row.slider, row.count}) {
      widget->setVisible(applies);
    }
    const QSignalBlocker quiet(row.slider);
    row.slider->setMaximum(static_cast<int>(length - 1));
    row.slider->setValue(static_cast<int>(index));
    // With room for the longest, so that the slider keeps its length while it is dragged.
    row.count->setFixedWidth(fontMetrics().horizontalAdvance(tr("%1 of %1").arg(length)) + 4);
    row.count->setText(tr("%1 of %2").arg(index + 1).arg(length));
    const auto style = viewer_.view().styles.find(viewer_.shadedInfo().originOf(index));
    const bool renamed =
        row.axis == Axis::Channel && style != viewer_.view().styles.end() && !style->second.name.empty();
    row.meaning->setText(qString(renamed ? style->second.name : axes.describe(row.axis, index)));
    row.meaning->setToolTip(plainTip(row.meaning->text()));
    row.meaning->setVisible(applies && !row.meaning->text().isEmpty());
  }
  arrange();
  setVisible(axes.strideFor(StepKey::Plain).has_value());
}

void AxisBar::refreshButtons() {
  for (const Row& row : rows_) {
    row.play->setIcon(theme::icon(player_.axis() == row.axis ? theme::Icon::Pause : theme::Icon::Play));
  }
}

}  // namespace lamina::ui
