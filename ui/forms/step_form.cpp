#include "ui/forms/step_form.h"

#include <QBoxLayout>
#include <algorithm>

#include "core/text.h"
#include "ui/forms/argument_rules.h"
#include "ui/forms/choice_fields.h"
#include "ui/forms/level_histogram.h"
#include "ui/forms/size_field.h"

namespace lamina::ui {

StepForm::StepForm(const Operation& operation, Listener listener, QWidget* parent)
    : QWidget(parent), operation_(operation), listener_(std::move(listener)), layout_(new QVBoxLayout(this)) {
  setObjectName("arguments");
  layout_->setContentsMargins({});
  layout_->setSpacing(8);
  // It comes first, so that it stays under the pointer when a drag changes the fields.
  const auto level = std::ranges::find_if(operation.parameters, [](const Parameter& parameter) {
    return parameter.grey_level && parameter.type == ParameterType::Number && !parameter.instead_of.empty();
  });
  if (level != operation.parameters.end()) addLevelHistogram(*level);
  const auto sizes = std::ranges::count_if(operation.parameters, hasDepthSwitch);
  for (const Parameter& parameter : operation.parameters) {
    if (!parameter.instead_of.empty()) continue;
    if (alternativesTo(operation, parameter).empty()) {
      addField(parameter);
    } else {
      addAlternatives(parameter);
    }
    if (sizes > 0 && std::ssize(size_fields_) == sizes && depth_switch_ == nullptr) addDepthSwitch();
  }
}

void StepForm::addLevelHistogram(const Parameter& level) {
  const auto moved = [this, &level](double value) {
    ArgumentTexts arguments = arguments_;
    replaced_.insert(level.instead_of);
    arguments[level.name] = formatNumber(value);
    publish(std::move(arguments), QString::fromStdString(level.label));
  };
  level_ = &level;
  level_histogram_ = new LevelHistogram(
      moved, [this](bool dragging) { setDragging(dragging); }, this);
  layout_->addWidget(level_histogram_);
}

void StepForm::setDragging(bool dragging) {
  dragging_ = dragging;
  listener_.drag(dragging);
  if (!dragging) refresh();
}

void StepForm::refreshLevelHistogram() {
  std::optional<double> level = valueAs<double>(valueOf(*level_, arguments_));
  if (!level && !context_.status.values.empty()) level = context_.status.values.front().second;
  const auto below = std::ranges::find(operation_.parameters, "below", &Parameter::name);
  level_histogram_->present(
      context_.status.input_histogram, level,
      below != operation_.parameters.end() && valueAs<bool>(valueOf(*below, arguments_)).value_or(false));
}

void StepForm::addField(const Parameter& parameter) {
  const FieldListener listener = {
      .edit = [this, &parameter](const std::string& text) { setArgument(parameter, text); },
      .include = [this, &parameter] { setArgument(parameter, textToBeginWith(parameter)); },
      .drag = [this](bool dragging) { setDragging(dragging); }};
  Field* field =
      createField({parameter, mayBeLeftOut(parameter) && !parameter.defaults_to_grey, listener, this});
  layout_->addWidget(field);
  fields_.push_back(field);
  if (hasDepthSwitch(parameter)) size_fields_.push_back(static_cast<SizeField*>(field));
}

void StepForm::addAlternatives(const Parameter& usual) {
  const std::vector<const Parameter*> alternatives = alternativesTo(operation_, usual);
  const auto side = [](const Parameter& parameter) {
    return EitherRow::Side{QString::fromStdString(parameter.label), QString::fromStdString(parameter.help)};
  };
  auto* row = new EitherRow(
      QString::fromStdString("instead-of-" + usual.name), side(usual), side(*alternatives.front()),
      [this, &usual](bool second) { chooseSide(usual, second); }, this);
  layout_->addWidget(row);
  side_rows_.emplace_back(&usual, row);
  addField(usual);
  for (const Parameter* alternative : alternatives) addField(*alternative);
}

void StepForm::addDepthSwitch() {
  depth_switch_ = new EitherRow(
      "depth-switch", {tr("3D"), tr("Reach into the slices above and below")},
      {tr("Slice by slice"), tr("Work on each slice by itself")}, [this](bool on) { setSliceBySlice(on); },
      this);
  layout_->addWidget(depth_switch_);
}

void StepForm::present(const ArgumentTexts& arguments, const FormContext& context) {
  arguments_ = arguments;
  if (!dragging_) context_ = context;
  refresh();
}

void StepForm::refresh() {
  for (const auto& [usual, row] : side_rows_) {
    const std::vector<const Parameter*> alternatives = alternativesTo(operation_, *usual);
    const auto is_given = [this](const Parameter* parameter) { return arguments_.contains(parameter->name); };
    // A side can be chosen and have nothing yet only if it begins with a file.
    if (std::ranges::any_of(alternatives, is_given)) {
      replaced_.insert(usual->name);
    } else if (is_given(usual) || alternatives.front()->type != ParameterType::File) {
      replaced_.erase(usual->name);
    }
    row->present(replaced_.contains(usual->name));
    row->setVisible(isRelevant(operation_, *usual, arguments_) &&
                    isRelevant(operation_, *alternatives.front(), arguments_));
  }
  for (Field* field : fields_) {
    field->present(valueOf(field->parameter(), arguments_), context_);
    field->setVisible(isShown(field->parameter(), arguments_));
  }
  if (level_histogram_ != nullptr) refreshLevelHistogram();
  if (depth_switch_ != nullptr && !dragging_) refreshDepthSwitch();
}

void StepForm::refreshDepthSwitch() {
  bool has_size = false;
  std::optional<bool> reading;
  for (const SizeField* field : size_fields_) {
    if (field->isHidden() || !valueOf(field->parameter(), arguments_)) continue;
    has_size = true;
    if (const std::optional<bool> own = field->readsAsSliceBySlice())
      reading = *own && reading.value_or(true);
  }
  slice_by_slice_ = reading.value_or(slice_by_slice_);
  for (SizeField* field : size_fields_) {
    field->setSliceBySlice(field->readsAsSliceBySlice().value_or(slice_by_slice_));
  }
  depth_switch_->present(slice_by_slice_);
  const std::optional<StackInfo>& input = context_.status.input;
  depth_switch_->setVisible(has_size && (!input || input->shape.z > 1));
}

bool StepForm::isShown(const Parameter& parameter, const ArgumentTexts& arguments) const {
  const bool is_alternative = !parameter.instead_of.empty();
  return replaced_.contains(is_alternative ? parameter.instead_of : parameter.name) == is_alternative &&
         isRelevant(operation_, parameter, arguments);
}

bool StepForm::mayBeLeftOut(const Parameter& parameter) const {
  const bool leads_a_side =
      parameter.instead_of.empty()
          ? !alternativesTo(operation_, parameter).empty()
          : alternativesTo(operation_, operation_.parameter(parameter.instead_of)).front() == &parameter;
  return !parameter.required && parameter.default_text.empty() && parameter.type != ParameterType::Flag &&
         !leads_a_side;
}

std::string StepForm::textToBeginWith(const Parameter& parameter) const {
  const auto found = remembered_.find(parameter.name);
  return found == remembered_.end() ? startingText(operation_, parameter, context_.status) : found->second;
}

void StepForm::setArgument(const Parameter& parameter, const std::string& text) {
  ArgumentTexts arguments = arguments_;
  arguments[parameter.name] = text.empty() ? parameter.default_text : text;
  publish(std::move(arguments), QString::fromStdString(parameter.label));
}

void StepForm::chooseSide(const Parameter& usual, bool alternatives) {
  const Parameter& leader = alternatives ? *alternativesTo(operation_, usual).front() : usual;
  replaced_.erase(usual.name);
  ArgumentTexts arguments = arguments_;
  if (alternatives) {
    replaced_.insert(usual.name);
    arguments.erase(usual.name);
  } else {
    for (const Parameter* other : alternativesTo(operation_, usual)) arguments.erase(other->name);
  }
  arguments[leader.name] = textToBeginWith(leader);
  publish(std::move(arguments), QString::fromStdString(leader.label));
}

void StepForm::setSliceBySlice(bool on) {
  slice_by_slice_ = on;
  ArgumentTexts arguments = arguments_;
  for (const SizeField* field : size_fields_) {
    if (const std::optional<Size> size = field->switched(on); size && !field->isHidden()) {
      arguments[field->parameter().name] = formatValue(field->parameter(), *size);
    }
  }
  publish(std::move(arguments), tr("Depth"));
}

void StepForm::publish(ArgumentTexts arguments, const QString& what) {
  for (const Field* field : fields_) {
    const Parameter& parameter = field->parameter();
    if (!isShown(parameter, arguments)) {
      arguments.erase(parameter.name);
    } else if (field->isHidden() && !arguments.contains(parameter.name)) {
      const bool needed = !mayBeLeftOut(parameter) && parameter.default_text.empty();
      if (needed || remembered_.contains(parameter.name))
        arguments[parameter.name] = textToBeginWith(parameter);
    }
  }
  std::erase_if(arguments, [](const auto& argument) { return argument.second.empty(); });
  for (const auto& [name, text] : arguments_) {
    if (!arguments.contains(name)) remembered_[name] = text;
  }
  if (arguments != arguments_) listener_.edit(arguments, what);
  refresh();
}

}  // namespace lamina::ui
