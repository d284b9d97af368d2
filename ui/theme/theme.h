#pragma once

#include <QColor>

#include "core/stack_info.h"

class QWidget;

namespace lamina::ui::theme {

inline constexpr Rgb kCanvasRgb{16, 18, 21};
inline constexpr QColor kCanvas{kCanvasRgb.red, kCanvasRgb.green, kCanvasRgb.blue};
inline constexpr QColor kField{23, 26, 30};
inline constexpr QColor kWindow{32, 35, 41};
inline constexpr QColor kCard{41, 45, 52};
inline constexpr QColor kButton{52, 57, 66};
inline constexpr QColor kLine{58, 63, 73};
inline constexpr QColor kFaintText{98, 105, 117};
inline constexpr QColor kDimText{148, 156, 169};
inline constexpr QColor kText{222, 226, 232};
inline constexpr QColor kAccent{74, 144, 217};
inline constexpr QColor kGood{98, 196, 140};
inline constexpr QColor kWarning{232, 182, 86};
inline constexpr QColor kError{240, 122, 112};

/// Gives the application its style, colours and icon.
void apply();

/// For text of the second rank.
void dim(QWidget& widget);
void embolden(QWidget& widget);

}  // namespace lamina::ui::theme
