#include "ui/forms/text_field.h"

namespace lamina::ui {

TextField::TextField(const Setup& setup)
    : Field(setup), edit_(new ValueEdit("value", *this, [this](const std::string& text) { submit(text); })) {
  edit_->setAccessibleName(accessibleName());
  firstLine().addWidget(edit_, 1);
}

void TextField::presentValue(const std::optional<Value>& value, const FormContext& /*context*/) {
  edit_->present(value ? formatValue(parameter(), *value) : "");
}

}  // namespace lamina::ui
