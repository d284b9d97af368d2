#pragma once

#include <QWidget>

#include "ui/objects/object_actions.h"

class QLineEdit;
class QSplitter;
class QToolButton;

namespace lamina::ui {

class Label;
class PlotPanel;
class RowList;

/// Beside the image: a step's table with its filter, and a plot of it. It opens by itself for a step that
/// measures, and is hidden while no step has a table.
class TablePanel : public QWidget {
 public:
  TablePanel(const RecipeDocument& document, TableLink& link, ObjectActions& actions);

  void setWanted(bool wanted);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QLayout* makeHeading();
  QLayout* makeFilterRow();
  QLayout* makeSelectionRow();
  /// A filter that is still being typed is not complained about.
  void takeFilter(bool finished);
  void showMenu(const QPoint& position, const std::string& column, double value);
  void presentRows();
  void placePlot();
  void refresh();

  const RecipeDocument& document_;
  TableLink& link_;
  ObjectTable& table_;
  ObjectActions& actions_;
  Label* title_;
  QLineEdit* filter_;
  Label* refusal_;
  RowList* list_;
  Label* tally_;
  QList<QToolButton*> object_buttons_;
  PlotPanel* plot_panel_;
  QSplitter* splitter_;
  QToolButton* plot_button_ = nullptr;
  bool wanted_ = false;
  /// The filter that the field stands for.
  std::vector<Condition> typed_;
};

}  // namespace lamina::ui
