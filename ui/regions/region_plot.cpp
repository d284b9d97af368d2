#include "ui/regions/region_plot.h"

#include <QBoxLayout>
#include <cmath>

#include "core/text.h"
#include "ui/objects/plot_view.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {

RegionPlot::RegionPlot(Viewer& viewer, const RegionScene& scene, RegionMeter& meter, RegionTool& tool,
                       const RegionActions::Commands& commands)
    : viewer_(viewer),
      scene_(scene),
      meter_(meter),
      tool_(tool),
      table_(*new ObjectTable),
      kinds_{
          new Chip(tr("Profile"), tr("The values along a line, or the means of an area's columns (K)"), this),
          new Chip(tr("Z"), tr("The region in every slice (Shift+K)"), this),
          new Chip(tr("Time"), tr("The region at every time point (Shift+Y)"), this)},
      statistic_(new Picker("statistic", this)),
      caption_(new Label("caption", theme::kDimText)),
      plot_(new PlotView(table_)) {
  setObjectName("region-plot");
  setMinimumWidth(220);
  statistic_->setToolTip(tr("What to plot of the region"));
  statistic_->setAccessibleName(statistic_->toolTip());
  statistic_->setFocusPolicy(Qt::TabFocus);
  statistic_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  plot_->setToolTip({});
  plot_->setMinimumHeight(70);

  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(8, 4, 6, 4);
  heading->setSpacing(2);
  for (std::size_t i = 0; i < kinds_.size(); ++i) {
    kinds_[i]->setObjectName(std::array{"profile", "z", "time"}[i]);
    heading->addWidget(kinds_[i]);
    connect(kinds_[i], &Chip::clicked, this, [this, i] { meter_.setAlong(static_cast<regions::Along>(i)); });
  }
  heading->addSpacing(4);
  heading->addWidget(statistic_);
  heading->addSpacing(6);
  heading->addWidget(caption_, 1);
  heading->addWidget(flatButton(commands.copy_plot));
  heading->addWidget(flatButton(commands.export_plot));
  QToolButton* close =
      flatButton("close-regions", theme::Icon::Close, tr("Hide the statistics and the plot (T)"));
  heading->addSpacing(6);
  heading->addWidget(close);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(heading);
  column->addWidget(plot_, 1);
  // After the plot, which refers to it to the last.
  table_.setParent(this);

  connect(close, &QToolButton::clicked, commands.panel, &QAction::trigger);
  connect(&meter_, &RegionMeter::plotChanged, this, &RegionPlot::present);
  connect(&viewer_, &Viewer::changed, this, &RegionPlot::present);
  connect(statistic_, &QComboBox::activated, this, [this] {
    chosen_statistic_ = statistic_->value();
    present();
  });
  connect(&table_, &ObjectTable::selectionChanged, this, &RegionPlot::describePlot);
  connect(plot_, &PlotView::rowChosen, this, [this](std::uint32_t row) {
    if (isProfile()) return;
    const bool deep = meter_.along() == regions::Along::Z;
    viewer_.moveTo(deep ? Axis::Z : Axis::Time, std::llround(table_.value(deep ? "z" : "t", row)));
  });
  present();
}

void RegionPlot::chooseForeground() {
  chosen_statistic_ = regions::kForegroundColumn;
  present();
}

std::string RegionPlot::ordinate() const {
  if (isProfile()) return "value";
  // The values of the grey image stay on show until those of the objects have come.
  return table_.column(statistic_->value()) != nullptr ? statistic_->value() : "mean";
}

void RegionPlot::presentStatistics() {
  const std::string foreground(regions::kForegroundColumn);
  Picker::Entries entries;
  if (scene_.objects()) entries.append({tr("% foreground"), qString(foreground)});
  if (!scene_.objects() || scene_.objects() != scene_.measured()) {
    entries += {
        {tr("Mean"), "mean"}, {tr("Max"), "max"}, {tr("Min"), "min"}, {tr("Sum"), "sum"}, {tr("Std"), "std"}};
  }
  statistic_->present(entries, qString(chosen_statistic_));
  if (statistic_->currentIndex() < 0) statistic_->setCurrentIndex(0);
  meter_.setPlottingObjects(statistic_->value() == foreground);
}

QString RegionPlot::describeAllSlices() const {
  double foreground = 0;
  double pixels = 0;
  for (std::uint32_t row = 0; row < table_.table().rows(); ++row) {
    if (table_.value("pixels", row) == 0) continue;
    foreground += table_.value(regions::kForegroundColumn, row) * table_.value("pixels", row);
    pixels += table_.value("pixels", row);
  }
  return pixels > 0 ? tr("%1% in all slices").arg(qString(formatNumber(foreground / pixels, 4))) : QString();
}

void RegionPlot::present() {
  presentStatistics();
  for (std::size_t i = 0; i < kinds_.size(); ++i)
    kinds_[i]->setChecked(meter_.along() == static_cast<regions::Along>(i));
  kinds_[1]->setVisible(viewer_.info().shape.z > 1);
  kinds_[2]->setVisible(viewer_.info().shape.t > 1);
  statistic_->setVisible(meter_.along() != regions::Along::Profile);
  table_.setTable(meter_.plot().table);
  plot_->setColumns(meter_.plot().abscissa, ordinate());
  presentCurves();
  describePlot();
}

void RegionPlot::presentCurves() {
  const RegionMeter::Plot& plot = meter_.plot();
  const StackInfo& info = scene_.measured() ? scene_.measured()->info : viewer_.info();
  const bool by_channel = plot.curves.size() > 1 && plot.curves[0].c != plot.curves[1].c;
  Curves curves;
  for (const auto& [region, c, rows] : plot.curves) {
    Curves::Line& line = curves.lines.emplace_back(Curves::Line{rows, theme::kDimText});
    if (by_channel && c < info.shape.c) {
      line.colour = theme::colourOf(viewer_.view().shadingOf(info, c).colours[230]);
      line.name = qString(viewer_.view().styleOf(info, c).name);
    } else if (region < scene_.placed().size()) {
      line.colour = scene_.colourOf(region);
      line.name = qString(scene_.placed()[region].name);
    }
  }
  if (table_.table().rows() > 0 && !isProfile()) {
    const bool deep = plot.abscissa == "z" || plot.abscissa == "depth";
    const Index row = deep ? scene_.position().z : scene_.position().t;
    if (row < static_cast<Index>(plot.curves[0].rows)) curves.marker = table_.value(plot.abscissa, row);
  }
  curves.placeholder = !plot.failure.empty()        ? qString(plot.failure)
                       : scene_.selection().empty() ? tr("Select a region to plot it.")
                       : !scene_.measured()         ? tr("The step has no result to plot.")
                       : plot.current               ? tr("The region is outside the stack.")
                                                    : tr("Measuring…");
  plot_->setCurves(std::move(curves));
}

void RegionPlot::describePlot() {
  const RegionMeter::Plot& plot = meter_.plot();
  std::optional<regions::Point> mark;
  QString text;
  if (table_.table().rows() > 0) {
    const Table::Column* units = table_.column("unit");
    const std::string word = units != nullptr ? units->words.front() : plot.abscissa == "time_s" ? "s" : "";
    const std::optional<Unit> unit = parseUnit(word);
    const QString symbol = qString(unit              ? symbolOf(*unit)
                                   : word == "pixel" ? "px"
                                   : word == "point" ? ""
                                                     : std::string_view(word));
    const QString axis = word == "point"             ? tr("point")
                         : plot.abscissa == "time_s" ? tr("time")
                                                     : qString(plot.abscissa);
    text = symbol.isEmpty() ? tr("by %1").arg(axis) : tr("by %1 in %2").arg(axis, symbol);
    if (meter_.along() == regions::Along::Z && plot.curves.size() == 1 &&
        ordinate() == regions::kForegroundColumn)
      text = describeAllSlices();
    if (!table_.selection().empty()) {
      const std::uint32_t row = table_.selection().front();
      const QString at = qString(formatNumber(table_.value(plot.abscissa, row), 4));
      text = tr("%1 at %2")
                 .arg(qString(formatNumber(table_.value(ordinate(), row), 5)),
                      symbol.isEmpty() ? axis + " " + at : at + " " + symbol);
      if (isProfile() && !std::isnan(table_.value("y", row)))
        mark = {table_.value("y", row) + 0.5, table_.value("x", row) + 0.5};
    }
  }
  if (!plot.current && meter_.along() != regions::Along::Profile)
    text = plot.fraction == 0 || plot.fraction == 1
               ? tr("Measuring…")
               : tr("Measuring… %1%").arg(std::lround(100 * plot.fraction));
  caption_->setText(text);
  tool_.mark(mark);
}

}  // namespace lamina::ui
