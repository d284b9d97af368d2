#pragma once

#include <QWidget>
#include <functional>

#include "figure/layout.h"
#include "ui/figures/figure_choices.h"

class QCheckBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace lamina::ui {

/// The controls of the export dialog. It offers only what applies to the stack.
class FigureForm : public QWidget {
 public:
  /// It edits `choices`, and then calls `edited`. The first three must outlive it.
  FigureForm(FigureChoices& choices, const figure::Figure& on_show, const StackInfo& info,
             std::function<void()> edited);

  /// `layout` is the last that could be made of the choices.
  void present(const figure::Layout& layout);

 private:
  void addViewRows();
  void addMarkRows();
  void addSweepRow(const QString& label, std::optional<figure::Sweep>& sweep, QWidget* extra);
  void addSizeRows();
  QCheckBox* makeTick(const QString& name, const QString& text, const QString& tip, bool& choice);
  /// It shows `in_use` of a layout, which is the choice unless that is 0.
  QSpinBox* makeNumber(const QString& name, const QString& tip, Range range, int& choice,
                       std::function<int(const figure::Layout&)> in_use);
  QLineEdit* makeBarLength();

  FigureChoices& choices_;
  const figure::Figure& on_show_;
  const StackInfo& info_;
  std::function<void()> edited_;
  QFormLayout* form_;
  /// Each brings one control up to date.
  std::vector<std::function<void(const figure::Layout&)>> presenters_;
};

}  // namespace lamina::ui
