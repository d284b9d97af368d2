#pragma once

#include <QColor>

#include "core/stack_info.h"

class QWidget;

namespace lamina::ui::theme {

inline constexpr Rgb kCanvasRgb{16, 18, 21};
inline constexpr QColor kCanvas{kCanvasRgb.red, kCanvasRgb.green, kCanvasRgb.blue};
inline constexpr QColor kField{23, 26, 30};
inline constexpr QColor kWindow{32, 35, 41};
inline constexpr QColor kCard{39, 43, 50};
inline constexpr QColor kRaisedCard{44, 48, 56};
inline constexpr QColor kButton{56, 61, 71};
inline constexpr QColor kLine{66, 72, 83};
inline constexpr QColor kFaintText{98, 105, 117};
inline constexpr QColor kDimText{148, 156, 169};
inline constexpr QColor kText{222, 226, 232};
inline constexpr QColor kAccent{74, 144, 217};
/// The face of what is switched on.
inline constexpr QColor kLit{50, 88, 130};
inline constexpr QColor kAccentText{140, 184, 232};
inline constexpr QColor kGood{98, 196, 140};
inline constexpr QColor kWarning{232, 182, 86};
inline constexpr QColor kError{240, 122, 112};

inline constexpr int kScrollBarWidth = 11;

inline QColor colourOf(Rgb colour) {
  return {colour.red, colour.green, colour.blue};
}

/// Gives the application its style, colours and icon.
void apply();

/// For a button of the second rank.
void dim(QWidget& widget);

}  // namespace lamina::ui::theme
