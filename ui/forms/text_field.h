#pragma once

#include "ui/forms/field.h"

namespace lamina::ui {

/// A line to type into.
class TextField : public Field {
 public:
  explicit TextField(const Setup& setup);

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;

  ValueEdit* edit_;
};

}  // namespace lamina::ui
