#include "ui/batch/batch_list.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "io/utf8_path.h"
#include "ui/batch/batch_choices.h"
#include "ui/text.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

enum BatchColumn : std::uint8_t { kFileColumn, kStatusColumn, kOutcomeColumn };
enum BatchRole : std::uint16_t { kDetailsRole = Qt::UserRole, kStackRole, kStateRole, kWorkingRole };

/// Gives the rows room, and their colours in whichever look is on.
class BatchRowDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    return QStyledItemDelegate::sizeHint(option, index) + QSize(16, 8);
  }

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->state &= ~QStyle::State_HasFocus;
    if (index.column() == kFileColumn) option->textElideMode = Qt::ElideMiddle;
    if (const QVariant colour = index.data(Qt::ForegroundRole); colour.isValid())
      option->palette.setColor(QPalette::Text, theme::inCurrentLook(colour.value<QBrush>().color()));
  }
};

void setStatus(QTreeWidgetItem& row, const QString& status, const QColor& colour, const QString& outcome) {
  row.setText(kStatusColumn, status);
  row.setForeground(kStatusColumn, colour);
  // A selected row loses its colours.
  row.setIcon(kStatusColumn, colour == theme::kError ? theme::icon(theme::Icon::Failure) : QIcon());
  row.setText(kOutcomeColumn, outcome);
  row.setToolTip(kOutcomeColumn, plainTip(outcome));
  row.setForeground(kOutcomeColumn, theme::kDimText);
}

QString describeRows(const batch::Record& record) {
  const bool one = record.rows == 1;
  if (std::ranges::count(record.columns, "label") > 0)
    return one ? QObject::tr("1 object") : QObject::tr("%L1 objects").arg(record.rows);
  return one ? QObject::tr("1 row") : QObject::tr("%L1 rows").arg(record.rows);
}

/// Without the path that it begins with, since the row has the name.
QString shortMessage(const std::string& message, const batch::Item& item) {
  for (const std::string& name : {io::toUtf8(item.input), item.name}) {
    if (!message.starts_with(name + ": ")) continue;
    const QString rest = inDialogWords(message.substr(name.size() + 2));
    return rest.startsWith("is ") ? rest.mid(3, 1).toUpper() + rest.mid(4)
                                  : rest.left(1).toUpper() + rest.mid(1);
  }
  return inDialogWords(message);
}

}  // namespace

BatchList::BatchList() {
  setObjectName("items");
  setAccessibleName(tr("Files of the batch"));
  setHeaderLabels({tr("File"), tr("Status"), tr("Result")});
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAlternatingRowColors(true);
  setFrameShape(QFrame::NoFrame);
  setItemDelegate(new BatchRowDelegate(this));
  header()->setSectionsMovable(false);
  setColumnWidth(kFileColumn, 40 * fontMetrics().averageCharWidth());
  setColumnWidth(kStatusColumn, 18 * fontMetrics().averageCharWidth());
}

void BatchList::present(const batch::Batch& batch, const batch::Report& report) {
  batch_ = batch;
  clear();
  for (std::size_t place = 0; place < batch.items.size(); ++place) {
    const batch::Item& item = batch.items[place];
    auto* row = new QTreeWidgetItem(this, {qString(item.title())});
    row->setToolTip(kFileColumn,
                    plainTip((textOfPath(item.input) + '\n' + qString(item.series_name)).trimmed() + '\n' +
                             tr("A double click opens it, or its result once it is done.")));
    showStanding(place, report.standings[place], false);
  }
  for (const auto& [name, reason] : batch.skipped) {
    auto* row = new QTreeWidgetItem(this, {qString(name)});
    row->setForeground(kFileColumn, theme::kDimText);
    setStatus(*row, tr("Left out"), theme::kDimText,
              qString(reason.substr(0, 1)).toUpper() + qString(reason.substr(1)));
  }
}

void BatchList::showStanding(std::size_t place, const batch::Standing& standing, bool is_fresh) {
  QTreeWidgetItem& row = *topLevelItem(static_cast<int>(place));
  const batch::Item& item = batch_.items[place];
  const batch::Record& record = standing.record;
  const QString output = qString(batch_.outputOf(item));
  QStringList outcome = {output};
  QStringList details;
  QString stack = textOfPath(item.input);
  if (standing.state == batch::State::Failed) {
    setStatus(row, item.failure.empty() ? tr("Failed") : tr("Unreadable"), theme::kError,
              shortMessage(record.failure, item));
    details << row.text(kOutcomeColumn);
  } else if (standing.state == batch::State::Pending) {
    if (standing.reason != "new") outcome << qString(standing.reason);
    outcome.removeAll(QString());
    setStatus(row, standing.reason == "new" ? tr("To do") : tr("To redo"), theme::kText, outcome.join(", "));
  } else {
    if (!record.columns.empty()) outcome << describeRows(record);
    const bool warns = !record.input_warning.empty();
    if (!record.warnings.empty())
      outcome << (warns ? shortMessage(record.input_warning, item) : tr("with a note"));
    outcome.removeAll(QString());
    setStatus(row, is_fresh ? tr("Done") : tr("Up to date"), warns ? theme::kWarning : theme::kGood,
              outcome.join(", "));
    if (!output.isEmpty()) stack = textOfPath(batch_.settings.folder / pathOfText(output));
  }
  for (const std::string& warning : record.warnings) details << shortMessage(warning, item);
  row.setData(0, kDetailsRole,
              details.isEmpty() ? QString() : row.text(kFileColumn) + ": " + details.join(' '));
  row.setData(0, kStackRole, stack);
  row.setData(0, kStateRole, static_cast<int>(standing.state));
  row.setData(0, kWorkingRole, false);
}

void BatchList::showWorking(std::size_t place) {
  QTreeWidgetItem* row = topLevelItem(static_cast<int>(place));
  setStatus(*row, tr("Working…"), theme::kAccentText, qString(batch_.outputOf(batch_.items[place])));
  row->setData(0, kWorkingRole, true);
  if (selectedItems().isEmpty() && !underMouse()) scrollToItem(row);
}

void BatchList::showFinished(std::size_t place, const batch::Record& record) {
  showStanding(place, {record.failure.empty() ? batch::State::Done : batch::State::Failed, "", record}, true);
}

void BatchList::showStopped() {
  for (std::size_t place = 0; place < batch_.items.size(); ++place) {
    if (topLevelItem(static_cast<int>(place))->data(0, kWorkingRole).toBool())
      showStanding(place, {batch::State::Pending, "new"}, false);
  }
}

void BatchList::selectFirstFailure() {
  for (int row = 0; row < topLevelItemCount(); ++row) {
    if (topLevelItem(row)->data(0, kStateRole) == static_cast<int>(batch::State::Failed))
      return setCurrentItem(topLevelItem(row));
  }
}

QString BatchList::detailsOfSelected() const {
  return selectedItems().isEmpty() ? QString() : selectedItems().front()->data(0, kDetailsRole).toString();
}

QString BatchList::stackOfSelected() const {
  return selectedItems().isEmpty() ? QString() : selectedItems().front()->data(0, kStackRole).toString();
}

void BatchList::paintEvent(QPaintEvent* event) {
  QTreeWidget::paintEvent(event);
  if (topLevelItemCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(theme::kFaintText);
  painter.drawText(viewport()->rect(), Qt::AlignCenter,
                   tr("The files will be listed here before anything is done."));
}

}  // namespace lamina::ui
