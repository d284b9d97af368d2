#pragma once

#include <functional>

#include "ui/recipe/card.h"
#include "ui/recipe/recipe_document.h"

class QTimer;
class QToolButton;

namespace lamina::ui {

class RoutingForm;
class StepForm;
class Switch;
struct FormContext;

/// One step of a document: what it is and how it fares, and its form while it is selected or
/// unfolded.
class StepCard : public Card {
 public:
  struct Listener {
    std::function<void()> cancel{};
    std::function<void()> rerun{};
    /// The table of the selected step is wanted.
    std::function<void()> table{};
    /// The menu of the selected step is wanted, at a point of the screen.
    std::function<void(const QPoint& position)> menu{};
  };

  StepCard(RecipeDocument& document, Listener listener, QWidget* parent);

  /// Shows the document's step `index`, as it is now.
  void present(int index);
  /// Closes the form for good, before the card is deleted.
  void retire();
  void focusForm();
  bool showsForm() const { return body_ != nullptr; }

 private:
  void openForm();
  void closeForm();
  void presentProgress();
  FormContext formContext() const;
  void change(const Step& step, const QString& what);

  RecipeDocument& document_;
  int index_ = 0;
  QToolButton* cancel_;
  QToolButton* rerun_;
  QToolButton* table_;
  QToolButton* fold_;
  Switch* switch_;
  Label* value_;
  Label* time_;
  /// Quick work would only make the progress flicker.
  QTimer* progress_delay_;
  bool running_ = false;
  /// The form stays open while the picture is that of another step.
  bool unfolded_ = false;
  /// Null unless the step is selected or unfolded.
  QWidget* body_ = nullptr;
  StepForm* form_ = nullptr;
  RoutingForm* routing_ = nullptr;
};

}  // namespace lamina::ui
