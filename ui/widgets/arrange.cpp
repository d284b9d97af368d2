#include "ui/widgets/arrange.h"

#include <QBoxLayout>
#include <QSplitter>

namespace lamina::ui {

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
