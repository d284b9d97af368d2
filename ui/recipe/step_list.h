#pragma once

#include <QScrollArea>
#include <memory>
#include <optional>
#include <vector>

#include "ui/recipe/step_card.h"

namespace lamina::ui {

class CardDragger;

/// The source and a card for each step, kept in step with a document. Here they are selected and reordered.
class StepList : public QScrollArea {
 public:
  /// `footer` goes below the last card.
  StepList(RecipeDocument& document, StepCard::Listener listener, QWidget* footer, QWidget* parent);
  ~StepList() override;

  void focusForm();

 protected:
  bool event(QEvent* event) override;
  /// The mouse and the keys on the cards.
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refresh();
  void arrangeCards();
  void presentSource();
  void followSelection();
  void chainTabOrder();
  Card& cardAt(int index) const;
  bool handleMouse(int index, const QMouseEvent& event);
  bool handleKey(const QKeyEvent& event);
  void stopDragging();

  RecipeDocument& document_;
  StepCard::Listener listener_;
  QVBoxLayout* column_;
  Card* source_;
  QWidget* footer_;
  std::vector<StepCard*> cards_;
  std::vector<RecipeDocument::StepId> ids_;
  const Card* selected_ = nullptr;
  /// Where the button went down on a card's header, in that card.
  std::optional<QPoint> press_;
  std::unique_ptr<CardDragger> dragger_;
  bool refreshing_ = false;
};

}  // namespace lamina::ui
