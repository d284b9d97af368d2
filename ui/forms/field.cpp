#include "ui/forms/field.h"

#include <QCheckBox>
#include <algorithm>

#include "core/text.h"
#include "ui/forms/choice_fields.h"
#include "ui/forms/image_fields.h"
#include "ui/forms/number_fields.h"
#include "ui/forms/size_field.h"
#include "ui/forms/slider.h"
#include "ui/forms/text_field.h"

namespace lamina::ui {

Picker::Entries entriesFor(const std::vector<EarlierResult>& earlier, const std::string& wanted) {
  Picker::Entries entries;
  for (const EarlierResult& result : earlier) {
    entries.emplace_back(QString::fromStdString(result.title), QString::fromStdString(result.name));
  }
  if (!wanted.empty() && std::ranges::count(earlier, wanted, &EarlierResult::name) == 0) {
    const QString name = QString::fromStdString(wanted);
    entries.emplace_back(QObject::tr("%1 (missing)").arg(name), name);
  }
  return entries;
}

QString channelTitle(const StackInfo& info, Index channel) {
  const std::string name = info.channel(channel).name;
  return name.empty() ? QObject::tr("Channel %1").arg(channel)
                      : QString::fromStdString(concat(channel, " ", name));
}

Field::Field(const Setup& setup)
    : FormRow(QString::fromStdString(setup.parameter.name),
              QString::fromStdString(concat(setup.parameter.help, "\nIn a recipe: ", setup.parameter.name,
                                            "=", setup.parameter.default_text)),
              setup.parent),
      parameter_(setup.parameter),
      listener_(setup.listener) {
  const QString label = QString::fromStdString(parameter_.label);
  setAccessibleName(label);
  if (!setup.optional) {
    first_line_ = addLine(label);
    return;
  }
  check_box_ = new QCheckBox(label, this);
  check_box_->setFocusPolicy(Qt::TabFocus);
  first_line_ = addLine(check_box_);
  connect(check_box_, &QCheckBox::clicked, this, [this](bool wanted) {
    check_box_->setChecked(!wanted);
    wanted ? include() : listener_.edit({});
  });
}

void Field::present(const std::optional<Value>& value, const FormContext& context) {
  if (check_box_ != nullptr) check_box_->setChecked(value.has_value());
  presentValue(value, context);
}

void Field::submit(const std::string& text) {
  const bool may_be_empty =
      check_box_ != nullptr || !parameter_.default_text.empty() || parameter_.defaults_to_grey;
  listener_.edit(text.empty() && may_be_empty ? text : formatValue(parameter_, parseValue(parameter_, text)));
}

void Field::offer(const Value& value) {
  attempt([&] { submit(formatValue(parameter_, value)); });
}

void Field::setDragging(bool dragging) {
  // The handle goes back to the last value that was accepted, so a refusal no longer applies.
  if (!dragging) clearRefusal();
  listener_.drag(dragging);
}

Slider* Field::createSlider(ValueEdit& edit, std::function<Value(double)> value_at) {
  const auto moved = [this, value_at = std::move(value_at)](double number) { offer(value_at(number)); };
  auto* slider = new Slider(
      moved, [this](bool dragging) { setDragging(dragging); }, this);
  slider->setObjectName(edit.objectName());
  slider->setAccessibleName(accessibleName());
  edit.setAccessibleName(accessibleName());
  edit.setStepper([slider](int stops) {
    if (!slider->isHidden()) slider->stepBy(stops);
  });
  return slider;
}

Field* createField(const Field::Setup& setup) {
  switch (setup.parameter.type) {
    case ParameterType::Size:
      return new SizeField(setup);
    case ParameterType::Choice:
      return new ChoiceField(setup);
    case ParameterType::Flag:
      return new FlagField(setup);
    case ParameterType::Image:
      return new ImageField(setup);
    case ParameterType::File:
      return new FileField(setup);
    case ParameterType::Interval:
      return new IntervalField(setup);
    case ParameterType::Indices:
      return new IndicesField(setup);
    case ParameterType::Text:
      return new TextField(setup);
    case ParameterType::Number:
    case ParameterType::Integer:
      break;
  }
  return new NumberField(setup);
}

}  // namespace lamina::ui
