#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ops/parameter.h"
#include "ui/forms/form_row.h"
#include "ui/recipe/step_status.h"
#include "ui/widgets/buttons.h"

class QCheckBox;

namespace lamina::ui {

class Slider;

/// The source, or the result of a step, for a later step to take.
struct EarlierResult {
  std::string name{};
  /// For people.
  std::string title{};
  std::optional<StackInfo> info{};
};

/// All that a form shows beside the step itself.
struct FormContext {
  StepStatus status{};
  /// The source comes first.
  std::vector<EarlierResult> earlier{};
};

/// The earlier results as entries of a list. If `wanted` is a name and not among them, it is added as
/// missing.
Picker::Entries entriesFor(const std::vector<EarlierResult>& earlier, const std::string& wanted);
/// "1 DAPI", or "Channel 1" if it has no name.
QString channelTitle(const StackInfo& info, Index channel);

/// What a field tells its form.
struct FieldListener {
  /// A valid text, or an empty one to leave the parameter out.
  std::function<void(const std::string& text)> edit{};
  /// A parameter that was left out is wanted.
  std::function<void()> include{};
  std::function<void(bool dragging)> drag{};
};

/// The controls for one parameter. It keeps no value of its own: edits go out, and come back by present().
class Field : public FormRow {
 public:
  /// An `optional` one gets a check box. The parameter must outlive the field.
  struct Setup {
    const Parameter& parameter;
    bool optional = false;
    FieldListener listener{};
    QWidget* parent = nullptr;
  };

  explicit Field(const Setup& setup);

  const Parameter& parameter() const { return parameter_; }
  void present(const std::optional<Value>& value, const FormContext& context);

 protected:
  virtual void presentValue(const std::optional<Value>& value, const FormContext& context) = 0;
  /// The user has ticked the check box.
  virtual void include() { listener_.include(); }

  /// The line that has the label.
  QHBoxLayout& firstLine() const { return *first_line_; }
  /// Throws UsageError. An empty text goes back to the default, or leaves the parameter out.
  void submit(const std::string& text);
  /// Shows a refusal in the row.
  void offer(const Value& value);
  /// All edits between true and false are one drag.
  void setDragging(bool dragging);
  /// `value_at` makes the parameter's value from the slider's number. The Up and Down keys in `edit` move it.
  Slider* createSlider(ValueEdit& edit, std::function<Value(double)> value_at);

 private:
  const Parameter& parameter_;
  FieldListener listener_;
  QCheckBox* check_box_ = nullptr;
  QHBoxLayout* first_line_;
};

/// The field that suits the parameter's type.
Field* createField(const Field::Setup& setup);

}  // namespace lamina::ui
