#include "ui/panels/display_panel.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QSlider>
#include <QToolButton>
#include <cmath>

#include "core/text.h"
#include "figure/look/colour_maps.h"
#include "ui/panels/channel_list.h"
#include "ui/panels/colour_picker.h"
#include "ui/panels/histogram_view.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/viewer.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// The gamma slider is logarithmic, from 1/4 to 4.
constexpr int kTicksPerDoubling = 25;

/// With enough digits to tell the limits apart.
QString textOfLimit(double value, const Interval& range) {
  const double resolution = (range.high / 2 - range.low / 2) / 500;
  const double digits = value == std::round(value) ? 10 : std::ceil(std::log10(std::abs(value) / resolution));
  return qString(formatNumber(value, static_cast<int>(std::clamp(digits, 4.0, 17.0))));
}

}  // namespace

DisplayPanel::DisplayPanel(Viewer& viewer)
    : viewer_(viewer),
      composite_(new QCheckBox(tr("Composite"))),
      side_by_side_(new QCheckBox(tr("Side by side"))),
      controls_(new QWidget),
      histogram_(new HistogramView) {
  auto* body = new QWidget;
  composite_->setObjectName("composite");
  composite_->setToolTip(tr("Blend the channels into one colour picture (Shift+Z)"));
  composite_->setFocusPolicy(Qt::TabFocus);
  side_by_side_->setObjectName("side-by-side");
  side_by_side_->setToolTip(tr("Give each channel a panel of its own, beside their blend"));
  side_by_side_->setFocusPolicy(Qt::TabFocus);
  auto* top = new QHBoxLayout;
  top->addWidget(Label::heading(tr("Display")), 1);
  top->addWidget(composite_);
  top->addWidget(side_by_side_);
  top->addWidget(foldButton("fold-display", body));

  auto* controls = new QVBoxLayout(controls_);
  controls->setContentsMargins({});
  controls->setSpacing(6);
  controls->addWidget(histogram_);
  controls->addLayout(makeLimitsRow());
  controls->addLayout(makeColoursRow());
  controls->addWidget(failure_);

  auto* parts = new QVBoxLayout(body);
  parts->setContentsMargins(0, 0, 0, 6);
  parts->addWidget(new ChannelList(viewer_, *colours_));
  parts->addWidget(controls_);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(12, 6, 12, 6);
  column->addLayout(top);
  column->addWidget(body);

  connect(composite_, &QCheckBox::clicked, this,
          [this](bool on) { viewer_.editView([on](ViewState& view) { view.composite = on; }); });
  connect(side_by_side_, &QCheckBox::clicked, this,
          [this](bool on) { viewer_.editView([on](ViewState& view) { view.setApart(on); }); });
  connect(histogram_, &HistogramView::limitsDragged, this, &DisplayPanel::setLimits);
  connect(&viewer_, &Viewer::changed, this, &DisplayPanel::refresh);
  refresh();
}

QLayout* DisplayPanel::makeLimitsRow() {
  low_ = makeLimitField("low-limit", tr("The value that gets the first colour"), &Interval::low);
  high_ = makeLimitField("high-limit", tr("The value that gets the last colour"), &Interval::high);
  high_->setAlignment(Qt::AlignRight);
  automatic_ = textButton("auto-contrast", tr("Auto"),
                          tr("Fit the limits to all but the outermost 0.1% of the values (Shift+C)"));
  automatic_->setCheckable(true);
  full_ = textButton("full-range", tr("Full"), tr("Set the limits to the least and the greatest value"));
  connect(automatic_, &QToolButton::clicked, this, [this](bool on) {
    on ? viewer_.fitLimitsAutomatically()
       : setLimits(viewer_.view().limitsOf(viewer_.shadedInfo(), channel()).range);
  });
  connect(full_, &QToolButton::clicked, this, [this] {
    if (const preview::Slice* slice = viewer_.activeSlice()) setLimits(fullRange(*slice->tally.histogram));
  });

  auto* row = new QHBoxLayout;
  row->addWidget(low_, 1);
  row->addWidget(automatic_);
  row->addWidget(full_);
  row->addWidget(high_, 1);
  return row;
}

QLineEdit* DisplayPanel::makeLimitField(const char* name, const QString& tip, double Interval::*limit) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  field->setToolTip(tip);
  field->setAccessibleName(tip);
  field->setTextMargins(3, 1, 3, 1);
  connect(field, &QLineEdit::editingFinished, this, [this, field, limit] {
    if (!field->isModified()) return;
    field->setModified(false);
    Interval range = viewer_.view().limitsOf(viewer_.shadedInfo(), channel()).range;
    range.*limit =
        parseNumber(field->text().trimmed().replace(',', '.').toStdString()).value_or(range.*limit);
    // A limit that is typed past the other takes it along.
    if (range.low >= range.high && limit == &Interval::low)
      range.high = range.low + std::max(1.0, std::abs(range.low));
    if (range.low >= range.high) range.low = range.high - std::max(1.0, std::abs(range.high));
    if (std::isfinite(range.low) && std::isfinite(range.high)) setLimits(range);
    refresh();
  });
  return field;
}

QLayout* DisplayPanel::makeColoursRow() {
  colours_ = new ColourPicker;
  failure_ = Label::paragraph("colour-failure", theme::kError, this);
  gamma_ = new QSlider(Qt::Horizontal);
  gamma_->setObjectName("gamma");
  gamma_->setToolTip(tr("Gamma: below 1 it brings out what is faint"));
  gamma_->setAccessibleName(tr("Gamma"));
  gamma_->setFocusPolicy(Qt::TabFocus);
  gamma_->setRange(-2 * kTicksPerDoubling, 2 * kTicksPerDoubling);
  gamma_value_ = textButton("gamma-value", {}, tr("Set gamma back to 1"));
  gamma_value_->setAutoRaise(true);
  connect(colours_, &ColourPicker::chosen, this,
          [this](const std::string& name, const std::optional<ColourMap>& lut) {
            failure_->hide();
            editStyle([&](ChannelStyle& style) {
              style.colour_map = name;
              style.lut = lut;
            });
          });
  connect(colours_, &ColourPicker::failed, failure_, &Label::say);
  connect(&viewer_, &Viewer::datasetChanged, failure_, &Label::hide);
  connect(gamma_, &QSlider::valueChanged, this, [this](int ticks) {
    editStyle([&](ChannelStyle& style) {
      style.gamma = std::exp2(static_cast<double>(ticks) / kTicksPerDoubling);
    });
  });
  connect(gamma_value_, &QToolButton::clicked, this, [this] { gamma_->setValue(0); });

  auto* row = new QHBoxLayout;
  row->addWidget(colours_, 2);
  row->addWidget(gamma_, 1);
  row->addWidget(gamma_value_);
  return row;
}

Index DisplayPanel::channel() const {
  return viewer_.view().position.within(viewer_.shadedInfo().shape).c;
}

void DisplayPanel::setLimits(const Interval& range) {
  viewer_.editView([&](ViewState& view) {
    view.limits[limitsKey(viewer_.shadedInfo(), channel())] = {range, Limits::Origin::User};
  });
}

void DisplayPanel::editStyle(const std::function<void(ChannelStyle&)>& edit) {
  viewer_.editView([&](ViewState& view) { edit(view.styles[viewer_.shadedInfo().originOf(channel())]); });
}

void DisplayPanel::refresh() {
  const StackInfo& info = viewer_.shadedInfo();
  const ViewState& view = viewer_.view();
  composite_->setVisible(info.shape.c > 1);
  composite_->setChecked(view.composite);
  side_by_side_->setVisible(info.shape.c > 1);
  side_by_side_->setChecked(view.isApart());
  controls_->setEnabled(viewer_.dataset() != nullptr && viewer_.frame().failure.empty());

  const preview::Slice* slice = viewer_.activeSlice();
  const Limits limits = view.limitsOf(info, channel());
  histogram_->display(slice != nullptr ? slice->tally.histogram : nullptr, view.shadingOf(info, channel()));
  for (const auto& [field, value] :
       {std::pair{low_, limits.range.low}, std::pair{high_, limits.range.high}}) {
    const QString text = slice != nullptr ? textOfLimit(value, limits.range) : QString();
    if (!field->isModified() && field->text() != text) field->setText(text);
  }
  automatic_->setChecked(limits.origin != Limits::Origin::User &&
                         limits.range != info.channel(channel()).display_range);

  const ChannelStyle style = view.styleOf(info, channel());
  colours_->present(style, info.channel(channel()).colours);
  for (QWidget* control :
       std::initializer_list<QWidget*>{histogram_, low_, high_, automatic_, full_, gamma_, gamma_value_})
    control->setEnabled(style.colour_map != kLabelColours);
  const QSignalBlocker quiet(gamma_);
  gamma_->setValue(static_cast<int>(std::lround(std::log2(style.gamma) * kTicksPerDoubling)));
  gamma_value_->setText("γ " + QString::number(style.gamma, 'f', 2));
}

}  // namespace lamina::ui
