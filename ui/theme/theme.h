#pragma once

#include <QColor>

#include "core/stack_info.h"

class QWidget;

namespace lamina::ui::theme {

enum class Look : std::uint8_t { Dark, Light };

/// No colour is in two places among the looks, so that inCurrentLook() can tell its place.
struct Colours {
  QColor field, stripe, window, card, raised_card, button, line, seam;
  QColor faint_text, dim_text, text;
  QColor accent, lit, accent_text;
  QColor good, warning, error, warning_ground, error_ground;
};

/// Like its palette, these belong to the application. Only setLook() changes them.
extern Colours current_colours;

inline constexpr const QColor& kField = current_colours.field;
/// Every other row of a list.
inline constexpr const QColor& kStripe = current_colours.stripe;
inline constexpr const QColor& kWindow = current_colours.window;
inline constexpr const QColor& kCard = current_colours.card;
inline constexpr const QColor& kRaisedCard = current_colours.raised_card;
inline constexpr const QColor& kButton = current_colours.button;
inline constexpr const QColor& kLine = current_colours.line;
/// Between panels.
inline constexpr const QColor& kSeam = current_colours.seam;
inline constexpr const QColor& kFaintText = current_colours.faint_text;
inline constexpr const QColor& kDimText = current_colours.dim_text;
inline constexpr const QColor& kText = current_colours.text;
inline constexpr const QColor& kAccent = current_colours.accent;
/// The face of what is switched on.
inline constexpr const QColor& kLit = current_colours.lit;
inline constexpr const QColor& kAccentText = current_colours.accent_text;
inline constexpr const QColor& kGood = current_colours.good;
inline constexpr const QColor& kWarning = current_colours.warning;
inline constexpr const QColor& kError = current_colours.error;
inline constexpr const QColor& kWarningGround = current_colours.warning_ground;
inline constexpr const QColor& kErrorGround = current_colours.error_ground;

// The canvas is dark in either look, so that faint voxels can be seen. What is drawn on it takes these.
inline constexpr Rgb kCanvasRgb{16, 18, 21};
inline constexpr QColor kCanvas{kCanvasRgb.red, kCanvasRgb.green, kCanvasRgb.blue};
inline constexpr QColor kCanvasText{223, 227, 233};
inline constexpr QColor kCanvasDimText{149, 157, 170};
inline constexpr QColor kCanvasError{241, 123, 113};

inline constexpr int kScrollBarWidth = 11;

inline QColor colourOf(Rgb colour) {
  return {colour.red, colour.green, colour.blue};
}

/// Gives the application its style, colours and icon.
void apply(Look look = Look::Dark);

Look look();
/// Recolours the widgets that there are.
void setLook(Look look);
/// For a colour that was kept from either look, the one that has its place now. Others stay as they are.
QColor inCurrentLook(const QColor& colour);
/// A face under the pointer.
QColor hovered(const QColor& face);

/// The handle of a slider is light in either look.
QColor knobFace();
QColor knobRim();

/// For a button of the second rank.
void dim(QWidget& widget);

}  // namespace lamina::ui::theme
