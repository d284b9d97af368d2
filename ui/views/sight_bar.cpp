#include "ui/views/sight_bar.h"

#include <QAction>
#include <QBoxLayout>

#include "core/text.h"
#include "ops/steps/section.h"
#include "pipeline/views/nodes.h"
#include "ui/forms/slider.h"
#include "ui/text.h"
#include "ui/viewer.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// In characters. Below that the buttons give up their captions.
constexpr int kRoomForCaptions = 124;
constexpr int kChipSpacing = 3;
constexpr int kLeastSlider = 44;

template <class Widgets>
int widthOfRow(const Widgets& widgets) {
  int width = 0;
  for (const QWidget* widget : widgets)
    width += std::max(widget->sizeHint().width(), widget->minimumWidth()) + kChipSpacing;
  return width;
}

QHBoxLayout* tightRow(QWidget* widget) {
  auto* row = new QHBoxLayout(widget);
  row->setContentsMargins({});
  row->setSpacing(kChipSpacing);
  return row;
}

/// What one step of the thickness slider is, in the shortest side of a voxel: a slice, where there is just
/// one kind.
double slabStepOf(const StackInfo& stack, views::View view) {
  if (view == views::View::Orthogonal || view == views::View::Oblique) return 1;
  return steps::Proportions(stack).sides[views::axisAcross(view)];
}

}  // namespace

SightBar::SightBar(Viewer& viewer, const SightActions& actions)
    : viewer_(viewer), slab_controls_(makeSlabControls(actions)), mode_controls_(makeModeControls()) {
  setObjectName("sight-bar");
  // It never widens the window: the buttons give up their captions.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QHBoxLayout* row = tightRow(this);
  row->setContentsMargins(8, 5, 10, 1);
  row->setSpacing(2);
  for (std::size_t i = 0; i < views::kViewNames.size(); ++i) {
    QToolButton* button = buttons_.emplace_back(flatButton(actions.viewAction(static_cast<views::View>(i))));
    button->setObjectName(qString(std::string(views::kViewNames[i])));
    button->setMinimumSize(26, 26);
    row->addWidget(button);
  }
  row->addStretch(1);
  row->addWidget(slab_controls_);
  row->addWidget(mode_controls_);
  connect(&viewer_, &Viewer::changed, this, &SightBar::refresh);
  hide();
}

QWidget* SightBar::makeSlabControls(const SightActions& actions) {
  auto* controls = new QWidget;
  QHBoxLayout* row = tightRow(controls);
  const auto thicken = [this](double steps) {
    const double length = steps * slabStepOf(viewer_.info(), viewOnShow(viewer_));
    viewer_.editView(
        [&](ViewState& view) { view.sight.cut.thickness = steps > 1 ? std::llround(length) : 1; });
  };
  thickness_ = new Slider(
      thicken, [](bool) {}, controls);
  thickness_->setObjectName("thickness");
  thickness_->setToolTip(tr("Thickness of the slab around each plane"));
  thickness_->setAccessibleName(thickness_->toolTip());
  thickness_->setFocusPolicy(Qt::TabFocus);
  thickness_->setMinimumWidth(kLeastSlider);
  thickness_->setMaximumWidth(120);
  thickness_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  depth_ = new Label("depth");
  depth_->setFixedWidth(fontMetrics().horizontalAdvance("8888 slices"));
  whole_ = new Chip(tr("All"), actions.projectionAction()->toolTip(), controls);
  whole_->setObjectName("whole");
  connect(whole_, &Chip::clicked, actions.projectionAction(), &QAction::trigger);
  title_ = new Label("slab", theme::kDimText);
  title_->setText(tr("Slab"));
  row->addWidget(title_);
  row->addWidget(thickness_, 1);
  row->addWidget(depth_);
  row->addWidget(whole_);
  row->addSpacing(4);

  methods_ = {new Chip(tr("Max"), tr("The greatest value through the slab"), controls),
              new Chip(tr("Mean"), tr("The mean through the slab"), controls),
              new Chip(tr("Min"), tr("The least value through the slab"), controls)};
  for (std::size_t i = 0; i < methods_.size(); ++i) {
    methods_[i]->setObjectName(qString(std::string(views::kSlabMethodNames[i])));
    row->addWidget(methods_[i]);
    connect(methods_[i], &Chip::clicked, this, [this, i] {
      const std::size_t chosen = fit().all_methods ? i : (i + 1) % methods_.size();
      viewer_.editView(
          [chosen](ViewState& view) { view.sight.cut.method = static_cast<views::SlabMethod>(chosen); });
    });
  }
  return controls;
}

QWidget* SightBar::makeModeControls() {
  auto* controls = new QWidget;
  QHBoxLayout* row = tightRow(controls);
  modes_ = {
      new Chip(tr("Maximum"), tr("The brightest voxel along each line of sight"), controls),
      new Chip(tr("Translucent"), tr("Voxels glow and hide what is behind, by the opacity curve"), controls),
      new Chip(tr("Surface"), tr("A lit surface where the values reach a level"), controls)};
  for (std::size_t i = 0; i < modes_.size(); ++i) {
    modes_[i]->setObjectName(qString(std::string(views::kRayModeNames[i])));
    row->addWidget(modes_[i]);
    connect(modes_[i], &Chip::clicked, this, [this, i] {
      const std::size_t chosen = fit().all_modes ? i : (i + 1) % modes_.size();
      viewer_.editView([chosen](ViewState& view) { view.sight.look.mode = static_cast<RayMode>(chosen); });
    });
  }
  return controls;
}

SightBar::Fit SightBar::fit() const {
  const QMargins margins = layout()->contentsMargins();
  const int room = width() - margins.left() - margins.right() - widthOfRow(buttons_);
  const int chips = widthOfRow(std::array{whole_, methods_[1]}) + 2 * kChipSpacing;
  const int with_slider = chips + kLeastSlider + kChipSpacing;
  const int with_words = with_slider + widthOfRow(std::array{title_, depth_});
  return {.chips = room >= chips,
          .slider = room >= with_slider,
          .words = room >= with_words,
          .all_methods = room >= with_words + widthOfRow(std::array{methods_[0], methods_[2]}),
          .all_modes = room >= widthOfRow(modes_)};
}

void SightBar::resizeEvent(QResizeEvent* /*event*/) {
  const bool roomy = width() >= kRoomForCaptions * fontMetrics().averageCharWidth();
  for (QToolButton* button : buttons_)
    button->setToolButtonStyle(roomy ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
  slab_controls_->setMinimumWidth(roomy ? slab_controls_->minimumSizeHint().width() + 150 : 0);
  if (viewer_.dataset() != nullptr) refresh();
}

void SightBar::refresh() {
  const StackInfo& info = viewer_.info();
  setVisible(viewer_.dataset() != nullptr && info.shape.z > 1);
  const views::View shown = viewOnShow(viewer_);
  const views::Sight& sight = viewer_.view().sight;
  slab_controls_->setVisible(shown != views::View::Volume);
  mode_controls_->setVisible(shown == views::View::Volume);

  const steps::Proportions stack(info);
  const bool by_slices = shown != views::View::Orthogonal && shown != views::View::Oblique;
  const double most =
      by_slices ? static_cast<double>(stack.size[views::axisAcross(shown)]) : stack.diagonal() / 2;
  const double count =
      std::max(1.0, std::round(static_cast<double>(sight.cut.thickness) / slabStepOf(info, shown)));
  const bool whole = sight.cut.thickness == views::Cut::kWholeDepth;
  thickness_->present(std::min(count, std::max(2.0, std::floor(most))), {1, std::max(2.0, most)}, true);
  whole_->setChecked(whole);
  QString depth = count == 1 ? tr("1 slice") : (by_slices ? tr("%1 slices") : tr("%1 px")).arg(count);
  QString length;
  if (stack.shortest && info.calibration.unit) {
    length = qString(concat(formatNumber(count * slabStepOf(info, shown) * *stack.shortest, 3), " ",
                            symbolOf(*info.calibration.unit)));
    if (!by_slices && count > 1) depth = length;
  }
  depth_->setText(whole ? tr("all") : depth);
  depth_->setToolTip(whole ? QString() : length);
  const Fit fits = fit();
  for (std::size_t i = 0; i < methods_.size(); ++i) {
    methods_[i]->setChecked(count > 1 && sight.cut.method == static_cast<views::SlabMethod>(i));
    methods_[i]->setEnabled(count > 1);
    methods_[i]->setVisible(fits.all_methods ||
                            (fits.chips && sight.cut.method == static_cast<views::SlabMethod>(i)));
    modes_[i]->setChecked(sight.look.mode == static_cast<RayMode>(i));
    modes_[i]->setVisible(fits.all_modes || modes_[i]->isChecked());
  }
  for (Label* words : {title_, depth_}) words->setVisible(fits.words);
  thickness_->setVisible(fits.slider);
}

}  // namespace lamina::ui
