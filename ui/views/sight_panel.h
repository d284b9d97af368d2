#pragma once

#include <QWidget>
#include <functional>

#include "ui/views/sight_actions.h"

class QVBoxLayout;

namespace lamina::ui {

class Label;

/// The controls beside the image for the view on show: where its planes are, and how 3D is drawn. XY has
/// none.
class SightPanel : public QWidget {
 public:
  SightPanel(Viewer& viewer, const SightActions& actions);

 private:
  using Applies = std::function<bool(views::View)>;

  /// What is added next is shown while `applies`.
  void beginSection(const QString& title, const Applies& applies);
  /// Gives the label for its value.
  Label* addRow(const QString& caption, const QColor& colour, QWidget* control, const QString& tip);
  void addPosition();
  void addAngles();
  void addLevel();
  void addClipping();
  void addHint();

  Viewer& viewer_;
  QVBoxLayout* column_;
  QVBoxLayout* section_ = nullptr;
  /// Each brings a control up to date.
  std::vector<std::function<void()>> refreshers_;
};

}  // namespace lamina::ui
