#pragma once

#include <QIcon>

namespace lamina::ui::theme {

enum class Icon : std::uint8_t {
  Lamina,
  Open,
  Save,
  Figure,
  Compare,
  Columns,
  Link,
  Fit,
  ActualSize,
  Upward,
  ZoomIn,
  ZoomOut,
  PlaneXy,
  PlaneXz,
  PlaneYz,
  Orthogonal,
  Oblique,
  Volume,
  Play,
  Pause,
  Close,
  Plus,
  Dots,
  Undo,
  Redo,
  Folded,
  Unfolded,
  Info,
  Back,
  Up,
  Folder,
  NewFolder,
  File,
  List,
  Table,
  Plot,
  Copy,
  Filter,
  Merge,
  Bin,
  Pointer,
  Rectangle,
  Ellipse,
  Polygon,
  Freehand,
  Line,
  Points,
  Curve,
  Pencil,
  Pin,
  Crop,
  Warning,
  Failure
};

/// Painted when needed, so it is sharp at any scale.
QIcon icon(Icon which);

}  // namespace lamina::ui::theme
