#pragma once

#include <QWidget>
#include <functional>

#include "ui/views/sight_actions.h"

class QBoxLayout;

namespace lamina::ui {

class Label;

/// The sidebar's controls for the view on show: where its planes are, and how 3D is drawn. XY has none, so
/// they are made when another view is first chosen.
class SightPanel : public QWidget {
 public:
  SightPanel(Viewer& viewer, const SightActions& actions);

 private:
  using Applies = std::function<bool(views::View)>;

  void makeControls();
  QLayout* makeHeading(QWidget* body);
  /// What is added next stands in one row, which is shown while `applies`.
  void beginRow(const Applies& applies);
  /// Under its caption and its value. Gives the label for the value.
  Label* addControl(const QString& caption, const QColor& colour, QWidget* control, const QString& tip);
  void addPosition();
  void addAngles();
  void addLevel();
  void addClipping();
  void addHint();
  void refresh();

  Viewer& viewer_;
  const SightActions& actions_;
  QBoxLayout* column_ = nullptr;
  QBoxLayout* row_ = nullptr;
  /// Each brings a control up to date.
  std::vector<std::function<void()>> refreshers_;
};

}  // namespace lamina::ui
