#include "ui/widgets/arrange.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QScrollArea>
#include <QSplitter>
#include <algorithm>

namespace lamina::ui {

namespace {

class FittedScrollArea : public QScrollArea {
 public:
  explicit FittedScrollArea(QWidget* content) {
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    setWidgetResizable(true);
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setWidget(content);
  }

  QSize sizeHint() const override { return widget()->sizeHint(); }
  QSize minimumSizeHint() const override { return {0, std::min(sizeHint().height(), 80)}; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    if (watched == widget() && event->type() == QEvent::LayoutRequest) updateGeometry();
    return QScrollArea::eventFilter(watched, event);
  }
  // The arrows are for the image.
  void keyPressEvent(QKeyEvent* event) override { event->ignore(); }
};

}  // namespace

QWidget* hairline() {
  auto* line = new QWidget;
  line->setFixedHeight(1);
  line->setBackgroundRole(QPalette::Dark);
  line->setAutoFillBackground(true);
  return line;
}

QWidget* columnOf(std::initializer_list<QWidget*> widgets, const QWidget* growing) {
  auto* column = new QWidget;
  auto* layout = new QVBoxLayout(column);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget* widget : widgets) layout->addWidget(widget, widget == growing ? 1 : 0);
  return column;
}

QWidget* scrollingIfShort(QWidget* content) {
  return new FittedScrollArea(content);
}

QSplitter* sideBySide(QWidget* growing, QWidget* panel, int panel_width) {
  auto* splitter = new QSplitter;
  splitter->addWidget(growing);
  splitter->addWidget(panel);
  splitter->setHandleWidth(1);
  splitter->setCollapsible(0, false);
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({1, panel_width});
  return splitter;
}

}  // namespace lamina::ui
