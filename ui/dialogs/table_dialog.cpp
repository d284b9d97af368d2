#include "ui/dialogs/table_dialog.h"

#include <QAbstractTableModel>
#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QDir>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPushButton>
#include <QTableView>
#include <cmath>

#include "core/text.h"
#include "pipeline/table_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

class TableModel : public QAbstractTableModel {
 public:
  TableModel(std::shared_ptr<const Table> table, QObject* parent)
      : QAbstractTableModel(parent), table_(std::move(table)) {}

  int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(table_->rows()); }
  int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(table_->columns.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const double value = table_->columns[index.column()].values[index.row()];
    if (role == Qt::TextAlignmentRole) return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    if (role == Qt::ToolTipRole) return qString(formatNumber(value));
    if (role == Qt::DisplayRole) return qString(formatNumber(value, value == std::round(value) ? 15 : 6));
    return {};
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal) return {};
    if (role == Qt::TextAlignmentRole) return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    return role == Qt::DisplayRole ? qString(table_->columns[section].name) : QVariant();
  }

 private:
  std::shared_ptr<const Table> table_;
};

QTableView* viewOf(const std::shared_ptr<const Table>& table) {
  auto* view = new QTableView;
  view->setModel(new TableModel(table, view));
  view->setFrameShape(QFrame::NoFrame);
  view->setShowGrid(false);
  view->setAlternatingRowColors(true);
  view->setSelectionBehavior(QAbstractItemView::SelectRows);
  view->verticalHeader()->hide();
  view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + 8);
  view->horizontalHeader()->setHighlightSections(false);
  view->horizontalHeader()->setMinimumSectionSize(view->fontMetrics().horizontalAdvance('0') * 12);
  view->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  return view;
}

}  // namespace

TableDialog::TableDialog(const std::shared_ptr<const Table>& table, const QString& origin,
                         const QString& file_name, QWidget* window)
    : QDialog(window) {
  setObjectName("table");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Table"));
  Label* outcome = Label::paragraph("outcome", theme::kDimText, this);
  outcome->say(table->rows() == 1 ? tr("1 row") : tr("%1 rows").arg(table->rows()));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  const QPushButton* copy = buttons->addButton(tr("&Copy"), QDialogButtonBox::ActionRole);
  QPushButton* save = buttons->addButton(tr("&Save as CSV…"), QDialogButtonBox::ActionRole);
  save->setObjectName("save");

  auto* column = new QVBoxLayout(this);
  column->addWidget(Label::heading(origin));
  column->addWidget(viewOf(table), 1);
  column->addWidget(outcome);
  column->addWidget(buttons);
  resize(620, 440);

  const auto tell = [outcome](const QString& text, const QColor& colour = theme::kDimText) {
    outcome->setColour(colour);
    outcome->say(text);
  };
  const auto save_as = [this, table, tell](const std::filesystem::path& path) {
    saving_.start([table, tell, path](const Job& /*job*/) -> Errand::Finish {
      saveTable(*table, path, true);
      return [tell, path] { tell(tr("Saved %1").arg(textOfPath(path))); };
    });
  };
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&saving_, &Errand::failed, this, [tell](const QString& reason) { tell(reason, theme::kError); });
  connect(copy, &QPushButton::clicked, this, [table, tell] {
    // A spreadsheet splits what is pasted at tabs.
    QGuiApplication::clipboard()->setText(qString(tableToCsv(*table)).replace(',', '\t'));
    tell(tr("Copied the table"));
  });
  connect(save, &QPushButton::clicked, this, [this, file_name, save_as] {
    askForNewFile(this, {tr("Save Table"), QDir(recentFolder()).filePath(file_name), tr("Tables (*.csv)")},
                  save_as);
  });
}

}  // namespace lamina::ui
