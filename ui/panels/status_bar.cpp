#include "ui/panels/status_bar.h"

#include <QHBoxLayout>

#include <QToolButton>

#include "core/text.h"
#include "ui/canvas/slice_view.h"
#include "ui/files/opener.h"
#include "ui/text.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"
#include "ui/widgets/progress_bar.h"

namespace lamina::ui {
namespace {

/// One that has to go through much of the stack. The progress of a step's own picture is on its card.
bool isMakingLargePicture(const Viewer& viewer) {
  const preview::Activity& activity = viewer.activity();
  return activity.kind == preview::Activity::Kind::Picture && activity.fraction > 0 &&
         (!activity.step || viewer.frame().fraction() < 1);
}

}  // namespace

StatusBar::StatusBar(Viewer& viewer, const SliceView& view, Opener& opener)
    : viewer_(viewer),
      view_(view),
      opener_(opener),
      task_(new Label("task")),
      bar_(new ProgressBar),
      progress_(makeProgress()),
      reason_(new Label("path-reason", theme::kDimText)),
      light_(new Label("light")),
      path_(new Label("path")),
      device_(new Label("device", theme::kDimText)),
      memory_(new Label("memory", theme::kDimText)) {
  setSizeGripEnabled(false);
  light_->setText("●");
  setContentsMargins(8, 0, 8, 0);
  auto* readout = new Label("readout");
  readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  readout->setMinimumHeight(22);
  addWidget(readout, 1);

  auto* facts = new QWidget;
  auto* row = new QHBoxLayout(facts);
  row->setContentsMargins({});
  row->setSpacing(5);
  row->addWidget(progress_);
  row->addWidget(light_);
  row->addWidget(path_);
  reason_->setMaximumWidth(300);
  for (QLabel* label : {reason_, device_, memory_}) {
    row->addSpacing(label == reason_ ? 2 : 14);
    row->addWidget(label);
  }
  memory_->setToolTip(
      tr("The memory that holds this stack's slices, and its share of the budget. Window > Memory Budget "
         "sets the budget."));
  addPermanentWidget(facts);

  show_progress_.setSingleShot(true);
  show_progress_.setInterval(200);
  connect(&show_progress_, &QTimer::timeout, progress_, &QWidget::show);
  connect(&view_, &SliceView::readoutChanged, readout, &QLabel::setText);
  connect(&view_, &Canvas::pathChanged, this, &StatusBar::refreshDevice);
  connect(&viewer_, &Viewer::deviceChanged, this, &StatusBar::refreshDevice);
  connect(&viewer_, &Viewer::activityChanged, this, &StatusBar::refreshProgress);
  connect(&opener_, &Opener::progressed, this, &StatusBar::refreshProgress);
  refreshDevice();
}

QWidget* StatusBar::makeProgress() {
  QToolButton* cancel = flatButton("cancel-loading", theme::Icon::Close,
                                   tr("Stop (Esc). Slices are then read as you come to them."));

  cancel->setFixedSize(20, 20);
  connect(cancel, &QToolButton::clicked, this, [this] {
    if (opener_.busy()) return opener_.cancel();
    isMakingLargePicture(viewer_) ? viewer_.cancelPicture() : viewer_.cancelLoading();
  });
  bar_->setFixedWidth(110);
  auto* progress = new QWidget(this);
  auto* row = new QHBoxLayout(progress);
  row->setContentsMargins(0, 0, 14, 0);
  row->addWidget(task_);
  row->addWidget(bar_);
  row->addWidget(cancel);
  progress->hide();
  return progress;
}

void StatusBar::refreshProgress() {
  using Kind = preview::Activity::Kind;
  const preview::Activity& activity = viewer_.activity();
  const MemoryUse& use = activity.memory;
  memory_->setText(
      tr("%1 of %2").arg(qString(formatBytes(use.allocated_bytes)), qString(formatBytes(use.budget_bytes))));

  if (opener_.busy() || activity.kind == Kind::Loading || isMakingLargePicture(viewer_)) {
    const bool computing = activity.request && activity.request->step;
    task_->setText(opener_.busy() ? tr("Opening") : computing ? tr("Computing the stack") : tr("Loading"));
    bar_->setFraction(opener_.busy() ? opener_.fraction() : activity.fraction);
    if (progress_->isHidden() && !show_progress_.isActive()) show_progress_.start();
    return;
  }
  show_progress_.stop();
  // A picture only interrupts the loading.
  if (activity.kind != Kind::Picture) progress_->hide();
}

void StatusBar::refreshDevice() {
  const preview::Device& device = viewer_.device();
  const QString reason = device.reason.empty() ? view_.whyNoInterop() : qString(device.reason);
  path_->setText(qString(nameOf(view_.path())));
  path_->setToolTip(plainTip(tr("How the picture gets to the screen. %1").arg(reason).trimmed()));
  reason_->setText(reason.section(". ", 0, 0, QString::SectionIncludeTrailingSep).simplified());
  reason_->setToolTip(plainTip(reason));
  device_->setText(qString(device.description));

  light_->setColour(device.lost                            ? theme::kError
                    : view_.path() == DisplayPath::Interop ? theme::kGood
                    : view_.path() == DisplayPath::Copy    ? theme::kWarning
                                                           : theme::kAccent);
}

}  // namespace lamina::ui
