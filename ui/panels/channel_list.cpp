#include "ui/panels/channel_list.h"

#include <QPainter>
#include <QScopedValueRollback>

#include "ops/shade.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/viewer.h"

namespace lamina::ui {
namespace {

constexpr QSize kSwatchSize(28, 12);
constexpr int kMostChannelRows = 4;

}  // namespace

QIcon swatchOf(const ColourMap& colours) {
  QImage image(kSwatchSize * 3, QImage::Format_RGB32);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x)
      image.setPixel(x, y, packPixel(colours[x * 255 / (image.width() - 1)]));
  }
  QIcon icon(QPixmap::fromImage(image));
  // Otherwise the selection tints it.
  icon.addPixmap(QPixmap::fromImage(image), QIcon::Selected);
  return icon;
}

ChannelList::ChannelList(Viewer& viewer) : viewer_(viewer) {
  setObjectName("channels");
  setAccessibleName(tr("Channels"));
  setFrameShape(NoFrame);
  setFocusPolicy(Qt::TabFocus);
  setIconSize(kSwatchSize);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  QPalette colours = palette();
  colours.setColor(QPalette::Base, theme::kWindow);
  colours.setColor(QPalette::Highlight, theme::kButton);
  setPalette(colours);
  hide();

  connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
    if (!refreshing_ && row >= 0) viewer_.moveTo(Axis::Channel, row);
  });
  connect(this, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
    if (refreshing_) return;
    viewer_.editView([&](ViewState& view) {
      view.hidden_channels.erase(row(item));
      if (item->checkState() == Qt::Unchecked) view.hidden_channels.insert(row(item));
    });
  });
  connect(&viewer_, &Viewer::changed, this, &ChannelList::refresh);
}

void ChannelList::refresh() {
  const QScopedValueRollback guard(refreshing_, true);
  const StackInfo& info = viewer_.shadedInfo();
  const ViewState& view = viewer_.view();
  const int channels = static_cast<int>(info.shape.c);
  const int row_height = fontMetrics().height() + 8;
  while (count() > channels) delete item(count() - 1);
  while (count() < channels) (new QListWidgetItem(this))->setSizeHint({0, row_height});
  swatches_.resize(channels);

  for (int c = 0; c < channels; ++c) {
    const QVariant check = view.hidden_channels.contains(c) ? Qt::Unchecked : Qt::Checked;
    item(c)->setText(qString(channelName(info, c)));
    item(c)->setData(Qt::CheckStateRole, view.composite ? QVariant(check.toInt()) : QVariant());
    const ColourMap colours = view.shadingOf(info, c).colours;
    if (std::exchange(swatches_[c], colours) != colours || item(c)->icon().isNull())
      item(c)->setIcon(swatchOf(colours));
  }
  setCurrentRow(static_cast<int>(view.position.within(info.shape).c));
  setFixedHeight(row_height * std::min(channels, kMostChannelRows));
  setVisible(channels > 1);
}

}  // namespace lamina::ui
