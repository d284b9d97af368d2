#include "ui/figures/sweep_field.h"

#include <QGridLayout>
#include <QSpinBox>

#include "ui/figures/chip_row.h"

namespace lamina::ui {

SweepField::SweepField(const QString& name, QWidget* extra, Edited edited)
    : edited_(std::move(edited)),
      courses_(new ChipRow(
          {{"none", tr("None"), {}},
           {"depth", tr("Depth"), tr("Move the plane through the volume")},
           {"time", tr("Time"), tr("Go through the time points")},
           {"turn", tr("Turn"), tr("Turn the volume in 3D")}},
          [this](int index) {
            edited_(index == 0 ? std::nullopt
                               : std::optional(figure::Sweep{static_cast<figure::Course>(index - 1)}));
          })),
      details_(new QWidget),
      first_(makeNumber("first", tr("from "), tr("The first position, counted from 0"),
                        [](figure::Sweep& sweep, Index value) { sweep.begin = value; })),
      last_(makeNumber("last", tr("to "), tr("The last position"),
                       [](figure::Sweep& sweep, Index value) { sweep.end = value + 1; })),
      step_(makeNumber("step", tr("step "), tr("How far it is from each to the next"),
                       [](figure::Sweep& sweep, Index value) { sweep.step = value; })) {
  setObjectName(name);
  auto* grid = new QGridLayout(details_);
  grid->setContentsMargins({});
  grid->setSpacing(4);
  grid->addWidget(first_, 0, 0);
  grid->addWidget(last_, 0, 1);
  grid->addWidget(step_, 1, 0);
  grid->addWidget(extra, 1, 1);
  for (const int half : {0, 1}) grid->setColumnStretch(half, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(4);
  column->addWidget(courses_);
  column->addWidget(details_);
}

QSpinBox* SweepField::makeNumber(const QString& name, const QString& prefix, const QString& tip,
                                 void (*set)(figure::Sweep& sweep, Index value)) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setPrefix(prefix);
  box->setToolTip(tip);
  box->setAccessibleName(tip);
  box->setKeyboardTracking(false);
  connect(box, &QSpinBox::valueChanged, this, [this, set](int value) {
    figure::Sweep sweep = sweep_.value_or(figure::Sweep{});
    set(sweep, value);
    edited_(sweep);
  });
  return box;
}

void SweepField::present(const std::optional<figure::Sweep>& sweep, const std::array<Index, 3>& lengths,
                         Index step) {
  sweep_ = sweep;
  for (int course = 0; course < std::ssize(lengths); ++course)
    courses_->setAvailable(course + 1, lengths[course] > 1);
  courses_->setCurrent(sweep ? static_cast<int>(sweep->course) + 1 : 0);
  details_->setVisible(sweep.has_value());
  if (!sweep) return;
  const Index length = lengths.at(static_cast<std::size_t>(sweep->course));
  const Index last = sweep->end.value_or(length) - 1;
  const QString suffix = sweep->course == figure::Course::Turn ? "°" : "";
  const auto set = [&](QSpinBox* box, Index value, Index least, Index most) {
    const QSignalBlocker quiet(box);
    box->setRange(static_cast<int>(least), static_cast<int>(most));
    box->setValue(static_cast<int>(value));
    box->setSuffix(suffix);
  };
  set(first_, sweep->begin, 0, last);
  set(last_, last, sweep->begin, length - 1);
  set(step_, sweep->step.value_or(step), 1, length);
}

}  // namespace lamina::ui
