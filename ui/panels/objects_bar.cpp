#include "ui/panels/objects_bar.h"

#include <QBoxLayout>
#include <QSlider>
#include <cmath>

#include "ui/recipe/recipe_document.h"
#include "ui/recipe/step_text.h"
#include "ui/text.h"
#include "ui/viewer.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

StackKind kindAfter(const StepStatus& step) {
  return step.result ? step.result->kind : StackKind::Intensity;
}

double ViewState::*opacityOf(ObjectLook look) {
  return look == ObjectLook::Outlines ? &ViewState::outline_opacity : &ViewState::fill_opacity;
}

}  // namespace

ObjectsBar::ObjectsBar(Viewer& viewer, const RecipeDocument& document)
    : viewer_(viewer),
      document_(document),
      count_(Label::heading({})),
      looks_{new Chip(tr("Filled"), tr("Tint the objects (V changes the look)"), this),
             new Chip(tr("Outlines"), tr("Draw only their rims (V changes the look)"), this),
             new Chip(tr("Alone"), tr("Leave out the grey image (V changes the look)"), this)},
      opacity_(new QSlider(Qt::Horizontal)) {
  setObjectName("objects-bar");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  count_->setObjectName("count");
  count_->setToolTip(
      tr("In the channel and time point on show. Before a step that makes objects, it is what "
         "the whole recipe finds."));
  count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  opacity_->setObjectName("opacity");
  opacity_->setToolTip(tr("Opacity of the objects"));
  opacity_->setAccessibleName(opacity_->toolTip());
  opacity_->setFocusPolicy(Qt::TabFocus);
  opacity_->setRange(0, 100);
  opacity_->setFixedWidth(92);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 6, 10, 3);
  row->setSpacing(3);
  row->addWidget(count_, 1);
  for (std::size_t i = 0; i < looks_.size(); ++i) {
    looks_[i]->setObjectName(std::array{"filled", "outlines", "alone"}[i]);
    row->addWidget(looks_[i]);
    connect(looks_[i], &Chip::clicked, this, [this, i] {
      const std::size_t chosen = isCramped() ? (i + 1) % looks_.size() : i;
      viewer_.editView([chosen](ViewState& view) { view.object_look = static_cast<ObjectLook>(chosen); });
    });
  }
  row->addSpacing(8);
  row->addWidget(opacity_);

  connect(opacity_, &QSlider::valueChanged, this, [this](int percent) {
    viewer_.editView([percent](ViewState& view) { view.*opacityOf(view.object_look) = percent / 100.0; });
  });
  connect(&viewer_, &Viewer::changed, this, &ObjectsBar::refresh);
  connect(&document_, &RecipeDocument::statusChanged, this, &ObjectsBar::refresh);
  hide();
}

bool ObjectsBar::isCramped() const {
  // Of several channels, the count begins with the name of one.
  return width() < (viewer_.info().shape.c > 1 ? 92 : 80) * fontMetrics().averageCharWidth();
}

void ObjectsBar::resizeEvent(QResizeEvent* /*event*/) {
  opacity_->setVisible(width() >= 52 * fontMetrics().averageCharWidth());
  refresh();
}

void ObjectsBar::refreshCount() {
  const std::vector<StepStatus>& steps = document_.status().steps;
  const int selected = document_.selected();
  const StackKind on_show =
      selected == RecipeDocument::kSource ? StackKind::Intensity : kindAfter(steps[selected]);
  // What is on show is counted, and what is not is taken from the end of the recipe.
  StepStatus told;
  for (int i = 0; i < std::ssize(steps); ++i) {
    const StepStatus& step = steps[i];
    // Labels that were cut or resampled may have lost objects, and no step has counted them since.
    const bool reshapes = kindAfter(step) != StackKind::Intensity && step.input && step.result &&
                          step.input->shape != step.result->shape;
    const bool counts = (step.objects || reshapes) && (i <= selected || on_show != StackKind::Labels);
    const bool covers = (step.foreground || reshapes) && (i <= selected || on_show == StackKind::Intensity);
    if (counts) told.objects = step.objects;
    if (covers) told.foreground = step.foreground;
    if (covers) told.after_omission = step.after_omission;
    if (counts || covers) told.outdated = step.outdated;
  }
  std::string text = describeObjects(told);
  if (const StackInfo& info = viewer_.shadedInfo(); !text.empty() && viewer_.info().shape.c > 1)
    text.insert(0, viewer_.view().styleOf(info, viewer_.view().position.within(info.shape).c).name + ": ");
  count_->setText(qString(text));
  count_->setColour(told.outdated ? theme::kDimText : theme::kText);
}

void ObjectsBar::refresh() {
  const std::optional<preview::Picture>& picture = viewer_.frame().picture;
  const auto makes_objects = [](const StepStatus& step) { return kindAfter(step) != StackKind::Intensity; };
  setVisible((picture && picture->objects) || std::ranges::any_of(document_.status().steps, makes_objects));
  refreshCount();

  const ViewState& view = viewer_.view();
  for (std::size_t i = 0; i < looks_.size(); ++i) {
    looks_[i]->setChecked(view.object_look == static_cast<ObjectLook>(i));
    looks_[i]->setVisible(!isCramped() || looks_[i]->isChecked());
  }
  const bool over_grey = picture && picture->objects && picture->shaded != picture->node;
  opacity_->setEnabled(view.object_look == ObjectLook::Filled ? over_grey
                                                              : view.object_look == ObjectLook::Outlines);
  const QSignalBlocker quiet(opacity_);
  opacity_->setValue(static_cast<int>(std::lround(100 * view.*opacityOf(view.object_look))));
}

}  // namespace lamina::ui
