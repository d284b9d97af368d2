#include "ui/dialogs/properties_dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/text.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// Slowest first, as OpenOptions has them.
constexpr std::array kPlaneOrders = {"TZC", "TCZ", "ZTC", "ZCT", "CTZ", "CZT"};
constexpr std::array kUnits = {Unit::Angstrom,   Unit::Nanometre, Unit::Micrometre, Unit::Millimetre,
                               Unit::Centimetre, Unit::Metre,     Unit::Inch};

QString describeOrder(std::string_view order) {
  const auto word = [](char axis) { return axis == 'C' ? "channel" : axis == 'Z' ? "slice" : "time"; };
  return QDialog::tr("By %1, then %2, then %3").arg(word(order[2]), word(order[1]), word(order[0]));
}

/// Channels that `axes` leave out come fastest.
int indexOfOrder(const std::string& axes) {
  QString letters;
  for (const QChar letter : qString(axes).toUpper() + "TZC") {
    if (QString("TZC").contains(letter) && !letters.contains(letter)) letters += letter;
  }
  return static_cast<int>(std::ranges::find(kPlaneOrders, letters.toStdString()) - kPlaneOrders.begin());
}

}  // namespace

PropertiesDialog::PropertiesDialog(StackInfo stack, Index series_count, io::OpenOptions options,
                                   const std::function<void(const io::OpenOptions&)>& apply, QWidget* window)
    : QDialog(window),
      stack_(std::move(stack)),
      options_(std::move(options)),
      refusal_(Label::paragraph("refusal", theme::kError, this)) {
  setObjectName("properties");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Axes and Voxel Size"));
  Label* note = Label::paragraph("note", theme::kDimText, this);
  note->say(tr("The file is not changed. What you save from it has these values."));
  Label* scope = Label::paragraph("scope", theme::kWarning, this);
  if (series_count > 1)
    scope->say(tr("What you change here holds for all %1 series of the file.").arg(series_count));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QPushButton* reset = buttons->addButton(tr("As in the &File"), QDialogButtonBox::ResetRole);
  reset->setEnabled(!options_.axes.empty() || options_.spacing || options_.interval_s);

  auto* column = new QVBoxLayout(this);
  column->setSpacing(8);
  column->addWidget(Label::heading(tr("Axes of the %1 planes").arg(stack_.shape.planes())));
  column->addLayout(makeAxes());
  column->addSpacing(8);
  column->addWidget(Label::heading(tr("Voxel size")));
  column->addLayout(makeVoxelSize());
  column->addSpacing(8);
  for (QWidget* widget : std::initializer_list<QWidget*>{note, scope, refusal_, buttons})
    column->addWidget(widget);
  column->setSizeConstraint(QLayout::SetFixedSize);

  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, this, [this, apply] {
    try {
      apply(chosenOptions());
      accept();
    } catch (const UsageError& error) {
      refusal_->say(error.what());
    }
  });
  connect(reset, &QPushButton::clicked, this, [this, apply] {
    io::OpenOptions plain = options_;
    plain.axes.clear();
    plain.spacing.reset();
    plain.interval_s.reset();
    apply(plain);
    accept();
  });
}

QLayout* PropertiesDialog::makeAxes() {
  auto* form = new QFormLayout;
  const auto add = [&](const QString& name, const QString& label, Index length) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(1, static_cast<int>(stack_.shape.planes()));
    box->setValue(static_cast<int>(length));
    form->addRow(label, box);
    return box;
  };
  channels_ = add("channels", tr("&Channels"), stack_.shape.c);
  slices_ = add("slices", tr("&Slices"), stack_.shape.z);
  times_ = add("times", tr("&Time points"), stack_.shape.t);
  order_ = new QComboBox;
  order_->setObjectName("order");
  order_->setToolTip(tr("What changes from one plane of the file to the next, and what changes more slowly"));
  for (const char* order : kPlaneOrders) order_->addItem(describeOrder(order));
  first_order_ = indexOfOrder(options_.axes);
  order_->setCurrentIndex(first_order_);
  form->addRow(tr("&Order"), order_);
  QToolButton* swap = textButton("swap", tr("Swap slices and time points"),
                                 tr("For a time series that opens as slices, or the reverse"));
  form->addRow(QString(), swap);
  const std::optional<double> interval_s = stack_.calibration.frame_interval_s;
  interval_ = new QLineEdit(interval_s ? qString(formatNumber(*interval_s, 9)) + " s" : QString());
  interval_->setObjectName("interval");
  interval_->setPlaceholderText(tr("Such as 2.5 s or 5 min"));
  form->addRow(tr("Frame &interval"), interval_);

  connect(swap, &QToolButton::clicked, this, [this] {
    const int slices = slices_->value();
    slices_->setValue(times_->value());
    times_->setValue(slices);
  });
  // The number of slices takes up what the other two leave.
  for (const QSpinBox* box : {channels_, times_}) {
    connect(box, &QSpinBox::textChanged, this, [this, box] {
      const Index others = Index{channels_->value()} * times_->value();
      if (box->hasFocus() && stack_.shape.planes() % others == 0)
        slices_->setValue(static_cast<int>(stack_.shape.planes() / others));
    });
  }
  return form;
}

QLayout* PropertiesDialog::makeVoxelSize() {
  auto* row = new QHBoxLayout;
  for (int axis = 2; axis >= 0; --axis) {
    const QString name = QString("zyx").at(axis);
    const std::optional<double> length = stack_.calibration.spacing[axis];
    lengths_[axis] = new QLineEdit(length ? qString(formatNumber(*length, 9)) : QString());
    lengths_[axis]->setObjectName(name);
    lengths_[axis]->setAccessibleName(tr("Voxel size along %1").arg(name));
    lengths_[axis]->setPlaceholderText(tr("unknown"));
    lengths_[axis]->setCursorPosition(0);
    lengths_[axis]->setFixedWidth(fontMetrics().horizontalAdvance('0') * 11);
    row->addWidget(new QLabel(name));
    row->addWidget(lengths_[axis]);
  }
  unit_ = new QComboBox;
  unit_->setObjectName("unit");
  for (const Unit unit : kUnits) unit_->addItem(qString(symbolOf(unit)));
  unit_->setCurrentText(qString(symbolOf(stack_.calibration.unit.value_or(Unit::Micrometre))));
  row->addWidget(unit_);
  return row;
}

io::OpenOptions PropertiesDialog::chosenOptions() const {
  io::OpenOptions options = options_;
  options.axes = chosenAxes();
  options.spacing = chosenSpacing();
  if (interval_->isModified()) {
    const std::string text = interval_->text().trimmed().replace(',', '.').toStdString();
    options.interval_s = text.empty() ? std::nullopt : std::optional(io::parseInterval(text));
  }
  return options;
}

std::string PropertiesDialog::chosenAxes() const {
  const Shape& had = stack_.shape;
  const Shape shape{times_->value(), channels_->value(), slices_->value(), had.y, had.x};
  if (shape == had && order_->currentIndex() == first_order_) return options_.axes;
  if (had.planes() % (shape.c * shape.z) != 0 || had.planes() / (shape.c * shape.z) != shape.t) {
    throw UsageError(concat("Channels × slices × time points must come to ", had.planes(), "."));
  }
  const std::string_view order = kPlaneOrders.at(order_->currentIndex());
  // Channels that are not named stay as the file has them, wherever they are stored.
  const bool names_channels =
      shape.c != had.c || order.back() != 'C' || qString(options_.axes).contains('C', Qt::CaseInsensitive);
  std::string axes;
  for (const char axis : order) {
    if (axis != 'C' || names_channels)
      axes += concat(axis, axis == 'T' ? shape.t : axis == 'Z' ? shape.z : shape.c);
  }
  return axes;
}

std::optional<Size> PropertiesDialog::chosenSpacing() const {
  Size size{.unit = kUnits.at(unit_->currentIndex())};
  bool changed = size.unit != stack_.calibration.unit.value_or(Unit::Micrometre);
  for (int axis = 0; axis < 3; ++axis) changed = changed || lengths_[axis]->isModified();
  if (!changed) return options_.spacing;

  for (int axis = 0; axis < 3; ++axis) {
    const QString text = lengths_[axis]->text().trimmed().replace(',', '.');
    if (axis == 0 && text.isEmpty()) continue;
    size.lengths[axis] = parseNumber(text.toStdString()).value_or(0);
    if (size.lengths[axis] <= 0)
      throw UsageError(concat("The voxel size along ", "zyx"[axis], " must be a number above 0."));
  }
  return size;
}

}  // namespace lamina::ui
