#pragma once

#include <QWidget>

namespace lamina::ui {

class RecipeActions;
class RecipeDocument;

/// The recipe as a column of cards, under a heading with buttons. It shows RecipeDocument::status().
class RecipePanel : public QWidget {
  Q_OBJECT

 public:
  RecipePanel(RecipeDocument& document, RecipeActions& actions, QWidget* parent = nullptr);

  QSize sizeHint() const override;

 signals:
  /// The user asks to stop the running work, or to start again what was stopped.
  void cancelRequested();
  void rerunRequested();
};

}  // namespace lamina::ui
