#include "ui/forms/size_field.h"

#include <QBoxLayout>

#include "core/error.h"
#include "core/text.h"
#include "ui/forms/argument_rules.h"
#include "ui/forms/slider.h"
#include "ui/forms/slider_scale.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

constexpr Zyx<double> kEvenProportions = {1, 1, 1};
/// For lengths that are worked out, not typed.
constexpr int kLengthDigits = 4;

std::pair<QString, QString> unitEntry(std::optional<Unit> unit) {
  if (!unit) return {"px", "px"};
  return {QString::fromUtf8(symbolOf(*unit)), QString::fromUtf8(nameOf(*unit))};
}

}  // namespace

SizeField::SizeField(const Setup& setup)
    : Field(setup),
      edit_(new ValueEdit("value", *this, [this](const std::string& text) { commitLength(text); })),
      units_(new Picker("unit", this)),
      slider_(createSlider(
          *edit_,
          [this](double length) { return sizeAt(length, size_.value_or(Size()).unit, proportions_); })),
      per_axis_(new Chip("zyx", tr("A length of its own for each axis"), this)),
      axes_(new QWidget(this)) {
  slice_by_slice_ = parameter().size_meaning == SizeMeaning::WithinSlice;
  edit_->holdNumbers();
  units_->setToolTip(tr("Pixels, or the stack's own unit if its voxel size is known"));
  per_axis_->setObjectName("per-axis");
  const int side_width = fontMetrics().horizontalAdvance("mm") + 30;
  units_->setFixedWidth(side_width);
  per_axis_->setFixedWidth(side_width);
  if (slice_by_slice_) per_axis_->setText("yx");
  firstLine().addStretch();
  firstLine().addWidget(edit_);
  firstLine().addWidget(units_);
  QHBoxLayout* line = addLine();
  line->addWidget(slider_);
  line->addWidget(per_axis_);

  auto* axes = new QHBoxLayout(axes_);
  axes->setContentsMargins({});
  axes->setSpacing(6);
  for (int axis = 0; axis < 3; ++axis) {
    const QString name = QString("zyx").at(axis);
    auto* label = new Label("axis", theme::kDimText, axes_);
    label->setText(name);
    axis_edits_[axis] =
        new ValueEdit(name, *this, [this, axis](const std::string& text) { commitAxis(axis, text); });
    axis_edits_[axis]->holdNumbers();
    axis_edits_[axis]->setAccessibleName(accessibleName() + " " + name);
    if (axis > 0) axes->addStretch();
    axes->addWidget(label);
    axes->addWidget(axis_edits_[axis]);
    if (axis > 0 || !slice_by_slice_) continue;
    label->hide();
    axis_edits_[axis]->hide();
  }
  addBelow(axes_);
  for (const std::string& word : parameter().choices) {
    Chip* chip = words_.emplace_back(new Chip(QString::fromStdString(word), {}, this));
    chip->setObjectName(chip->text());
    firstLine().insertWidget(2, chip);
    connect(chip, &QAbstractButton::clicked, this, [this, word] { offer(word); });
  }
  connect(units_, &QComboBox::activated, this, &SizeField::commitUnit);
  connect(per_axis_, &QAbstractButton::clicked, this, &SizeField::togglePerAxis);
}

std::optional<bool> SizeField::readsAsSliceBySlice() const {
  if (!size_) return std::nullopt;
  if (size_->lengths.z != withinSlice(size_->unit)) return false;
  return size_->lengths.z == size_->lengths.x ? std::nullopt : std::optional(true);
}

void SizeField::setSliceBySlice(bool on) {
  slice_by_slice_ = on;
  if (!slider_->isSliderDown()) presentAxes();
}

std::optional<Size> SizeField::switched(bool slice_by_slice) const {
  if (!size_) return std::nullopt;
  Size size = *size_;
  const double in_depth =
      proportions_.z == 1 ? size.lengths.x : rounded(size.lengths.x * proportions_.z, kLengthDigits);
  size.lengths.z = slice_by_slice ? withinSlice(size.unit) : in_depth;
  return size;
}

void SizeField::presentValue(const std::optional<Value>& value, const FormContext& context) {
  size_ = valueAs<Size>(value);
  calibration_ = context.status.input ? context.status.input->calibration : Calibration();
  const auto [lengths, unit] = size_.value_or(Size());
  edit_->present(size_ ? formatNumber(lengths.x) : "");
  for (Chip* chip : words_) chip->setChecked(valueAs<std::string>(value) == chip->text().toStdString());
  for (int axis = 0; axis < 3; ++axis) axis_edits_[axis]->present(size_ ? formatNumber(lengths[axis]) : "");

  Picker::Entries units = {unitEntry({})};
  if (calibration_.unit && calibration_.spacing.x) units.push_back(unitEntry(calibration_.unit));
  if (!units.contains(unitEntry(unit))) units.push_back(unitEntry(unit));
  units_->present(units, unitEntry(unit).second);
  units_->setVisible(unit || parameter().size_meaning != SizeMeaning::Factor);
  units_->setEnabled(size_ && units.size() > 1);

  const std::optional<Interval> range = sliderRange(parameter(), context.status);
  const Interval pixels = range.value_or(Interval{std::max(0.0, parameter().limits.low), 20});
  const double voxel = voxelLength(2, unit).value_or(1);
  slider_->present(size_ ? std::optional(lengths.x) : std::nullopt,
                   {rounded(pixels.low * voxel, kLengthDigits), rounded(pixels.high * voxel, kLengthDigits)},
                   false);
  // The form's depth switch, where there is one, does this once it has read the value.
  if (!hasDepthSwitch(parameter()) && !slider_->isSliderDown()) presentAxes();
}

void SizeField::presentAxes() {
  const Zyx<double> lengths = size_.value_or(Size()).lengths;
  if (lengths.x != 0) {
    proportions_.y = lengths.y / lengths.x;
    if (!slice_by_slice_) proportions_.z = lengths.z / lengths.x;
  }
  const bool uneven = lengths.y != lengths.x || (!slice_by_slice_ && lengths.z != lengths.x);
  per_axis_->setChecked(axes_wanted_ || uneven);
  axes_->setVisible(per_axis_->isChecked());
}

void SizeField::commitLength(const std::string& text) {
  if (text.empty() || nearestMatch(text, parameter().choices)) return submit(text);
  const std::optional<Unit> unit = size_.value_or(Size()).unit;
  Size typed = parseSize(text);
  const bool names_unit = typed.unit || lowerCase(text).ends_with("px");
  if (!names_unit) typed.unit = unit;
  if (text.find(',') == std::string::npos) {
    // Proportions in pixels are not those in units.
    const bool same_kind = typed.unit.has_value() == unit.has_value();
    typed = sizeAt(typed.lengths.x, typed.unit, same_kind ? proportions_ : kEvenProportions);
  }
  submit(formatSize(typed));
}

void SizeField::commitAxis(int axis, const std::string& text) {
  const std::optional<double> length = parseNumber(text);
  if (!length) throw UsageError(concat("'", text, "' is not a number."));
  Size size = size_.value_or(Size{{*length, *length, *length}});
  size.lengths[axis] = *length;
  axes_wanted_ = true;
  submit(formatSize(size));
}

void SizeField::commitUnit() {
  const std::optional<Unit> unit = parseUnit(units_->value());
  if (!size_ || unit == size_->unit) return;
  Size size{size_->lengths, unit};
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> from = voxelLength(axis, size_->unit);
    const std::optional<double> to = voxelLength(axis, unit);
    if (from && to) size.lengths[axis] = rounded(size.lengths[axis] * *to / *from, kLengthDigits);
  }
  offer(size);
}

void SizeField::togglePerAxis() {
  axes_wanted_ = !per_axis_->isChecked();
  if (!axes_wanted_ && size_) {
    proportions_ = kEvenProportions;
    offer(sizeAt(size_->lengths.x, size_->unit, proportions_));
  }
  presentAxes();
}

std::optional<double> SizeField::voxelLength(int axis, std::optional<Unit> unit) const {
  if (!unit) return 1;
  const std::optional<double> spacing =
      calibration_.spacing[axis] ? calibration_.spacing[axis] : calibration_.spacing.x;
  if (!spacing || !calibration_.unit) return std::nullopt;
  return convertLength(*spacing, *calibration_.unit, *unit);
}

double SizeField::withinSlice(std::optional<Unit> unit) const {
  return parameter().limits.low <= 0 ? 0 : rounded(voxelLength(0, unit).value_or(1), kLengthDigits);
}

Size SizeField::sizeAt(double length, std::optional<Unit> unit, const Zyx<double>& proportions) const {
  Size size{{length, length, length}, unit};
  for (int axis = 0; axis < 2; ++axis) {
    if (proportions[axis] != 1) size.lengths[axis] = rounded(length * proportions[axis], kLengthDigits);
  }
  if (slice_by_slice_) size.lengths.z = withinSlice(unit);
  return size;
}

}  // namespace lamina::ui
