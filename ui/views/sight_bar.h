#pragma once

#include <QWidget>
#include <array>

#include "ui/views/sight_actions.h"

class QToolButton;

namespace lamina::ui {

class Chip;
class Label;
class Slider;

/// The row under the image that chooses the view, and its slab or its kind of 3D. It is hidden for a single
/// slice.
class SightBar : public QWidget {
 public:
  SightBar(Viewer& viewer, const SightActions& actions);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// What there is room for. Of a row of chips the bar may keep only the lit one, and a click on that goes to
  /// the next.
  struct Fit {
    bool chips = false;
    bool slider = false;
    bool words = false;
    bool all_methods = false;
    bool all_modes = false;
  };

  QWidget* makeSlabControls(const SightActions& actions);
  QWidget* makeModeControls();
  Fit fit() const;
  void refresh();

  Viewer& viewer_;
  std::vector<QToolButton*> buttons_;
  Slider* thickness_ = nullptr;
  Label* title_ = nullptr;
  Label* depth_ = nullptr;
  Chip* whole_ = nullptr;
  std::array<Chip*, 3> methods_{};
  std::array<Chip*, 3> modes_{};
  QWidget* slab_controls_;
  QWidget* mode_controls_;
};

}  // namespace lamina::ui
