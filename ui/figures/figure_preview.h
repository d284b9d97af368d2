#pragma once

#include <QImage>
#include <QWidget>

namespace lamina::ui {

/// A figure, as large as there is room for.
class FigurePreview : public QWidget {
 public:
  FigurePreview();

  const QImage& image() const { return image_; }
  /// May be null.
  void setImage(const QImage& image);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QImage image_;
};

}  // namespace lamina::ui
