#pragma once

#include <array>

#include "ui/forms/field.h"

namespace lamina::ui {

class RangeSlider;

/// For Number and Integer.
class NumberField : public Field {
 public:
  explicit NumberField(const Setup& setup);

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;

  ValueEdit* edit_;
  Slider* slider_;
};

class IntervalField : public Field {
 public:
  explicit IntervalField(const Setup& setup);

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;
  Interval withEnd(int end, double number) const;

  /// For the low end and the high end.
  std::array<ValueEdit*, 2> edits_{};
  std::array<Slider*, 2> sliders_{};
  /// The value or, while there is none, what the sliders cover.
  Interval interval_;
};

/// With a slider, if the parameter is named after an axis.
class IndicesField : public Field {
 public:
  explicit IndicesField(const Setup& setup);

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;

  void takeRange(Range range);

  ValueEdit* edit_;
  RangeSlider* slider_;
  Index length_ = 0;
  Index step_ = 1;
};

}  // namespace lamina::ui
