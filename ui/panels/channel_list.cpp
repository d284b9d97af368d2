#include "ui/panels/channel_list.h"

#include <QAction>
#include <QScopedValueRollback>

#include "ui/panels/colour_picker.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/viewer.h"

namespace lamina::ui {
namespace {

constexpr QSize kSwatchSize(28, 12);
constexpr int kMostChannelRows = 4;

}  // namespace

ChannelList::ChannelList(Viewer& viewer, ColourPicker& picker) : viewer_(viewer) {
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
  setEditTriggers(DoubleClicked);
  setToolTip(tr("Double-click a name to change it, or right-click for more"));
  addMenu(picker);
  hide();

  connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
    if (!refreshing_ && row >= 0) viewer_.moveTo(Axis::Channel, row);
  });
  connect(this, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
    if (!refreshing_) takeEdit(*item);
  });
  connect(&viewer_, &Viewer::changed, this, &ChannelList::refresh);
}

void ChannelList::addMenu(ColourPicker& picker) {
  setContextMenuPolicy(Qt::ActionsContextMenu);
  addAction(tr("&Rename Channel"), this, [this] { editItem(currentItem()); });
  addAction(tr("&Colour of Channel…"), &picker, &ColourPicker::askForColour);
  const auto show_channels = [this](bool all) {
    viewer_.editView([&](ViewState& view) {
      view.composite = true;
      view.hidden_channels.clear();
      for (int c = 0; !all && c < count(); ++c) {
        if (c != currentRow()) view.hidden_channels.insert(viewer_.shadedInfo().originOf(c));
      }
    });
  };
  addAction(tr("Show &Only This Channel"), this, [show_channels] { show_channels(false); });
  addAction(tr("Show &All Channels"), this, [show_channels] { show_channels(true); });
}

void ChannelList::takeEdit(const QListWidgetItem& edited) {
  const int c = row(&edited);
  const std::string name = edited.text().trimmed().toStdString();
  viewer_.editView([&](ViewState& view) {
    const Index origin = viewer_.shadedInfo().originOf(c);
    if (name != view.styleOf(viewer_.shadedInfo(), c).name) view.styles[origin].name = name;
    if (!view.composite) return;
    view.hidden_channels.erase(origin);
    if (edited.checkState() == Qt::Unchecked) view.hidden_channels.insert(origin);
  });
  // An empty name gives the file's back.
  refresh();
}

void ChannelList::refresh() {
  const QScopedValueRollback guard(refreshing_, true);
  const StackInfo& info = viewer_.shadedInfo();
  const ViewState& view = viewer_.view();
  const int channels = static_cast<int>(info.shape.c);
  const int row_height = fontMetrics().height() + 8;
  while (count() > channels) delete item(count() - 1);
  while (count() < channels) {
    auto* added = new QListWidgetItem(this);
    added->setSizeHint({0, row_height});
    added->setFlags(added->flags() | Qt::ItemIsEditable);
  }
  swatches_.resize(channels);

  for (int c = 0; c < channels; ++c) {
    const QVariant check = view.hides(info, c) ? Qt::Unchecked : Qt::Checked;
    item(c)->setText(qString(view.styleOf(info, c).name));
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
