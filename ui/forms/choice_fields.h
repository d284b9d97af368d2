#pragma once

#include "ui/forms/field.h"

namespace lamina::ui {

class ChoiceField : public Field {
 public:
  explicit ChoiceField(const Setup& setup);

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;

  Picker* picker_;
};

class FlagField : public Field {
 public:
  explicit FlagField(const Setup& setup);

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;

  Switch* switch_;
};

/// Two ways to do something, side by side.
class EitherRow : public FormRow {
 public:
  struct Side {
    QString text{};
    QString tip{};
  };

  /// `chosen` is told whether it was the second.
  EitherRow(const QString& name, const Side& first, const Side& second,
            const std::function<void(bool)>& chosen, QWidget* parent);

  void present(bool second);

 private:
  Chip* first_;
  Chip* second_;
};

}  // namespace lamina::ui
