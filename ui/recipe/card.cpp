#include "ui/recipe/card.h"

#include <QBoxLayout>
#include <QPainter>
#include <algorithm>

#include "ui/text.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

constexpr int kCardPadding = 10;
constexpr int kBadgeSide = 20;
constexpr int kTitleIndent = kBadgeSide + 8;
constexpr int kTitleHeight = 24;

}  // namespace

Card::Card(QWidget* parent)
    : QWidget(parent),
      layout_(new QVBoxLayout(this)),
      header_(new QWidget(this)),
      title_line_(new QHBoxLayout),
      subtitle_line_(new QHBoxLayout),
      title_(Label::heading({}, header_)),
      subtitle_(new Label("subtitle", theme::kDimText, header_)),
      count_(new Label("count", theme::kAccentText, this)),
      failure_(Label::paragraph("failure", theme::kError, this)),
      notes_(Label::paragraph("notes", theme::kDimText, this)) {
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_Hover);

  title_->setMinimumHeight(kTitleHeight);

  for (Label* label : {title_, subtitle_}) label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  title_line_->setSpacing(2);
  title_line_->addWidget(title_, 1);
  subtitle_line_->setSpacing(8);
  subtitle_line_->addWidget(subtitle_, 1);
  auto* lines = new QVBoxLayout(header_);
  lines->setContentsMargins(kTitleIndent, 0, 0, 0);
  lines->setSpacing(0);
  lines->addLayout(title_line_);
  lines->addLayout(subtitle_line_);
  header_->setFixedHeight(std::max(kTitleHeight, title_->fontMetrics().height()) + fontMetrics().height());

  layout_->setContentsMargins(kCardPadding, 5, kCardPadding, 8);
  layout_->setSpacing(0);
  layout_->addWidget(header_);
  count_->hide();
  count_->setToolTip(tr("In the channel and time point on show"));
  count_->setContentsMargins(kTitleIndent, 0, 0, 0);
  count_->setFixedHeight(fontMetrics().height() + 2);
  layout_->addWidget(count_);
  for (Label* label : {failure_, notes_}) {
    label->setContentsMargins(kTitleIndent, 3, 0, 0);
    label->setIndent(0);
    layout_->addWidget(label);
  }
}

void Card::setFace(const Face& face) {
  face_ = face;
  setAccessibleName(face.title);
  title_->setText(face.title);
  title_->setColour(face.switched_off ? theme::kDimText : theme::kText);
  subtitle_->setText(face.subtitle);
  subtitle_->setToolTip(plainTip(face.subtitle));
  update();
}

void Card::setMessages(const QString& failure, const QString& notes) {
  failure_->say(failure);
  notes_->say(notes);
}

void Card::setCounting(bool counting) {
  count_->setVisible(counting);
}

void Card::setCount(const QString& count, bool outdated) {
  count_->setText(count);
  count_->setColour(outdated ? theme::kDimText : theme::kAccentText);
}

QRect Card::headerRect() const {
  return {0, 0, width(), header_->geometry().bottom() + 8 + (count_->isHidden() ? 0 : count_->height())};
}

void Card::addBody(QWidget* body) {
  layout_->insertWidget(2, body);
}

void Card::setProgress(std::optional<double> fraction) {
  if (std::exchange(progress_, fraction) != fraction) update();
}

void Card::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const QColor fill = face_.selected || underMouse() ? theme::kRaisedCard : theme::kCard;
  painter.setPen(!face_.selected ? fill : hasFocus() ? theme::kAccentText : theme::kAccent.darker(120));
  painter.setBrush(fill);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
  paintBadge(painter);

  if (!progress_) return;
  QRectF bar(kCardPadding + kTitleIndent, headerRect().bottom() - 4, header_->width() - kTitleIndent, 3);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kLine);
  painter.drawRoundedRect(bar, 1.5, 1.5);
  bar.setWidth(bar.width() * std::clamp(*progress_, 0.0, 1.0));
  painter.setBrush(theme::kAccent);
  painter.drawRoundedRect(bar, 1.5, 1.5);
}

void Card::paintBadge(QPainter& painter) const {
  const QRectF badge(kCardPadding, header_->y() + (title_->height() - kBadgeSide) / 2.0, kBadgeSide,
                     kBadgeSide);
  const bool hollow = (face_.idle || face_.switched_off) && !face_.failed && !face_.selected;
  const QColor colour = face_.failed ? theme::kError : face_.selected ? theme::kAccent : theme::kLine;
  painter.setPen(colour);
  painter.setBrush(hollow ? QBrush() : QBrush(colour));
  painter.drawEllipse(badge.adjusted(0.5, 0.5, -0.5, -0.5));

  const QColor ink = face_.failed     ? theme::kWindow
                     : face_.selected ? QColor(Qt::white)
                     : hollow         ? theme::kDimText
                                      : theme::kText;
  painter.setPen(QPen(ink, 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  if (face_.number == 0) {
    const QPolygonF slice = QPolygonF({{-5, 0}, {0, 2.7}, {5, 0}, {0, -2.7}}).translated(badge.center());
    painter.setBrush(Qt::NoBrush);
    painter.drawPolygon(slice.translated(0, -1.7));
    painter.drawPolyline(slice.translated(0, 2).constData(), 3);
  } else {
    QFont small = title_->font();
    small.setPixelSize(11);
    painter.setFont(small);
    painter.drawText(badge, Qt::AlignCenter, QString::number(face_.number));
  }
}

}  // namespace lamina::ui
