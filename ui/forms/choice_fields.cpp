#include "ui/forms/choice_fields.h"

#include <QBoxLayout>

#include "ui/forms/argument_rules.h"

namespace lamina::ui {

ChoiceField::ChoiceField(const Setup& setup) : Field(setup), picker_(new Picker("value", this)) {
  picker_->setAccessibleName(accessibleName());
  firstLine().addWidget(picker_, 1);
  connect(picker_, &QComboBox::activated, this, [this] { offer(picker_->value()); });
}

void ChoiceField::presentValue(const std::optional<Value>& value, const FormContext& /*context*/) {
  Picker::Entries entries;
  for (const std::string& choice : parameter().choices) {
    entries.emplace_back(QString::fromStdString(choice), QString::fromStdString(choice));
  }
  picker_->present(entries, QString::fromStdString(valueAs<std::string>(value).value_or("")));
}

FlagField::FlagField(const Setup& setup) : Field(setup), switch_(new Switch(this)) {
  switch_->setObjectName("value");
  switch_->setAccessibleName(accessibleName());
  firstLine().addStretch();
  firstLine().addWidget(switch_);
  connect(switch_, &QAbstractButton::clicked, this, [this](bool on) { offer(on); });
}

void FlagField::presentValue(const std::optional<Value>& value, const FormContext& /*context*/) {
  switch_->setChecked(valueAs<bool>(value).value_or(false));
}

EitherRow::EitherRow(const QString& name, const Side& first, const Side& second,
                     const std::function<void(bool)>& chosen, QWidget* parent)
    : FormRow(name, {}, parent),
      first_(new Chip(first.text, first.tip, this)),
      second_(new Chip(second.text, second.tip, this)) {
  first_->setObjectName("first");
  second_->setObjectName("second");
  QHBoxLayout* line = addLine();
  line->setSpacing(1);
  for (Chip* chip : {first_, second_}) {
    line->addWidget(chip, 1);
    connect(chip, &QAbstractButton::clicked, this, [this, chip, chosen] {
      if (!chip->isChecked()) chosen(chip == second_);
    });
  }
}

void EitherRow::present(bool second) {
  first_->setChecked(!second);
  second_->setChecked(second);
}

}  // namespace lamina::ui
