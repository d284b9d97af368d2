#pragma once

#include <QWidget>

#include "ui/batch/batch_choices.h"

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;

namespace lamina::ui {

class Label;
class Picker;

/// The controls of a batch: its recipe, its inputs and its results.
class BatchForm : public QWidget {
  Q_OBJECT

 public:
  BatchForm();

  BatchChoices choices() const;
  /// The recipe of an open stack, and how that stack is read.
  void setStack(const QString& title, const Recipe& recipe, const io::OpenOptions& reading);
  /// Whether the stack's table has a filter, which a batch knows nothing of.
  void warnOfFilter(bool filtered);
  void addInputs(const QStringList& paths);
  void setRecipeFile(const QString& path);
  /// Names the steps that would run.
  void describeRecipe(const Recipe& recipe);

 signals:
  void edited();

 private:
  QLayout* makeRecipeRows();
  QLayout* makeInputRows();
  QLayout* makeResultRows();
  QCheckBox* makeCheckBox(const QString& name, const QString& text, const QString& tip);
  void presentRecipes(const QString& chosen);
  void proposeFolder();
  std::vector<std::filesystem::path> inputs() const;

  QString stack_title_;
  Recipe current_recipe_;
  io::OpenOptions current_reading_;
  QString recipe_file_;
  bool folder_is_chosen_ = false;
  Picker* recipe_ = nullptr;
  Label* steps_ = nullptr;
  Label* filter_warning_ = nullptr;
  QPlainTextEdit* inputs_ = nullptr;
  QCheckBox* recursive_ = nullptr;
  QCheckBox* sequences_ = nullptr;
  QCheckBox* partial_ = nullptr;
  QCheckBox* read_alike_ = nullptr;
  QLineEdit* folder_ = nullptr;
  Picker* format_ = nullptr;
  QCheckBox* compress_ = nullptr;
};

}  // namespace lamina::ui
