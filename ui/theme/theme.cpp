#include "ui/theme/theme.h"

#include <QApplication>
#include <QPalette>
#include <QToolTip>

#include "ui/theme/flat_style.h"
#include "ui/theme/icons.h"

namespace lamina::ui::theme {

void apply() {
  QApplication::setStyle(new FlatStyle);
  QPalette palette(kText, kButton, kLine.lighter(130), kCanvas, kLine, kText, Qt::white, kField, kWindow);
  palette.setColor(QPalette::AlternateBase, kField.lighter(118));
  palette.setColor(QPalette::ButtonText, kText);
  palette.setColor(QPalette::Highlight, kAccent);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, kAccentText);
  palette.setColor(QPalette::PlaceholderText, kDimText);
  palette.setColor(QPalette::ToolTipBase, kButton);
  palette.setColor(QPalette::ToolTipText, kText);
  for (const QPalette::ColorRole role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::Highlight}) {
    palette.setColor(QPalette::Disabled, role, kFaintText);
  }
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
  QApplication::setAttribute(Qt::AA_DontShowIconsInMenus);
  QApplication::setWindowIcon(icon(Icon::Lamina));
}

void dim(QWidget& widget) {
  QPalette palette = widget.palette();
  palette.setColor(QPalette::ButtonText, kDimText);
  widget.setPalette(palette);
}

}  // namespace lamina::ui::theme
