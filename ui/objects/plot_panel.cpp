#include "ui/objects/plot_panel.h"

#include <QBoxLayout>
#include <QPainter>

#include "core/text.h"
#include "figure/look/colour_maps.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// The colours of a measurement, between the values at their ends.
class ColourLegend : public QWidget {
 public:
  explicit ColourLegend(const ObjectTable& table) : table_(table) {}

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    if (table_.colourColumn().empty() || table_.rows().empty()) return;
    QPainter painter(this);
    const auto text_of = [](double value) {
      return qString(std::abs(value) < 100 ? formatNumber(value, 3) : formatNumber(std::round(value), 6));
    };
    const QString low = text_of(table_.colourRange().low);
    const QString high = text_of(table_.colourRange().high);
    painter.setPen(theme::kDimText);
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignVCenter, low);
    painter.drawText(rect(), Qt::AlignRight | Qt::AlignVCenter, high);
    const QRectF bar(QPointF(fontMetrics().horizontalAdvance(low) + 6, height() / 2.0 - 4),
                     QPointF(width() - fontMetrics().horizontalAdvance(high) - 6, height() / 2.0 + 4));
    QLinearGradient colours(bar.topLeft(), bar.topRight());
    for (int entry = 0; entry < 256; entry += 15)
      colours.setColorAt(entry / 255.0, theme::colourOf(measurementColours()[entry]));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours);
    if (bar.width() > 0) painter.drawRoundedRect(bar, 3, 3);
  }

 private:
  const ObjectTable& table_;
};

Picker* columnPicker(const QString& name, const QString& tip, QWidget* parent) {
  auto* picker = new Picker(name, parent);
  picker->setToolTip(tip);
  picker->setAccessibleName(tip);
  picker->setFocusPolicy(Qt::TabFocus);
  picker->setMaxVisibleItems(24);
  return picker;
}

Label* dimWords(const QString& text) {
  auto* label = new Label({}, theme::kDimText);
  label->setText(text);
  return label;
}

}  // namespace

PlotPanel::PlotPanel(ObjectTable& table, QWidget* parent)
    : QWidget(parent),
      table_(table),
      plot_(new PlotView(table)),
      x_(columnPicker("plot-x", tr("The column along the plot"), this)),
      y_(columnPicker("plot-y", tr("A count for a histogram, or a second column for a scatter plot"), this)),
      keep_range_(flatButton("keep-range", theme::Icon::Filter,
                             tr("Filter the table by the range that was dragged"))),
      colour_row_(new QWidget),
      colour_(columnPicker("colour-by", tr("Colour the objects by a measurement"), this)),
      legend_(new ColourLegend(table)) {
  auto* axes = new QHBoxLayout;
  axes->setContentsMargins(12, 6, 8, 6);
  axes->setSpacing(6);
  axes->addWidget(y_, 1);
  axes->addWidget(dimWords(tr("by")));
  axes->addWidget(x_, 1);
  axes->addWidget(keep_range_);
  auto* colours = new QHBoxLayout(colour_row_);
  colours->setContentsMargins(12, 6, 12, 6);
  colours->addWidget(dimWords(tr("Colour")));
  colours->addWidget(colour_, 1);
  colours->addWidget(legend_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(axes);
  column->addWidget(plot_, 1);
  column->addWidget(colour_row_);

  keep_range_->setEnabled(false);
  for (Picker* picker : {x_, y_}) {
    connect(picker, &QComboBox::activated, this, [this] {
      plot_->setColumns(x_->value(), y_->value());
      refreshRangeButton();
    });
  }
  connect(colour_, &QComboBox::activated, this, [this] { table_.colourBy(colour_->value()); });
  connect(keep_range_, &QToolButton::clicked, this, [this] {
    const std::vector<Condition> range = plot_->draggedRange();
    table_.select({});
    table_.narrowFilter(range);
  });
  connect(&table_, &ObjectTable::selectionChanged, this, &PlotPanel::refreshRangeButton);
  connect(&table_, &ObjectTable::coloursChanged, legend_, qOverload<>(&QWidget::update));
}

void PlotPanel::present(const std::vector<ColumnFace>& faces) {
  legend_->update();
  refreshRangeButton();
  // While there is no table, the choices wait for the next.
  if (faces.empty()) return;
  Picker::Entries entries;
  for (const ColumnFace& face : faces) {
    const Table::Column& column = table_.table().columns[face.index];
    const QString name = qString(column.name);
    if (column.words.empty())
      entries.emplace_back(face.note.isEmpty() ? name : name + " (" + face.note + ")", name);
  }
  if (entries.isEmpty()) return;
  QString x = qString(x_->value());
  QString y = qString(y_->value());
  if (table_.column(x_->value()) == nullptr || (table_.column(y_->value()) == nullptr && !y.isEmpty())) {
    // Objects begin with a histogram of their first measurement, and a series with its last over its first.
    x = entries.value(table_.hasPlaces() ? 1 : 0).second;
    y = table_.hasPlaces() ? QString() : entries.back().second;
  }
  x_->present(entries, x);
  y_->present(Picker::Entries{{tr("Count"), {}}} + entries, y);
  colour_->present(Picker::Entries{{table_.hasObjects() ? tr("By label") : tr("Plain"), {}}} + entries,
                   qString(table_.colourColumn()));
  colour_row_->setVisible(table_.hasPlaces());
  plot_->setColumns(x_->value(), y_->value());
}

void PlotPanel::refreshRangeButton() {
  keep_range_->setEnabled(!plot_->draggedRange().empty());
}

}  // namespace lamina::ui
