#include "ui/theme/theme.h"

#include <QApplication>
#include <QPalette>
#include <QToolTip>
#include <array>

#include "ui/theme/flat_style.h"
#include "ui/theme/icons.h"

namespace lamina::ui::theme {
namespace {

constexpr Colours kDarkColours{.field{23, 26, 30},
                               .stripe{27, 30, 35},
                               .window{32, 35, 41},
                               .card{39, 43, 50},
                               .raised_card{44, 48, 56},
                               .button{56, 61, 71},
                               .line{66, 72, 83},
                               .seam{17, 19, 22},
                               .faint_text{98, 105, 117},
                               .dim_text{148, 156, 169},
                               .text{222, 226, 232},
                               .accent{74, 144, 217},
                               .lit{50, 88, 130},
                               .accent_text{140, 184, 232},
                               .good{98, 196, 140},
                               .warning{232, 182, 86},
                               .error{240, 122, 112},
                               .warning_ground{62, 54, 36},
                               .error_ground{70, 40, 42}};

constexpr Colours kLightColours{.field{254, 254, 255},
                                .stripe{246, 247, 250},
                                .window{238, 240, 244},
                                .card{248, 249, 251},
                                .raised_card{253, 253, 254},
                                .button{220, 224, 231},
                                .line{198, 204, 213},
                                .seam{206, 211, 219},
                                .faint_text{156, 163, 175},
                                .dim_text{90, 98, 112},
                                .text{30, 34, 41},
                                .accent{44, 118, 204},
                                .lit{192, 215, 243},
                                .accent_text{22, 92, 174},
                                .good{28, 138, 80},
                                .warning{158, 104, 0},
                                .error{190, 46, 38},
                                .warning_ground{252, 240, 204},
                                .error_ground{252, 224, 221}};

constexpr std::array kPlaces = {
    &Colours::field,       &Colours::stripe,         &Colours::window,      &Colours::card,
    &Colours::raised_card, &Colours::button,         &Colours::line,        &Colours::seam,
    &Colours::faint_text,  &Colours::dim_text,       &Colours::text,        &Colours::accent,
    &Colours::lit,         &Colours::accent_text,    &Colours::good,        &Colours::warning,
    &Colours::error,       &Colours::warning_ground, &Colours::error_ground};
static_assert(kPlaces.size() * sizeof(QColor) == sizeof(Colours));

QPalette paletteOfLook() {
  QPalette palette(kText, kButton, kLine.lighter(130), kSeam, kLine, kText, Qt::white, kField, kWindow);
  palette.setColor(QPalette::AlternateBase, kStripe);
  palette.setColor(QPalette::ButtonText, kText);
  palette.setColor(QPalette::Highlight, kLit);
  palette.setColor(QPalette::HighlightedText, kText);
  palette.setColor(QPalette::Link, kAccentText);
  palette.setColor(QPalette::PlaceholderText, kDimText);
  palette.setColor(QPalette::ToolTipBase, kButton);
  palette.setColor(QPalette::ToolTipText, kText);
  for (const QPalette::ColorRole role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::Highlight}) {
    palette.setColor(QPalette::Disabled, role, kFaintText);
  }
  return palette;
}

/// The colours that a widget was given for itself do not follow the application's.
void recolourOwnPalette(QWidget& widget) {
  QPalette palette = widget.palette();
  for (const QPalette::ColorGroup group : {QPalette::Active, QPalette::Inactive, QPalette::Disabled}) {
    for (int index = 0; index < QPalette::NColorRoles; ++index) {
      const auto role = static_cast<QPalette::ColorRole>(index);
      if (role != QPalette::NoRole && palette.isBrushSet(group, role))
        palette.setColor(group, role, inCurrentLook(palette.color(group, role)));
    }
  }
  widget.setPalette(palette);
}

}  // namespace

constinit Colours current_colours = kDarkColours;

void apply(Look look) {
  QApplication::setStyle(new FlatStyle);
  setLook(look);
  QApplication::setAttribute(Qt::AA_DontShowIconsInMenus);
  QApplication::setWindowIcon(icon(Icon::Lamina));
}

Look look() {
  return kWindow == kDarkColours.window ? Look::Dark : Look::Light;
}

void setLook(Look look) {
  current_colours = look == Look::Dark ? kDarkColours : kLightColours;
  const QPalette palette = paletteOfLook();
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
  for (QWidget* widget : QApplication::allWidgets()) {
    if (widget->testAttribute(Qt::WA_SetPalette)) recolourOwnPalette(*widget);
    widget->update();
  }
}

QColor inCurrentLook(const QColor& colour) {
  for (const auto place : kPlaces) {
    if (colour == kDarkColours.*place || colour == kLightColours.*place) return current_colours.*place;
  }
  return colour;
}

QColor hovered(const QColor& face) {
  return look() == Look::Dark ? face.lighter(120) : face.darker(106);
}

QColor knobFace() {
  return look() == Look::Dark ? kText : kField;
}

QColor knobRim() {
  return look() == Look::Dark ? kWindow : kFaintText;
}

void dim(QWidget& widget) {
  QPalette palette = widget.palette();
  palette.setColor(QPalette::ButtonText, kDimText);
  widget.setPalette(palette);
}

}  // namespace lamina::ui::theme
