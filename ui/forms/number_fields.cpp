#include "ui/forms/number_fields.h"

#include <QBoxLayout>

#include "core/text.h"
#include "ui/forms/argument_rules.h"
#include "ui/forms/range_slider.h"
#include "ui/forms/slider.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

void presentNumber(ValueEdit& edit, Slider& slider, std::optional<double> number, const Parameter& parameter,
                   const StepStatus& status) {
  edit.present(number ? formatNumber(*number) : "");
  const std::optional<Interval> range = sliderRange(parameter, status);
  slider.setVisible(range.has_value());
  const bool whole_levels = parameter.grey_level && status.input && !isFloat(status.input->type);
  if (range) slider.present(number, *range, whole_levels || parameter.type == ParameterType::Integer);
}

/// 0 if `name` is that of no axis.
Index lengthOfAxis(const Shape& shape, const std::string& name) {
  const std::size_t axis = name.size() == 1 ? std::string_view("tczyx").find(name) : std::string_view::npos;
  return axis == std::string_view::npos ? 0 : std::array{shape.t, shape.c, shape.z, shape.y, shape.x}[axis];
}

/// From the first index to beyond the last, for indices that count upwards.
Range spanOfIndices(const Indices& indices, Index length) {
  const auto place = [length](Index index) {
    return std::clamp<Index>(index < 0 ? index + length : index, 0, length);
  };
  const Index begin = place(indices.start.value_or(0));
  return {begin, indices.single ? std::min(begin + 1, length) : place(indices.stop.value_or(length))};
}

}  // namespace

NumberField::NumberField(const Setup& setup)
    : Field(setup),
      edit_(new ValueEdit("value", *this, [this](const std::string& text) { submit(text); })),
      slider_(createSlider(*edit_, [](double number) { return number; })) {
  edit_->holdNumbers();
  firstLine().addStretch();
  firstLine().addWidget(edit_);
  addBelow(slider_);
}

void NumberField::presentValue(const std::optional<Value>& value, const FormContext& context) {
  presentNumber(*edit_, *slider_, valueAs<double>(value), parameter(), context.status);
}

IntervalField::IntervalField(const Setup& setup) : Field(setup) {
  for (const int end : {0, 1}) {
    edits_[end] = new ValueEdit(end == 0 ? "low" : "high", *this, [this, end](const std::string& text) {
      if (text.empty() || text.find(',') != std::string::npos) return submit(text);
      submit(end == 0 ? concat(text, ",", interval_.high) : concat(interval_.low, ",", text));
    });
    edits_[end]->holdNumbers();
  }
  auto* to = new Label("to", theme::kDimText, this);
  to->setText(tr("to"));
  firstLine().addStretch();
  for (QWidget* widget : std::array<QWidget*, 3>{edits_[0], to, edits_[1]}) firstLine().addWidget(widget);
  for (const int end : {0, 1}) {
    sliders_[end] = createSlider(*edits_[end], [this, end](double number) { return withEnd(end, number); });
    addBelow(sliders_[end]);
  }
}

Interval IntervalField::withEnd(int end, double number) const {
  return end == 0 ? Interval{number, interval_.high} : Interval{interval_.low, number};
}

void IntervalField::presentValue(const std::optional<Value>& value, const FormContext& context) {
  interval_ =
      value ? std::get<Interval>(*value) : sliderRange(parameter(), context.status).value_or(Interval{0, 1});
  for (const int end : {0, 1}) {
    const std::optional<double> number =
        value ? std::optional(end == 0 ? interval_.low : interval_.high) : std::nullopt;
    presentNumber(*edits_[end], *sliders_[end], number, parameter(), context.status);
  }
}

IndicesField::IndicesField(const Setup& setup)
    : Field(setup),
      edit_(new ValueEdit("value", *this, [this](const std::string& text) { submit(text); })),
      slider_(new RangeSlider([this](Range range) { takeRange(range); },
                              [this](bool dragging) { setDragging(dragging); }, this)) {
  edit_->setPlaceholderText(tr("start:stop:step"));
  edit_->setAccessibleName(accessibleName());
  firstLine().addWidget(edit_, 1);
  addBelow(slider_);
}

// An end that is not cut stays open, so that the step suits a larger stack too.
void IndicesField::takeRange(Range range) {
  offer(Indices{range.begin > 0 ? std::optional(range.begin) : std::nullopt,
                range.end < length_ ? std::optional(range.end) : std::nullopt, step_});
}

void IndicesField::presentValue(const std::optional<Value>& value, const FormContext& context) {
  edit_->present(value ? formatValue(parameter(), *value) : "");
  const Indices indices = valueAs<Indices>(value).value_or(Indices());
  length_ = lengthOfAxis(context.status.input.value_or(StackInfo()).shape, parameter().name);
  step_ = indices.step;
  const Range span = spanOfIndices(indices, length_);
  slider_->setVisible(length_ > 1 && step_ > 0 && !span.empty());
  slider_->present(span, length_);
}

}  // namespace lamina::ui
