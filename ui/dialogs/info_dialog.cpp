#include "ui/dialogs/info_dialog.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

#include "core/text.h"
#include "ui/dialogs/screen_fit.h"
#include "ui/text.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// Those with no value are not known.
std::vector<std::pair<QString, std::string>> factsOf(const io::Dataset& dataset, Index series) {
  const StackInfo& info = dataset.series.at(series).source->info();
  std::vector<std::string> channels;
  for (const Channel& channel : info.channels) {
    if (!channel.name.empty()) channels.push_back(channel.name);
  }
  const std::optional<double> interval = info.calibration.frame_interval_s;
  const Index count = std::ssize(dataset.series);
  return {
      {QDialog::tr("Format"), dataset.format},
      {QDialog::tr("Series"),
       count > 1 ? concat(series + 1, " of ", count, "  ", dataset.series[series].name) : ""},
      {QDialog::tr("Size"), concat(describe(info.shape), " (", formatBytes(info.bytes()), ")")},
      {QDialog::tr("Type"), concat(nameOf(info.type), ", ", nameOf(info.kind))},
      {QDialog::tr("Rescale"),
       info.rescale ? concat("stored value x ", info.rescale->slope, " + ", info.rescale->intercept) : ""},
      {QDialog::tr("Voxel size"), describeVoxel(info.calibration)},
      {QDialog::tr("Frame interval"), interval ? concat(formatNumber(*interval, 6), " s") : ""},
      {QDialog::tr("Channels"), join(channels, ", ")},
  };
}

QString longTextOf(const io::Dataset& dataset) {
  std::vector<std::string> parts = dataset.warnings;
  if (!dataset.recipe.empty()) parts.push_back("Made with this recipe:\n" + dataset.recipe);
  if (!dataset.metadata.empty()) parts.push_back(dataset.metadata);
  // XML often comes as one line of megabytes, which can neither be read nor be laid out in good time.
  return qString(join(parts, "\n\n")).replace("><", ">\n<");
}

/// Goes round from the end to the start.
void findNext(QPlainTextEdit& text, const QString& wanted) {
  if (text.find(wanted)) return;
  text.moveCursor(QTextCursor::Start);
  text.find(wanted);
}

}  // namespace

InfoDialog::InfoDialog(const io::Dataset& dataset, Index series, QWidget* window) : QDialog(window) {
  setObjectName("info");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Info"));
  auto* facts = new QFormLayout;
  facts->setHorizontalSpacing(18);
  for (const auto& [name, value] : factsOf(dataset, series)) {
    if (value.empty()) continue;
    auto* key = new Label("key", theme::kDimText);
    auto* label = new Label(name);
    key->setText(name);
    label->setText(withTimesSigns(value));
    facts->addRow(key, label);
  }

  auto* text = new QPlainTextEdit(longTextOf(dataset));
  text->setReadOnly(true);
  text->setFrameShape(QFrame::NoFrame);
  text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  text->setPlaceholderText(tr("The file says no more about itself."));
  auto* search = new QLineEdit;
  search->setObjectName("search");
  search->setPlaceholderText(tr("Search. Enter finds the next."));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
  auto* bottom = new QHBoxLayout;
  bottom->addWidget(search, 1);
  bottom->addWidget(buttons);

  auto* column = new QVBoxLayout(this);
  column->setSpacing(10);
  column->addWidget(Label::heading(qString(dataset.name)));
  column->addLayout(facts);
  column->addWidget(text, 1);
  column->addLayout(bottom);
  resizeWithinScreen(*this, {680, 560});
  search->setFocus();

  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(search, &QLineEdit::returnPressed, this, [text, search] { findNext(*text, search->text()); });
  connect(search, &QLineEdit::textChanged, this, [text](const QString& wanted) {
    text->moveCursor(QTextCursor::Start);
    text->find(wanted);
  });
}

}  // namespace lamina::ui
