#include "ui/figures/canvas_legend.h"

#include <QImage>
#include <QPainter>

#include "figure/stickers.h"

namespace lamina::ui {

void paintLegend(QPainter& painter, const CanvasLegend& placed) {
  const int text_size = static_cast<int>(std::lround(15 * placed.ratio));
  // The marks of a small picture stand out beyond it.
  QRect area({}, placed.area.size().expandedTo({12 * text_size, 7 * text_size}));
  area.moveCenter(placed.area.center());
  area &= placed.panel;
  for (const figure::Sticker& sticker :
       figure::drawLegend(placed.legend, {area.x(), area.y(), area.width(), area.height()}, text_size)) {
    QImage image(reinterpret_cast<const uchar*>(sticker.raster.pixels.data()), sticker.raster.width,
                 sticker.raster.height, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(placed.ratio);
    painter.drawImage(QPointF(sticker.x, sticker.y) / placed.ratio, image);
  }
}

}  // namespace lamina::ui
