#include "ui/panels/colour_picker.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QColorDialog>
#include <QIconEngine>
#include <QMenu>
#include <QPainter>

#include "core/error.h"
#include "figure/look/colour_maps.h"
#include "figure/look/lut_file.h"
#include "io/utf8_path.h"
#include "ops/shade.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/buttons.h"

namespace lamina::ui {
namespace {

/// An icon of a pixmap would be tinted when selected, and its scaled copies would stay in Qt's cache.
class Swatch : public QIconEngine {
 public:
  explicit Swatch(QImage image) : image_(std::move(image)) {}

  QSize actualSize(const QSize& size, QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
    return image_.size().scaled(size, Qt::KeepAspectRatio);
  }
  QPixmap pixmap(const QSize& size, QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
    return QPixmap::fromImage(image_.scaled(size, Qt::KeepAspectRatio, Qt::SmoothTransformation));
  }
  void paint(QPainter* painter, const QRect& rect, QIcon::Mode /*mode*/, QIcon::State /*state*/) override {
    painter->drawImage(rect, image_);
  }
  QIconEngine* clone() const override { return new Swatch(image_); }

 private:
  QImage image_;
};

}  // namespace

QIcon swatchOf(const ColourMap& colours) {
  QImage image(QSize(28, 12) * 3, QImage::Format_RGB32);
  // The first and the last colour get a band, since some maps mark them.
  constexpr int kBand = 6;
  for (int x = 0; x < image.width(); ++x)
    image.setPixel(
        x, 0, packPixel(colours[std::clamp((x - kBand) * 255 / (image.width() - 1 - 2 * kBand), 0, 255)]));
  for (int y = 1; y < image.height(); ++y)
    std::copy_n(image.constBits(), image.bytesPerLine(), image.scanLine(y));
  return QIcon(new Swatch(std::move(image)));
}

ColourPicker::ColourPicker() : list_(new QComboBox) {
  list_->setObjectName("colour-map");
  list_->setToolTip(tr("Colour map"));
  list_->setAccessibleName(list_->toolTip());
  list_->setFocusPolicy(Qt::TabFocus);
  list_->setIconSize({28, 12});
  list_->setMaxVisibleItems(30);
  list_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  list_->setMinimumContentsLength(7);
  QToolButton* more = flatButton("more-colours", theme::Icon::Dots, tr("Any colour, or an ImageJ .lut file"));
  auto* menu = new QMenu(this);
  menu->addAction(tr("Choose a &Colour…"), this, &ColourPicker::askForColour);
  menu->addAction(tr("Load an ImageJ &LUT…"), this, &ColourPicker::askForLut);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(2);
  row->addWidget(list_, 1);
  row->addWidget(more);

  connect(more, &QToolButton::clicked, this,
          [more, menu] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
  connect(list_, &QComboBox::activated, this, [this] {
    const std::string name = list_->currentData().toString().toStdString();
    emit chosen(name, name == own_.colour_map ? own_.lut : std::nullopt);
  });
  fillList();
}

void ColourPicker::present(const ChannelStyle& style, const std::optional<ColourMap>& of_file) {
  const bool is_own = style.lut || parseColour(style.colour_map);
  const ChannelStyle own = is_own ? ChannelStyle{.colour_map = style.colour_map, .lut = style.lut} : own_;
  if (own != own_ || of_file != of_file_) {
    own_ = own;
    of_file_ = of_file;
    fillList();
  }
  const int index = list_->findData(qString(style.colour_map));
  list_->setCurrentIndex(index >= 0 ? index : list_->findData("grey"));
  brightest_ = theme::colourOf(
      findColourMap(style.colour_map).value_or(of_file.value_or(colourRamp({255, 255, 255}))).back());
}

void ColourPicker::fillList() {
  list_->clear();
  const auto add = [this](const ColourMap& colours, const QString& title, std::string_view name) {
    list_->addItem(swatchOf(colours), title, qString(name));
  };
  if (of_file_) add(*of_file_, tr("From the file"), kFileColours);
  if (const std::optional<ColourMap> colours = own_.lut ? own_.lut : findColourMap(own_.colour_map))
    add(*colours, qString(own_.colour_map), own_.colour_map);
  int family = -1;
  for (const NamedColourMap& map : builtInColourMaps()) {
    if (std::exchange(family, map.family) != map.family && list_->count() > 0)
      list_->insertSeparator(list_->count());
    add(map.colours, qString(map.title), map.name);
  }
  list_->view()->setMinimumWidth(list_->view()->sizeHintForColumn(0) + 24);
}

void ColourPicker::askForColour() {
  auto* dialog = new QColorDialog(brightest_, this);
  dialog->setObjectName("channel-colour");
  dialog->setWindowTitle(tr("Colour of the Channel"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QColorDialog::colorSelected, this,
          [this](const QColor& colour) { emit chosen(colour.name().toStdString(), std::nullopt); });
  dialog->open();
}

void ColourPicker::askForLut() {
  askForFile(this, {tr("Load a Colour Map"), recentFolder(), tr("ImageJ colour maps (*.lut);;All files (*)")},
             [this](const std::filesystem::path& path) {
               try {
                 emit chosen(io::toUtf8(path.stem()) + ".lut", loadLut(path));
               } catch (const Error& error) {
                 emit failed(error.what());
               }
             });
}

}  // namespace lamina::ui
