#pragma once

#include <QWidget>
#include <functional>

#include "pipeline/recipe.h"
#include "ui/forms/field.h"

class QGridLayout;

namespace lamina::ui {

/// The settings that every step has: its channels and, folded away until wanted, its input and its name.
class RoutingForm : public QWidget {
 public:
  /// `edit` is told the changed step and the label of what was changed. It may refuse, with UsageError.
  using Edit = std::function<void(const Step& step, const QString& what)>;

  RoutingForm(Edit edit, QWidget* parent);

  void present(const Step& step, const FormContext& context);

 private:
  void presentChannels(const StepStatus& status);
  void createChips(const StackInfo& input);
  void toggleChannel(Index channel);
  void setChannels(std::vector<Index> channels);
  void setUnfolded(bool unfolded);

  Edit edit_;
  Step step_;
  /// As it was when the step could last run.
  bool can_limit_channels_ = true;
  /// A few channels get a chip each, and many a list to type.
  FormRow* chip_row_;
  QGridLayout* chip_grid_;
  std::vector<Chip*> chips_;
  std::vector<Channel> chip_channels_;
  FormRow* list_row_;
  ValueEdit* channel_list_;
  QToolButton* fold_;
  FormRow* input_row_;
  Picker* inputs_;
  FormRow* name_row_;
  ValueEdit* name_;
};

}  // namespace lamina::ui
