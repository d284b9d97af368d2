#pragma once

#include <QWidget>
#include <filesystem>

#include "ui/regions/region_document.h"

class QMenu;

namespace lamina::ui {

class RecipeDocument;
class RegionActions;
class RegionMeter;
class RegionTool;
class SliceView;
class Viewer;

/// All that a page has for regions, put together.
class RegionDesk : public QObject {
  Q_OBJECT

 public:
  RegionDesk(Viewer& viewer, RecipeDocument& recipe, RegionDocument& document, SliceView& view,
             QWidget* page);

  QMenu* menu() const;
  /// `image` with the tools on its left. Call it once.
  QWidget* withTools(QWidget* image);
  /// The statistics and the plot. It is hidden while it is not wanted, and the caller gives it a parent.
  QWidget* panel() const { return panel_; }
  /// Adds the regions of ImageJ's files.
  void load(const std::vector<std::filesystem::path>& paths);
  bool busy() const;

 signals:
  void message(const QString& text);
  void failed(const QString& text);

 private:
  RegionTool* tool_;
  RegionMeter* meter_;
  RegionActions* actions_;
  QWidget* strip_;
  QWidget* panel_;
};

}  // namespace lamina::ui
