#include "ui/recipe/card.h"

#include <QBoxLayout>
#include <QPainter>
#include <algorithm>

#include "ui/recipe/look.h"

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
      title_(new ToneLabel(Tone::Text, header_)),
      subtitle_(new ToneLabel(Tone::QuietText, header_)),
      failure_(ToneLabel::paragraph(Tone::Failure, "failure", this)),
      notes_(ToneLabel::paragraph(Tone::QuietText, "notes", this)) {
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_Hover);
  QFont bold = title_->font();
  bold.setWeight(QFont::DemiBold);
  title_->setFont(bold);
  title_->setObjectName("title");
  title_->setMinimumHeight(kTitleHeight);
  subtitle_->setObjectName("subtitle");
  for (ToneLabel* label : {title_, subtitle_}) label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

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
  for (ToneLabel* label : {failure_, notes_}) {
    label->setContentsMargins(kTitleIndent, 3, 0, 0);
    label->setIndent(0);
    layout_->addWidget(label);
  }
}

void Card::setFace(const Face& face) {
  face_ = face;
  setAccessibleName(face.title);
  title_->setText(face.title);
  title_->setTone(face.switched_off ? Tone::QuietText : Tone::Text);
  subtitle_->setText(face.subtitle);
  subtitle_->setToolTip(wrappedTip(face.subtitle));
  update();
}

void Card::setMessages(const QString& failure, const QString& notes) {
  failure_->say(failure);
  notes_->say(notes);
}

QRect Card::headerRect() const {
  return {0, 0, width(), header_->geometry().bottom() + 8};
}

void Card::addBody(QWidget* body) {
  layout_->insertWidget(1, body);
}

void Card::setProgress(std::optional<double> fraction) {
  if (std::exchange(progress_, fraction) != fraction) update();
}

void Card::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const QColor fill = colourOf(face_.selected || underMouse() ? Tone::RaisedCard : Tone::Card, palette());
  const QColor accent = colourOf(hasFocus() ? Tone::AccentText : Tone::Accent, palette());
  painter.setPen(face_.selected ? blend(fill, accent, hasFocus() ? 1 : 0.7) : fill);
  painter.setBrush(fill);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
  paintBadge(painter);

  if (!progress_) return;
  QRectF bar(kCardPadding + kTitleIndent, header_->geometry().bottom() + 3, header_->width() - kTitleIndent,
             3);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colourOf(Tone::Line, palette()));
  painter.drawRoundedRect(bar, 1.5, 1.5);
  bar.setWidth(bar.width() * std::clamp(*progress_, 0.0, 1.0));
  painter.setBrush(colourOf(Tone::Accent, palette()));
  painter.drawRoundedRect(bar, 1.5, 1.5);
}

void Card::paintBadge(QPainter& painter) const {
  const QRectF badge(kCardPadding, header_->y() + (title_->height() - kBadgeSide) / 2.0, kBadgeSide,
                     kBadgeSide);
  const bool hollow = (face_.idle || face_.switched_off) && !face_.failed && !face_.selected;
  const QColor colour = colourOf(face_.failed     ? Tone::Failure
                                 : face_.selected ? Tone::Accent
                                                  : Tone::Line,
                                 palette());
  painter.setPen(colour);
  painter.setBrush(hollow ? QBrush() : QBrush(colour));
  painter.drawEllipse(badge.adjusted(0.5, 0.5, -0.5, -0.5));

  const QColor ink = face_.failed     ? palette().color(QPalette::Window)
                     : face_.selected ? palette().color(QPalette::HighlightedText)
                                      : colourOf(hollow ? Tone::QuietText : Tone::Text, palette());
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
