#include "ui/objects/table_panel.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QSplitter>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ui/advice.h"
#include "ui/forms/argument_rules.h"
#include "ui/objects/plot_panel.h"
#include "ui/objects/row_list.h"
#include "ui/recipe/step_text.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

QToolButton* actionButton(const QString& name, QAction* action) {
  QToolButton* button = flatButton(action);
  button->setObjectName(name);
  return button;
}

/// With a shorter caption than the action has in the menu.
QToolButton* captionedButton(const QString& name, QAction* action, theme::Icon icon, const QString& caption) {
  QToolButton* button = flatButton(name, icon, action->toolTip());
  addCaption(*button, caption);
  button->setMinimumHeight(26);
  button->setEnabled(action->isEnabled());
  QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  QObject::connect(button, &QToolButton::clicked, action, &QAction::trigger);
  return button;
}

}  // namespace

TablePanel::TablePanel(const RecipeDocument& document, TableLink& link, ObjectActions& actions)
    : document_(document),
      link_(link),
      table_(link.table()),
      actions_(actions),
      title_(Label::heading({})),
      filter_(new QLineEdit),
      refusal_(Label::paragraph("refusal", theme::kError, this)),
      list_(new RowList(table_)),
      tally_(new Label("tally", theme::kDimText)),
      plot_panel_(new PlotPanel(table_)),
      splitter_(new QSplitter(Qt::Vertical)) {
  setObjectName("table");
  setMinimumWidth(280);
  refusal_->setContentsMargins(12, 0, 12, 6);
  auto* upper = new QWidget;
  auto* rows = new QVBoxLayout(upper);
  rows->setContentsMargins({});
  rows->setSpacing(0);
  rows->addLayout(makeHeading());
  rows->addLayout(makeFilterRow());
  rows->addWidget(refusal_);
  rows->addWidget(list_, 1);
  rows->addLayout(makeSelectionRow());
  splitter_->setHandleWidth(1);
  splitter_->addWidget(upper);
  splitter_->addWidget(plot_panel_);
  splitter_->setChildrenCollapsible(false);
  splitter_->setSizes({6000, 4000});

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(splitter_);

  actions_.takeKeysIn(*list_);
  actions_.takeKeysIn(plot_panel_->plot());
  connect(list_, &RowList::rowChosen, &link_, &TableLink::goTo);
  connect(list_, &RowList::menuRequested, this, &TablePanel::showMenu);
  connect(&link_, &TableLink::picked, list_, &RowList::reveal);
  connect(&plot_panel_->plot(), &PlotView::rowChosen, this, [this](std::uint32_t row) {
    list_->reveal(row);
    link_.goTo(row);
  });
  connect(&link_, &TableLink::measuringBegan, this, [this] { setWanted(true); });
  connect(&link_, &TableLink::changed, this, &TablePanel::refresh);
  connect(&table_, &ObjectTable::rowsChanged, this, &TablePanel::presentRows);
  connect(&table_, &ObjectTable::reordered, this, &TablePanel::presentRows);
  connect(&table_, &ObjectTable::selectionChanged, this, &TablePanel::refresh);
  hide();
}

QLayout* TablePanel::makeHeading() {
  plot_button_ = flatButton("show-plot", theme::Icon::Plot, tr("Show or hide the plot"));
  plot_button_->setCheckable(true);
  plot_button_->setChecked(true);
  QToolButton* close =
      flatButton("close-table", theme::Icon::Close, tr("Hide the table. Ctrl+T brings it back."));
  connect(plot_button_, &QToolButton::toggled, this, &TablePanel::placePlot);
  connect(close, &QToolButton::clicked, this, [this] { setWanted(false); });

  auto* row = new QHBoxLayout;
  row->setContentsMargins(12, 5, 8, 5);
  row->setSpacing(2);
  row->addWidget(title_, 1);
  row->addWidget(actionButton("copy", actions_.copyAction()));
  row->addWidget(actionButton("export", actions_.exportAction()));
  row->addWidget(plot_button_);
  row->addWidget(close);
  return row;
}

QLayout* TablePanel::makeFilterRow() {
  filter_->setObjectName("filter");
  filter_->setAccessibleName(tr("Filter"));
  filter_->setToolTip(
      tr("Conditions on any columns, with commas between them.\n"
         "Or right-click a cell, or drag over the plot."));
  filter_->setTextMargins(0, 2, 0, 2);
  filter_->addAction(theme::icon(theme::Icon::Filter), QLineEdit::LeadingPosition);
  QAction* clear = filter_->addAction(theme::icon(theme::Icon::Close), QLineEdit::TrailingPosition);
  clear->setVisible(false);
  connect(clear, &QAction::triggered, filter_, &QLineEdit::clear);
  connect(filter_, &QLineEdit::textChanged, this, [this, clear](const QString& text) {
    clear->setVisible(!text.isEmpty());
    takeFilter(false);
  });
  connect(filter_, &QLineEdit::editingFinished, this, [this] { takeFilter(true); });

  auto* row = new QHBoxLayout;
  row->setContentsMargins(12, 0, 8, 8);
  row->setSpacing(4);
  row->addWidget(filter_, 1);
  object_buttons_ << captionedButton("filter-step", actions_.filterAction(), theme::Icon::Plus, tr("Step"));
  row->addWidget(object_buttons_.back());
  return row;
}

QLayout* TablePanel::makeSelectionRow() {
  tally_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  tally_->setMinimumHeight(26);
  auto* row = new QHBoxLayout;
  row->setContentsMargins(12, 2, 8, 4);
  row->setSpacing(2);
  row->addWidget(tally_, 1);
  for (QToolButton* button :
       {captionedButton("merge", actions_.mergeAction(), theme::Icon::Merge, tr("Merge")),
        captionedButton("delete", actions_.deleteAction(), theme::Icon::Bin, tr("Delete"))}) {
    row->addWidget(button);
    object_buttons_ << button;
  }
  return row;
}

void TablePanel::resizeEvent(QResizeEvent* /*event*/) {
  placePlot();
}

// Below the rows if it fits there, or else beside them.
void TablePanel::placePlot() {
  const bool fits_below = height() >= 420;
  const bool fits = fits_below || width() >= 460;
  if (const Qt::Orientation way = fits_below ? Qt::Vertical : Qt::Horizontal;
      splitter_->orientation() != way) {
    splitter_->setOrientation(way);
    splitter_->setSizes({fits_below ? 6000 : 5500, fits_below ? 4000 : 4500});
  }
  plot_button_->setVisible(fits);
  plot_panel_->setVisible(fits && plot_button_->isChecked());
}

void TablePanel::setWanted(bool wanted) {
  wanted_ = wanted;
  refresh();
}

void TablePanel::takeFilter(bool finished) {
  try {
    const QString text = filter_->text().replace("≥", ">=").replace("≤", "<=");
    typed_ = parseConditions(text.toStdString());
    table_.setFilter(typed_);
    refusal_->say({});
  } catch (const UsageError& error) {
    typed_ = table_.filter();
    refusal_->say(finished ? error.what() : "");
  }
}

void TablePanel::showMenu(const QPoint& position, const std::string& column, double value) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  if (std::isfinite(value)) {
    for (const Condition::Comparison side : {Condition::Comparison::AtLeast, Condition::Comparison::AtMost}) {
      const QString text = tr("Keep %1 %2 %3")
                               .arg(qString(column), side == Condition::Comparison::AtLeast ? "≥" : "≤",
                                    qString(formatNumber(value, 6)));
      menu->addAction(text, this, [this, kept = Condition{column, side, value}] {
        if (table_.column(kept.column) != nullptr) table_.narrowFilter({kept});
      });
    }
    menu->addSeparator();
  }
  menu->addAction(actions_.copyAction());
  if (table_.hasObjects()) menu->addActions({actions_.mergeAction(), actions_.deleteAction()});
  menu->popup(position);
}

void TablePanel::presentRows() {
  const std::vector<ColumnFace> faces = facesOf(table_.table(), link_.measured());
  list_->present(faces);
  plot_panel_->present(faces);
  if (typed_ != table_.filter())
    filter_->setText(qString(formatConditions(table_.filter())).replace(",", ", "));
  filter_->setPlaceholderText(table_.hasObjects()  ? tr("Filter, such as volume > 50")
                              : table_.hasPlaces() ? tr("Filter, such as strength > 100")
                                                   : tr("Filter"));
  refresh();
}

void TablePanel::refresh() {
  const std::optional<int> step = link_.step();
  setVisible(wanted_ && step);
  if (!step) return;
  title_->setText(qString(operationOf(document_.step(*step)).title));

  const bool known = !table_.table().columns.empty();
  const std::size_t all = table_.table().rows();
  const char* noun = table_.hasObjects() ? "object" : table_.hasPlaces() ? "spot" : "row";
  std::string tally = known ? describeCount(all, noun) : "";
  if (known && !table_.filter().empty())
    tally = concat(describeCount(table_.rows().size(), ""), " of ", tally);
  if (!table_.selection().empty())
    tally += concat(" · ", describeCount(table_.selection().size(), ""), " selected");
  tally_->setText(qString(tally));
  if (known) {
    for (QToolButton* button : object_buttons_) button->setVisible(table_.hasObjects());
  }

  const StepStatus& status = document_.status().steps.at(*step);
  list_->setPlaceholder(!status.failure.empty() ? inWindowWords(qString(status.failure))
                        : !known && status.result && !status.counts
                            ? tr("The step leaves out the selected channel.")
                        : !known   ? tr("Measuring…")
                        : all == 0 ? tr("Nothing was found in this volume.")
                                   : tr("No row passes the filter."));
  const QColor ink = link_.isCurrent() ? theme::kText : theme::kDimText;
  if (QPalette colours = list_->palette(); colours.color(QPalette::Text) != ink) {
    colours.setColor(QPalette::Text, ink);
    list_->setPalette(colours);
  }
}

}  // namespace lamina::ui
