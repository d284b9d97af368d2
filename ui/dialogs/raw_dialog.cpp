#include "ui/dialogs/raw_dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>

#include "core/text.h"
#include "ui/canvas/slice_view.h"
#include "ui/dialogs/screen_fit.h"
#include "ui/files/preferences.h"
#include "ui/panels/axis_bar.h"
#include "ui/text.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// The format that was used last, but for what a name such as "foot_256x256x178_uint8.raw" says.
io::RawFormat guessRawFormat(const QString& name) {
  io::RawFormat format = lastRawFormat();
  const QRegularExpressionMatch size =
      QRegularExpression(R"((\d{1,9})x(\d{1,9})(?:x(\d{1,9}))?)").match(name);
  if (size.hasMatch()) {
    format = {.shape = {.z = size.captured(3).toInt(),
                        .y = size.captured(2).toInt(),
                        .x = size.captured(1).toInt()},
              .type = format.type};
  }
  const QString type = QRegularExpression(R"((u?int|float)\d+)").match(name).captured();
  format.type = parseSampleType(type.toStdString()).value_or(format.type);
  return format;
}

}  // namespace

RawDialog::RawDialog(std::filesystem::path path, preview::Options options, QWidget* window)
    : QDialog(window),
      path_(std::move(path)),
      viewer_(std::move(options), no_steps_),
      player_(viewer_),
      picture_(new QWidget),
      verdict_(Label::paragraph("verdict", theme::kDimText, this)) {
  setObjectName("raw");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Import Raw"));
  auto* view = new SliceView(viewer_, nullptr);
  auto* picture = new QVBoxLayout(picture_);
  picture->setContentsMargins({});
  picture->setSpacing(0);
  picture->addWidget(view, 1);
  picture->addWidget(new AxisBar(viewer_, player_));
  QSizePolicy keeps_room = picture_->sizePolicy();
  keeps_room.setRetainSizeWhenHidden(true);
  picture_->setSizePolicy(keeps_room);
  picture_->hide();
  verdict_->setMinimumHeight(3 * fontMetrics().lineSpacing());
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  open_ = buttons->button(QDialogButtonBox::Open);
  open_->setEnabled(false);

  const QString name = textOfPath(path_.filename());
  auto* middle = new QHBoxLayout;
  middle->setSpacing(14);
  middle->addLayout(makeForm(guessRawFormat(name.toLower())));
  middle->addWidget(picture_, 1);
  auto* column = new QVBoxLayout(this);
  column->setSpacing(10);
  column->addWidget(Label::heading(name));
  column->addLayout(middle, 1);
  column->addWidget(verdict_);
  column->addWidget(buttons);
  resizeWithinScreen(*this, {880, 600});
  width_->setFocus();

  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(
      &opener_, &Opener::opened, this,
      [this](const Input& /*input*/, const std::shared_ptr<const io::Dataset>& dataset) { adopt(dataset); });
  connect(&opener_, &Opener::failed, this, [this](const QString& reason) {
    picture_->hide();
    open_->setEnabled(false);
    verdict_->setColour(theme::kError);
    verdict_->say(reason);
  });
  preview();
}

// The picture refers to the members, so it has to go first.
RawDialog::~RawDialog() {
  delete picture_;
}

QLayout* RawDialog::makeForm(const io::RawFormat& format) {
  auto* form = new QFormLayout;
  const auto number = [&](const QString& name, const QString& label, Index value, int least) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, std::numeric_limits<int>::max());
    box->setValue(static_cast<int>(std::min<Index>(value, box->maximum())));
    connect(box, &QSpinBox::valueChanged, this, &RawDialog::preview);
    form->addRow(label, box);
    return box;
  };
  const auto choice = [&](const QString& name, const QString& label, const QStringList& entries,
                          const QString& value) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(entries);
    box->setCurrentText(value);
    connect(box, &QComboBox::currentIndexChanged, this, &RawDialog::preview);
    form->addRow(label, box);
    return box;
  };
  QStringList types;
  for (const SampleType type : kSampleTypes) types << qString(nameOf(type));
  const QStringList byte_orders = {tr("Little-endian"), tr("Big-endian")};

  width_ = number("width", tr("&Width"), format.shape.x, 1);
  height_ = number("height", tr("&Height"), format.shape.y, 1);
  slices_ = number("slices", tr("&Slices"), format.shape.z, 0);
  slices_->setSpecialValueText(tr("All that fit"));
  type_ = choice("type", tr("&Type"), types, qString(nameOf(format.type)));
  byte_order_ = choice("byte-order", tr("&Byte order"), byte_orders,
                       byte_orders[format.layout.byte_order == std::endian::big ? 1 : 0]);
  offset_ = number("offset", tr("Bytes to s&kip"), format.layout.offset, 0);
  channels_ = number("channels", tr("&Channels"), format.shape.c, 1);
  times_ = number("times", tr("Time &points"), format.shape.t, 1);
  axes_ =
      choice("axes", tr("&Axes"), {"TCZYX", "TZCYX", "TZYXC", "CTZYX", "TCXYZ"}, qString(format.layout.axes));
  axes_->setToolTip(
      tr("The order in the file, slowest first. TZYXC has the channels of a pixel side by side."));
  return form;
}

Input RawDialog::input() const {
  const io::RawFormat format{
      {times_->value(), channels_->value(), slices_->value(), height_->value(), width_->value()},
      kSampleTypes.at(type_->currentIndex()),
      {offset_->value(), axes_->currentText().toStdString(),
       byte_order_->currentIndex() == 1 ? std::endian::big : std::endian::little}};
  return {{path_}, {.raw = format}};
}

void RawDialog::preview() {
  opener_.open(input());
}

void RawDialog::adopt(const std::shared_ptr<const io::Dataset>& dataset) {
  viewer_.setDataset(dataset);
  // A guess is not worth reading the whole file for.
  viewer_.cancelLoading();
  picture_->show();
  open_->setEnabled(true);
  const bool fits = dataset->warnings.empty();
  verdict_->setColour(fits ? theme::kDimText : theme::kWarning);
  verdict_->say(fits ? tr("%1. Slanting stripes would mean that the width is wrong, and noise the type or "
                          "the byte order.")
                           .arg(withTimesSigns(describe(viewer_.info())))
                     : qString(join(dataset->warnings, "\n")));
}

}  // namespace lamina::ui
