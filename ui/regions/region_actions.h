#pragma once

#include "ui/files/errand.h"
#include "ui/regions/region_meter.h"
#include "ui/regions/region_tool.h"

class QAction;
class QMenu;

namespace lamina::ui {

class RecipeDocument;

/// The commands for regions, and their menu.
class RegionActions : public QObject {
  Q_OBJECT

 public:
  /// What the buttons of the panels trigger.
  struct Commands {
    /// The hand, and then one for each kind.
    QList<QAction*> tools{};
    /// Checked while the panel is wanted.
    QAction* panel = nullptr;
    QAction* properties = nullptr;
    QAction* pin = nullptr;
    QAction* crop = nullptr;
    QAction* remove = nullptr;
    QAction* load = nullptr;
    QAction* save = nullptr;
    QAction* copy_statistics = nullptr;
    QAction* export_statistics = nullptr;
    QAction* copy_plot = nullptr;
    QAction* export_plot = nullptr;
  };

  RegionActions(Viewer& viewer, RecipeDocument& recipe, RegionScene& scene, RegionTool& tool,
                RegionMeter& meter, QWidget* window);

  QMenu* menu() const { return menu_; }
  const Commands& commands() const { return commands_; }
  /// What can be done to the selected regions, at a point of the screen.
  void showMenu(const QPoint& position);
  /// Adds the regions of ImageJ's files.
  void load(const std::vector<std::filesystem::path>& paths);
  bool busy() const { return loading_.busy() || writing_.busy() || waiting_ != nullptr; }

 signals:
  void message(const QString& text);
  void failed(const QString& text);
  /// The plot is to show the share of foreground.
  void foregroundWanted();

 private:
  using TableUse = std::function<void(const std::shared_ptr<const Table>& table)>;

  void addTools();
  void addEditCommands();
  void addPlotCommands();
  void addFileCommands();
  void refresh();
  /// Goes back to XY, since only that has regions.
  void showPanel();
  void refreshPanel();

  void selectWholeSlice();
  void editProperties();
  void togglePins();
  void crop();
  /// The selected ones that hold pixels, as the document has them. If there are none, it tells the user.
  regions::Regions chosenAreas();
  void clearOutside();
  void thresholdWithin();
  void save();
  QString proposal(const QString& ending) const;
  void copyTable(bool of_plot);
  void exportTable(bool of_plot);
  /// Hands over the table as soon as it is of the recipe and the regions as they are.
  void withTable(bool of_plot, const TableUse& use);
  void resume();

  Viewer& viewer_;
  RecipeDocument& recipe_;
  RegionScene& scene_;
  RegionTool& tool_;
  RegionMeter& meter_;
  QWidget* window_;
  QMenu* menu_;
  Commands commands_;
  QList<QAction*> need_picture_;
  QList<QAction*> need_selection_;
  QList<QAction*> need_area_;
  QAction* along_z_ = nullptr;
  QAction* along_time_ = nullptr;
  std::size_t known_regions_ = 0;
  /// Also while another view than XY has put the panel away.
  bool wants_panel_ = false;
  /// Files that came before the stack's first picture.
  std::vector<std::filesystem::path> early_paths_;
  /// Says whether it has been able to do its work.
  std::function<bool()> waiting_;
  Errand loading_;
  Errand writing_;
};

}  // namespace lamina::ui
