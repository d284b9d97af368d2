#include "ui/figures/figure_preview.h"

#include <QPainter>

#include "ui/theme/theme.h"

namespace lamina::ui {

FigurePreview::FigurePreview() {
  setObjectName("preview");
  setAccessibleName(tr("Preview of the figure"));
  setMinimumSize(320, 240);
}

void FigurePreview::setImage(const QImage& image) {
  image_ = image;
  update();
}

void FigurePreview::paintEvent(QPaintEvent* /*event*/) {
  constexpr QSize kMargins(28, 28);
  QPainter painter(this);
  painter.fillRect(rect(), theme::kField);
  if (image_.isNull()) return;
  const double ratio = devicePixelRatioF();
  QImage shown = image_.scaled(((size() - kMargins) * ratio).boundedTo(image_.size()), Qt::KeepAspectRatio,
                               Qt::SmoothTransformation);
  shown.setDevicePixelRatio(ratio);
  QRect area({}, shown.size() / ratio);
  area.moveCenter(rect().center());
  // A dark figure would have no edge otherwise.
  painter.fillRect(area.adjusted(-1, -1, 1, 1), theme::kLine);
  painter.drawImage(area.topLeft(), shown);
}

}  // namespace lamina::ui
