#include "ui/theme/flat_style.h"

#include <QPainter>
#include <QStyleOption>

#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

namespace lamina::ui::theme {
namespace {

void paintRounded(QPainter& painter, const QRectF& rect, const QColor& fill,
                  const QColor& outline = Qt::transparent, double radius = 4) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(outline);
  painter.setBrush(fill);
  painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
  painter.restore();
}

void paintStroke(QPainter& painter, const QPolygonF& points, const QPointF& origin, const QColor& colour) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(colour, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(points.translated(origin));
  painter.restore();
}

bool has(const QStyleOption& option, QStyle::StateFlag flag) {
  return option.state.testFlag(flag);
}

bool isHovered(const QStyleOption& option) {
  return has(option, QStyle::State_MouseOver) && has(option, QStyle::State_Enabled);
}

QColor focusOutline(const QStyleOption& option, const QColor& otherwise = Qt::transparent) {
  return has(option, QStyle::State_HasFocus) && has(option, QStyle::State_KeyboardFocusChange) ? kAccent
                                                                                               : otherwise;
}

void paintButton(QPainter& painter, const QStyleOption& option) {
  QColor fill = has(option, QStyle::State_Enabled) ? kButton : kCard;
  if (has(option, QStyle::State_On) && has(option, QStyle::State_Enabled)) fill = kLit;
  if (has(option, QStyle::State_Sunken)) fill = fill.darker(115);
  paintRounded(painter, option.rect, isHovered(option) ? hovered(fill) : fill, focusOutline(option));
}

void paintCheckBox(QPainter& painter, const QStyleOption& option) {
  const bool on = has(option, QStyle::State_On);
  const QColor fill = !on ? kField : has(option, QStyle::State_Enabled) ? kAccent : kFaintText;
  paintRounded(painter, option.rect, fill, on ? fill : isHovered(option) ? kDimText : kFaintText, 3);
  if (on)
    paintStroke(painter, {{-3.2, 0.2}, {-1, 2.6}, {3.2, -2.6}}, QRectF(option.rect).center(), Qt::white);
}

void paintSlider(QPainter& painter, const QStyleOptionSlider& option, const QRectF& handle) {
  const QPointF knob(handle.center().x(), QRectF(option.rect).center().y());
  QRectF track(option.rect.left() + 2, knob.y() - 2.5, option.rect.width() - 4, 5);
  paintRounded(painter, track, kLine, Qt::transparent, 2);
  track.setRight(knob.x());
  if (has(option, QStyle::State_Enabled)) paintRounded(painter, track, kAccent, Qt::transparent, 2);
  const QColor lit = knobFace();
  const QColor fill = !has(option, QStyle::State_Enabled) ? kFaintText
                      : isHovered(option)                 ? hovered(lit)
                                                          : lit;
  paintRounded(painter, {knob - QPointF(7, 7), QSizeF(14, 14)}, fill, focusOutline(option, knobRim()), 7);
}

void paintTab(QPainter& painter, const QStyleOption& option) {
  if (has(option, QStyle::State_Selected)) {
    painter.fillRect(option.rect, kWindow);
    painter.fillRect(QRect(option.rect.topLeft(), QSize(option.rect.width(), 2)), kAccent);
  } else if (isHovered(option)) {
    painter.fillRect(option.rect, hovered(kSeam));
  }
}

}  // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion") {}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
      return paintButton(*painter, *option);
    case PE_PanelLineEdit:
      if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
          frame && frame->lineWidth > 0) {
        paintRounded(*painter, option->rect, option->palette.color(QPalette::Base),
                     has(*option, State_HasFocus) ? kAccent : kLine);
      }
      return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
      return paintCheckBox(*painter, *option);
    case PE_PanelMenu:
      painter->fillRect(option->rect, kLine);
      return painter->fillRect(option->rect.adjusted(1, 1, -1, -1), kCard);
    case PE_FrameStatusBarItem:
    case PE_PanelStatusBar:
      return;
    default:
      return QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
  if (element == CE_ProgressBarGroove) return paintRounded(*painter, option->rect, kLine, Qt::transparent, 2);
  if (const auto* bar = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
      bar != nullptr && element == CE_ProgressBarContents && bar->maximum > bar->minimum) {
    QRectF done = option->rect;
    done.setWidth(done.width() * (bar->progress - bar->minimum) / (bar->maximum - bar->minimum));
    if (done.width() > 1) paintRounded(*painter, done, kAccent, Qt::transparent, 2);
    return;
  }
  if (element == CE_HeaderSection || element == CE_HeaderEmptyArea)
    return painter->fillRect(option->rect, kRaisedCard);
  if (element == CE_TabBarTabShape) return paintTab(*painter, *option);
  if (element == CE_Splitter) return painter->fillRect(option->rect, kSeam);
  if (const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
      item != nullptr && element == CE_MenuItem) {
    if (item->menuItemType == QStyleOptionMenuItem::Separator) {
      return painter->fillRect(
          QRect(option->rect.left() + 8, option->rect.center().y(), option->rect.width() - 16, 1), kLine);
    }
  }
  if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
      button != nullptr && element == CE_ToolButtonLabel &&
      button->toolButtonStyle == Qt::ToolButtonTextBesideIcon) {
    // Qt leaves all the spare room after the caption.
    QStyleOptionToolButton inset = *button;
    inset.rect.translate(3, 0);
    return QProxyStyle::drawControl(element, &inset, painter, widget);
  }
  if (element == CE_MenuBarEmptyArea) return painter->fillRect(option->rect, kWindow);
  if (const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
      item != nullptr && element == CE_MenuBarItem) {
    painter->fillRect(option->rect, kWindow);
    if (has(*option, State_Selected)) paintRounded(*painter, option->rect, kButton);
    const int mnemonic = has(*option, State_HasFocus) ? Qt::TextShowMnemonic : Qt::TextHideMnemonic;
    return drawItemText(painter, option->rect, Qt::AlignCenter | mnemonic, option->palette,
                        has(*option, State_Enabled), item->text, QPalette::Text);
  }
  QProxyStyle::drawControl(element, option, painter, widget);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
  const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
  if (control == CC_Slider && slider != nullptr && slider->orientation == Qt::Horizontal) {
    paintSlider(*painter, *slider, subControlRect(control, option, SC_SliderHandle, widget));
  } else if (control == CC_ScrollBar && slider != nullptr) {
    painter->fillRect(option->rect, kWindow);
    if (slider->minimum == slider->maximum) return;
    const QRect thumb = subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
    paintRounded(*painter, thumb, isHovered(*option) ? kDimText : kFaintText, Qt::transparent, 3);
  } else if (control == CC_SpinBox) {
    paintRounded(*painter, option->rect, kField, has(*option, State_HasFocus) ? kAccent : kLine);
    const auto middle = [&](SubControl part) {
      return QRectF(subControlRect(control, option, part, widget)).center();
    };
    paintStroke(*painter, {{-3, 2}, {0, -1}, {3, 2}}, middle(SC_SpinBoxUp), kDimText);
    paintStroke(*painter, {{-3, -2}, {0, 1}, {3, -2}}, middle(SC_SpinBoxDown), kDimText);
  } else if (control == CC_ComboBox) {
    paintButton(*painter, *option);
    const QRectF arrow = subControlRect(control, option, SC_ComboBoxArrow, widget);
    paintStroke(*painter, {{-3.5, -1.5}, {0, 2}, {3.5, -1.5}}, arrow.center(), kDimText);
  } else {
    QProxyStyle::drawComplexControl(control, option, painter, widget);
  }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const {
  const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
  if (control != CC_ScrollBar || bar == nullptr)
    return QProxyStyle::subControlRect(control, option, part, widget);
  // The arrow buttons are pushed out at both ends.
  const QPoint button =
      bar->orientation == Qt::Horizontal ? QPoint(kScrollBarWidth, 0) : QPoint(0, kScrollBarWidth);
  QStyleOptionSlider longer = *bar;
  longer.rect.setBottomRight(longer.rect.bottomRight() + 2 * button);
  return QProxyStyle::subControlRect(control, &longer, part, widget).translated(-button);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const {
  if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
      type == CT_ToolButton && button != nullptr && button->text.isEmpty()) {
    return button->iconSize + QSize(8, 8);
  }
  return QProxyStyle::sizeFromContents(type, option, contents, widget) +
         QSize(0, type == CT_MenuItem ? 3 : 0);
}

QIcon FlatStyle::standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const {
  // Every menu bar asks for this one, and Qt's own would be decoded from files.
  if (which == SP_ToolBarHorizontalExtensionButton) return icon(Icon::Dots);
  const std::initializer_list<std::pair<StandardPixmap, Icon>> of_file_dialog = {
      {SP_ArrowBack, Icon::Back},          {SP_ArrowForward, Icon::Folded},
      {SP_FileDialogToParent, Icon::Up},   {SP_FileDialogNewFolder, Icon::NewFolder},
      {SP_FileDialogListView, Icon::List}, {SP_FileDialogDetailedView, Icon::Table},
      {SP_ComputerIcon, Icon::Folder},     {SP_DirHomeIcon, Icon::Folder},
      {SP_DriveHDIcon, Icon::Folder},      {SP_DirIcon, Icon::Folder},
      {SP_DirLinkIcon, Icon::Folder},      {SP_FileIcon, Icon::File},
      {SP_FileLinkIcon, Icon::File}};
  for (const auto& [standard, own] : of_file_dialog) {
    if (standard == which) return icon(own);
  }
  return QProxyStyle::standardIcon(which, option, widget);
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  if (metric == PM_ScrollBarExtent) return kScrollBarWidth;
  if (metric == PM_MenuVMargin) return 4;
  if (metric == PM_MenuBarHMargin) return 4;
  return QProxyStyle::pixelMetric(metric, option, widget);
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* answer) const {
  switch (hint) {
    case SH_Slider_AbsoluteSetButtons:
      return Qt::LeftButton;
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
      return 0;
    default:
      return QProxyStyle::styleHint(hint, option, widget, answer);
  }
}

}  // namespace lamina::ui::theme
