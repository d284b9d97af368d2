#pragma once

#include <QWidget>
#include <functional>
#include <set>

#include "ops/operation.h"
#include "pipeline/recipe.h"
#include "ui/forms/field.h"

class QVBoxLayout;

namespace lamina::ui {

class EitherRow;
class LevelHistogram;
class SizeField;

/// The fields of an operation's parameters, made from its declaration alone.
class StepForm : public QWidget {
 public:
  struct Listener {
    /// `what` is the label of what was changed. The owner answers with present().
    std::function<void(const ArgumentTexts& arguments, const QString& what)> edit{};
    std::function<void(bool dragging)> drag{};
  };

  /// The operation must outlive the form.
  StepForm(const Operation& operation, Listener listener, QWidget* parent = nullptr);

  /// Changes what the fields show. It never makes them anew.
  void present(const ArgumentTexts& arguments, const FormContext& context);

 private:
  void addLevelHistogram(const Parameter& level);
  void setDragging(bool dragging);
  void refreshLevelHistogram();
  void addField(const Parameter& parameter);
  void addAlternatives(const Parameter& usual);
  void addDepthSwitch();
  void refresh();
  void refreshDepthSwitch();

  /// As isInUse(), but also for a side that was chosen and has no argument yet.
  bool isShown(const Parameter& parameter, const ArgumentTexts& arguments) const;
  bool mayBeLeftOut(const Parameter& parameter) const;
  void setArgument(const Parameter& parameter, const std::string& text);
  std::string textToBeginWith(const Parameter& parameter) const;
  void chooseSide(const Parameter& usual, bool alternatives);
  void setSliceBySlice(bool on);
  /// Puts aside the arguments that have lost their meaning, and brings back those that have gained one.
  void publish(ArgumentTexts arguments, const QString& what);

  const Operation& operation_;
  Listener listener_;
  QVBoxLayout* layout_;
  std::vector<Field*> fields_;
  /// Those that the depth switch acts on.
  std::vector<SizeField*> size_fields_;
  std::vector<std::pair<const Parameter*, EitherRow*>> side_rows_;
  EitherRow* depth_switch_ = nullptr;
  /// A grey level that is typed in place of one that a method finds, if there is one, and its histogram.
  const Parameter* level_ = nullptr;
  LevelHistogram* level_histogram_ = nullptr;

  ArgumentTexts arguments_;
  FormContext context_;
  /// The last text of each argument that was put aside.
  ArgumentTexts remembered_;
  /// The parameters whose alternatives are shown in their place.
  std::set<std::string> replaced_;
  bool slice_by_slice_ = false;
  bool dragging_ = false;
};

}  // namespace lamina::ui
