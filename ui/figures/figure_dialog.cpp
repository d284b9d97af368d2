#include "ui/figures/figure_dialog.h"

#include <QBoxLayout>
#include <QPointer>
#include <QPushButton>
#include <QSlider>
#include <QTimer>

#include "core/text.h"
#include "figure/mp4.h"
#include "ui/dialogs/screen_fit.h"
#include "ui/figures/figure_form.h"
#include "ui/figures/figure_preview.h"
#include "ui/text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// A figure that is slow to draw is previewed as a smaller one of the same proportions.
figure::Figure withinPreviewSize(figure::Figure figure, const figure::Layout& layout) {
  const int longest = layout.shot.sight.cut.view == views::View::Volume ? 800 : 2400;
  const double scale = static_cast<double>(longest) / std::max(layout.width, layout.height);
  if (scale >= 1) return figure;
  figure.width = layout.width >= layout.height ? longest : 0;
  figure.height = layout.width >= layout.height ? 0 : longest;
  figure.text_size = std::max(1, static_cast<int>(std::lround(layout.text_size * scale)));
  return figure;
}

}  // namespace

FigureDialog::FigureDialog(figure::Figure on_show, StackInfo info, FigureChoices& choices, FigureTasks& tasks,
                           QWidget* window)
    : QDialog(window),
      on_show_(std::move(on_show)),
      info_(std::move(info)),
      choices_(choices),
      tasks_(tasks),
      preview_(new FigurePreview),
      frame_(new QSlider(Qt::Horizontal)),
      form_(new FigureForm(choices_, on_show_, info_, [this] { refresh(); })),
      verdict_(Label::paragraph("verdict", theme::kDimText, this)),
      copy_(dialogButton("copy", tr("&Copy"), tr("Put the figure on the clipboard (Ctrl+C)"))),
      save_(dialogButton("save", tr("&Save…"),
                         tr("Save the figure as PNG, or the movie as MP4 or PNG files (Ctrl+S)"))) {
  setObjectName("figure");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Export Figure or Movie"));
  frame_->setObjectName("frame");
  frame_->setToolTip(tr("The frame of the movie in the preview"));
  frame_->setAccessibleName(frame_->toolTip());
  copy_->setIcon(theme::icon(theme::Icon::Copy));
  save_->setIcon(theme::icon(theme::Icon::Save));
  QPushButton* close = dialogButton("close", tr("Close"), {});
  form_->setFixedWidth(std::max(340, 48 * fontMetrics().averageCharWidth()));

  auto* picture = new QVBoxLayout;
  picture->addWidget(preview_, 1);
  picture->addWidget(frame_);
  auto* middle = new QHBoxLayout;
  middle->setSpacing(16);
  middle->addLayout(picture, 1);
  middle->addWidget(form_);
  auto* bottom = new QHBoxLayout;
  bottom->setSpacing(6);
  bottom->addWidget(verdict_, 1, Qt::AlignVCenter);
  for (QPushButton* button : {close, copy_, save_}) bottom->addWidget(button);
  auto* column = new QVBoxLayout(this);
  column->setSpacing(12);
  column->addLayout(middle, 1);
  column->addLayout(bottom);
  resizeWithinScreen(*this, {1080, 660});

  connect(close, &QPushButton::clicked, this, &QDialog::reject);
  connect(copy_, &QPushButton::clicked, this, [this] {
    emit copyRequested(figure(), frame_->value());
    accept();
  });
  connect(save_, &QPushButton::clicked, this, [this] {
    // A click leaves the keyboard in a field on some systems, and its number would not count yet.
    save_->setFocus();
    if (save_->isEnabled()) emit saveRequested(figure(), layout_);
  });
  addAction(QString(), QKeySequence("Ctrl+C"), copy_, &QPushButton::click);
  addAction(QString(), QKeySequence("Ctrl+S"), save_, &QPushButton::click);
  connect(frame_, &QSlider::valueChanged, this, &FigureDialog::requestPreview);
  connect(this, &QDialog::finished, &tasks_, &FigureTasks::stopPreview);
  refresh();
  save_->setFocus();
}

// The form refers to the members, and a field that is being typed in would edit them as it goes.
FigureDialog::~FigureDialog() {
  hide();
  delete form_;
}

void FigureDialog::refresh() {
  choices_.keepWithin(on_show_, info_);
  QString failure;
  try {
    layout_ = figure::layOut(figure(), info_);
  } catch (const UsageError& error) {
    failure = error.what();
  }
  form_->present(layout_);
  frame_->setVisible(choices_.movie.has_value());
  const QSignalBlocker quiet(frame_);
  frame_->setMaximum(std::max(0, static_cast<int>(layout_.frames.size()) - 1));
  for (QPushButton* button : {copy_, save_}) button->setEnabled(failure.isEmpty());
  say(failure.isEmpty() ? summary() : failure, failure.isEmpty() ? theme::kDimText : theme::kError);
  ++previews_;
  if (failure.isEmpty()) requestPreview();
}

void FigureDialog::requestPreview() {
  const auto show = [this, alive = QPointer(this),
                     number = ++previews_](const FigureTasks::Outcome& outcome) {
    if (!alive || !isVisible()) return;
    if (outcome.failure.isEmpty()) preview_->setImage(outcome.image);
    if (number != previews_) return;
    previews_shown_ = number;
    say((QStringList{summary()} + outcome.warnings).join(' '),
        outcome.warnings.isEmpty() ? theme::kDimText : theme::kWarning);
    if (outcome.failure.isEmpty()) return;
    preview_->setImage({});
    say(outcome.failure, theme::kError);
    for (QPushButton* button : {copy_, save_}) button->setEnabled(false);
  };
  // Only where it is slow, so that the line does not flicker.
  QTimer::singleShot(250, this, [this, number = previews_] {
    if (number == previews_ && previews_shown_ != number)
      say(summary() + tr(" Drawing the preview…"), theme::kDimText);
  });
  tasks_.preview(withinPreviewSize(figure(), layout_), frame_->value(), show);
}

void FigureDialog::say(const QString& text, const QColor& colour) {
  verdict_->setColour(colour);
  verdict_->say(text);
}

QString FigureDialog::summary() const {
  const QString size = tr("%1 × %2 pixels").arg(layout_.width).arg(layout_.height);
  if (!choices_.movie) return size + ".";
  const double seconds = static_cast<double>(layout_.frames.size()) / choices_.frames_per_second;
  const QString movie =
      tr("%1, %2 frames, %3 s.").arg(size).arg(layout_.frames.size()).arg(qString(formatNumber(seconds, 3)));
  return figure::canWriteMp4() ? movie
                               : movie + tr(" It is saved as numbered PNG files. For MP4, install ffmpeg.");
}

}  // namespace lamina::ui
