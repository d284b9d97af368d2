#include "ui/panels/notice_bar.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "ui/advice.h"
#include "ui/text.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"
#include "ui/widgets/buttons.h"

namespace lamina::ui {

NoticeBar::NoticeBar() : icon_(new QLabel), text_(new QLabel), remedy_(textButton("remedy", {}, {})) {
  text_->setObjectName("notice");
  text_->setTextFormat(Qt::PlainText);
  text_->setWordWrap(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // A long path must not widen the window.
  text_->setMinimumWidth(100);
  QToolButton* close = flatButton("dismiss", theme::Icon::Close, tr("Dismiss"));
  connect(close, &QToolButton::clicked, this, &NoticeBar::dismiss);

  connect(remedy_, &QToolButton::clicked, this, [this] { run_remedy_(); });

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(13, 5, 8, 5);
  row->setSpacing(10);
  row->addWidget(icon_);
  row->addWidget(text_, 1);
  row->addWidget(remedy_, 0, Qt::AlignVCenter);
  row->addWidget(close);
  setAutoFillBackground(true);
  hide();
}

void NoticeBar::warn(const QString& text) {
  add(text);
}

void NoticeBar::fail(const QString& text) {
  failures_.insert(text);
  add(text);
}

void NoticeBar::offer(const QString& remedy, std::function<void()> run) {
  run_remedy_ = std::move(run);
  remedy_->setText(remedy);
  remedy_->show();
}

void NoticeBar::dismiss() {
  lines_.clear();
  failures_.clear();
  text_->clear();
  hide();
}

void NoticeBar::withdraw(const QString& text) {
  if (lines_.removeAll(text) == 0) return;
  failures_.remove(text);
  lines_.isEmpty() ? dismiss() : present();
}

void NoticeBar::add(const QString& text) {
  remedy_->hide();
  lines_.removeAll(text);
  lines_.append(text);
  present();
}

void NoticeBar::present() {
  constexpr int kMostLines = 3;
  const bool has_failure = !failures_.isEmpty();
  QStringList shown = lines_.mid(std::max<qsizetype>(0, lines_.size() - kMostLines));
  if (lines_.size() > kMostLines) shown.append(tr("Point here for %1 more.").arg(lines_.size() - kMostLines));
  text_->setText(inWindowWords(shown.join('\n')));
  text_->setToolTip(plainTip(inWindowWords(lines_.join('\n'))));
  icon_->setPixmap(theme::icon(has_failure ? theme::Icon::Failure : theme::Icon::Warning)
                       .pixmap({16, 16}, devicePixelRatioF()));
  QPalette colours = palette();
  colours.setColor(QPalette::Window, has_failure ? theme::kErrorGround : theme::kWarningGround);
  setPalette(colours);
  show();
}

}  // namespace lamina::ui
