#pragma once

#include <initializer_list>

class QSplitter;
class QWidget;

// Panels next to each other, with no margins.
namespace lamina::ui {

/// A seam between two rows.
QWidget* hairline();
/// `growing` gets all the spare height.
QWidget* columnOf(std::initializer_list<QWidget*> widgets, const QWidget* growing);
/// As tall as `content`, or with a scroll bar where there is less room.
QWidget* scrollingIfShort(QWidget* content);
/// `growing` gets all the spare width.
QSplitter* sideBySide(QWidget* growing, QWidget* panel, int panel_width);

}  // namespace lamina::ui
