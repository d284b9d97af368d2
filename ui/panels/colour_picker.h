#pragma once

#include <QWidget>

#include "figure/look/appearance.h"

class QComboBox;

namespace lamina::ui {

/// A picture of a colour map, for a list.
QIcon swatchOf(const ColourMap& colours);

/// Chooses a channel's colour map: one of the list, any colour, or an ImageJ .lut file.
class ColourPicker : public QWidget {
  Q_OBJECT

 public:
  ColourPicker();

  /// `style` has its defaults filled in.
  void present(const ChannelStyle& style, const std::optional<ColourMap>& of_file);
  void askForColour();
  void askForLut();

 signals:
  /// As the members of ChannelStyle.
  void chosen(const std::string& colour_map, const std::optional<lamina::ColourMap>& lut);
  void failed(const QString& reason);

 private:
  void fillList();

  QComboBox* list_;
  std::optional<ColourMap> of_file_;
  /// The last colour or .lut file, which stays in the list while others are tried.
  ChannelStyle own_;
  QColor brightest_;
};

}  // namespace lamina::ui
