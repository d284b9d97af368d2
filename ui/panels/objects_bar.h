#pragma once

#include <QWidget>
#include <array>

class QSlider;

namespace lamina::ui {

class Chip;
class Label;
class RecipeDocument;
class Viewer;

/// Below the image: how many objects there are, and how they are drawn. It is there while any step makes a
/// mask or labels, so the image keeps its size from one step to the next.
class ObjectsBar : public QWidget {
 public:
  ObjectsBar(Viewer& viewer, const RecipeDocument& document);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// One chip then stands for all the looks, and a click goes to the next.
  bool isCramped() const;
  void refreshCount();
  void refresh();

  Viewer& viewer_;
  const RecipeDocument& document_;
  Label* count_;
  /// In the order of ObjectLook.
  std::array<Chip*, 3> looks_;
  QSlider* opacity_;
};

}  // namespace lamina::ui
