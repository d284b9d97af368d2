#include "ui/regions/region_actions.h"

#include <QActionGroup>
#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QMenu>
#include <QUndoStack>
#include <numeric>

#include "core/text.h"
#include "pipeline/table_file.h"
#include "regions/roi_file.h"
#include "ui/commands/command_palette.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/files/preferences.h"
#include "ui/recipe/recipe_document.h"
#include "ui/recipe/step_text.h"
#include "ui/regions/region_dialog.h"
#include "ui/regions/region_steps.h"
#include "ui/text.h"
#include "ui/theme/icons.h"
#include "ui/views/sight_actions.h"

namespace lamina::ui {
namespace {

bool isPinned(const regions::Region& region) {
  return region.z || region.t;
}

}  // namespace

RegionActions::RegionActions(Viewer& viewer, RecipeDocument& recipe, RegionScene& scene, RegionTool& tool,
                             RegionMeter& meter, QWidget* window)
    : QObject(window),
      viewer_(viewer),
      recipe_(recipe),
      scene_(scene),
      tool_(tool),
      meter_(meter),
      window_(window),
      menu_(new QMenu(tr("&Regions"), window)) {
  addTools();
  menu_->addSeparator();
  addEditCommands();
  menu_->addSeparator();
  addPlotCommands();
  menu_->addSeparator();
  addFileCommands();

  connect(&scene_, &RegionScene::changed, this, &RegionActions::refresh);
  connect(&tool_, &RegionTool::menuRequested, this, &RegionActions::showMenu);
  connect(&viewer_, &Viewer::changed, this, &RegionActions::resume);
  connect(&viewer_, &Viewer::changed, this, &RegionActions::refreshPanel);
  connect(&meter_, &RegionMeter::statisticsChanged, this, &RegionActions::resume);
  connect(&meter_, &RegionMeter::plotChanged, this, &RegionActions::resume);
  for (const Errand* errand : {&loading_, &writing_})
    connect(errand, &Errand::failed, this, &RegionActions::failed);
  refresh();
}

void RegionActions::addTools() {
  using enum regions::Kind;
  QMenu* tools = menu_->addMenu(tr("&Tool"));
  auto* group = new QActionGroup(this);
  const auto add = [&](std::optional<regions::Kind> kind, const QString& text, const QString& key,
                       theme::Icon icon, const QString& tip) {
    QAction* action = addCommand(*tools, text, {key}, tip, [this, kind] {
      tool_.setKind(kind);
      if (kind) viewer_.editView([](ViewState& view) { view.sight.cut.view = views::View::XY; });
    });
    action->setIcon(theme::icon(icon));
    action->setCheckable(true);
    action->setChecked(!kind);
    commands_.tools << group->addAction(action);
  };
  add({}, tr("&Pan and Select"), "H", theme::Icon::Pointer, tr("Drag to pan. Click a region to select it"));
  add(Rectangle, tr("&Rectangle"), "R", theme::Icon::Rectangle,
      tr("Drag a rectangle. Shift makes it square"));
  add(Ellipse, tr("&Ellipse"), "E", theme::Icon::Ellipse, tr("Drag an ellipse. Shift makes it a circle"));
  add(Polygon, tr("Poly&gon"), "G", theme::Icon::Polygon,
      tr("Click the corners of a polygon, and double-click the last"));
  add(Freehand, tr("&Freehand"), "F", theme::Icon::Freehand, tr("Drag around an area"));
  add(Line, tr("Li&ne"), "N", theme::Icon::Line,
      tr("Drag a straight line, or click along a bent one and double-click its end"));
  add(Points, tr("P&oints"), "P", theme::Icon::Points, tr("Click to mark points. Esc begins a new set"));
  need_picture_ << commands_.tools;
}

void RegionActions::addEditCommands() {
  need_picture_ << addCommand(*menu_, tr("&Whole Slice"), {"A"},
                              tr("Add a rectangle around all of the slice"), [this] { selectWholeSlice(); });
  need_picture_ << addCommand(*menu_, tr("Select &All Regions"), {}, {}, [this] {
    RegionScene::Selection all(scene_.placed().size());
    std::iota(all.begin(), all.end(), 0);
    scene_.document().select(all);
  });
  need_selection_ << addCommand(*menu_, tr("Select &None"), {"Shift+A"}, {},
                                [this] { scene_.document().select({}); });
  commands_.properties = addCommand(*menu_, tr("Name and Si&ze…"), {"Y"},
                                    tr("Type the region's name, place and size, or a line's width"),
                                    [this] { editProperties(); });
  commands_.pin =
      addCommand(*menu_, tr("P&in to This Slice"), {}, tr("Pin to this slice and time point, or show on all"),
                 [this] { togglePins(); });
  commands_.crop =
      addCommand(*menu_, tr("&Crop to Region"), {"Shift+X", "Ctrl+Shift+X"},
                 tr("Crop to the selected regions, with a step of the recipe"), [this] { crop(); });
  need_area_ << addCommand(*menu_, tr("Clear &Outside"), {},
                           tr("Clear all but the selected areas, with a step of the recipe"),
                           [this] { clearOutside(); });
  need_area_ << addCommand(
      *menu_, tr("T&hreshold Within Region"), {},
      tr("Choose the threshold from the selected areas alone, as for the porosity of a round core"),
      [this] { thresholdWithin(); });
  commands_.remove = addCommand(*menu_, tr("&Delete Region"), {}, tr("Delete the selected regions (Delete)"),
                                [this] { scene_.removeSelected(); });
  commands_.pin->setCheckable(true);
  commands_.properties->setIcon(theme::icon(theme::Icon::Pencil));
  commands_.pin->setIcon(theme::icon(theme::Icon::Pin));
  commands_.crop->setIcon(theme::icon(theme::Icon::Crop));
  commands_.remove->setIcon(theme::icon(theme::Icon::Bin));
  need_selection_ << commands_.crop << commands_.remove;
}

void RegionActions::addPlotCommands() {
  commands_.panel = addCommand(*menu_, tr("Show &Statistics"), {"T", "M"},
                               tr("Show the regions' statistics and plot"), [this] {
                                 wants_panel_ = commands_.panel->isChecked();
                                 if (wants_panel_) showPanel();
                               });
  commands_.panel->setIcon(theme::icon(theme::Icon::Curve));
  commands_.panel->setCheckable(true);
  commands_.panel->setProperty(CommandPalette::kOtherNames, QStringList{"Measure", "ROI Manager"});
  connect(commands_.panel, &QAction::toggled, &meter_, &RegionMeter::setActive);
  const auto plot = [this](regions::Along along) {
    return [this, along] {
      showPanel();
      meter_.setAlong(along);
    };
  };
  need_picture_ << addCommand(*menu_, tr("&Plot Profile"), {"K"}, {}, plot(regions::Along::Profile));
  along_z_ = addCommand(*menu_, tr("Plot Thro&ugh Z"), {"Shift+K"}, {}, plot(regions::Along::Z));
  along_time_ = addCommand(*menu_, tr("Plot Through Ti&me"), {"Shift+Y"}, {}, plot(regions::Along::Time));
  commands_.copy_statistics =
      addCommand(*menu_, tr("Copy Statistics"), {}, tr("Copy the statistics, for a spreadsheet"),
                 [this] { copyTable(false); });
  commands_.export_statistics = addCommand(*menu_, tr("&Export Statistics…"), {},
                                           tr("Save the statistics as CSV"), [this] { exportTable(false); });
  commands_.copy_plot =
      addCommand(*menu_, tr("Copy Plot Values"), {}, tr("Copy the plot's values, for a spreadsheet"),
                 [this] { copyTable(true); });
  commands_.export_plot = addCommand(*menu_, tr("E&xport Plot Values…"), {},
                                     tr("Save the plot's values as CSV"), [this] { exportTable(true); });
  for (QAction* action : {commands_.copy_statistics, commands_.copy_plot})
    action->setIcon(theme::icon(theme::Icon::Copy));
  for (QAction* action : {commands_.export_statistics, commands_.export_plot})
    action->setIcon(theme::icon(theme::Icon::Save));
  need_selection_ << commands_.copy_plot << commands_.export_plot;
}

void RegionActions::addFileCommands() {
  commands_.load = addCommand(
      *menu_, tr("&Load Regions…"), {}, tr("Add the regions of ImageJ's .roi or RoiSet.zip"), [this] {
        askForFile(window_,
                   {tr("Load Regions"), recentFolder(), tr("ImageJ regions (*.roi *.zip);;All files (*)")},
                   [this](const std::filesystem::path& path) { load({path}); });
      });
  commands_.save = addCommand(*menu_, tr("Sa&ve Regions…"), {},
                              tr("Save the regions for ImageJ, as RoiSet.zip or .roi"), [this] { save(); });
  commands_.load->setIcon(theme::icon(theme::Icon::Open));
  need_picture_ << commands_.load;
}

void RegionActions::refresh() {
  const NodePtr& node = scene_.node();
  const Shape shape = node ? node->info.shape : Shape();
  const RegionScene::Selection& selection = scene_.selection();
  for (QAction* action : need_picture_) action->setEnabled(node != nullptr);
  for (QAction* action : need_selection_) action->setEnabled(node && !selection.empty());
  for (QAction* action : {commands_.save, commands_.copy_statistics, commands_.export_statistics})
    action->setEnabled(node && !scene_.placed().empty());
  const bool has_area =
      std::ranges::any_of(selection, [this](std::uint32_t index) { return scene_.placed()[index].isArea(); });
  for (QAction* action : need_area_) action->setEnabled(node && has_area);
  along_z_->setEnabled(shape.z > 1);
  along_time_->setEnabled(shape.t > 1);
  commands_.properties->setEnabled(node && selection.size() == 1);
  const bool pinned = std::ranges::any_of(
      selection, [this](std::uint32_t index) { return isPinned(scene_.placed()[index]); });
  commands_.pin->setChecked(pinned);
  commands_.pin->setEnabled(node && !selection.empty() && (pinned || shape.z > 1 || shape.t > 1));
  if (node && !early_paths_.empty()) load(std::exchange(early_paths_, {}));
  commands_.panel->setEnabled(node || commands_.panel->isChecked());
  if (std::exchange(known_regions_, scene_.placed().size()) == 0 && known_regions_ > 0) {
    wants_panel_ = true;
    refreshPanel();
  }
}

void RegionActions::showPanel() {
  wants_panel_ = true;
  viewer_.editView([](ViewState& view) { view.sight.cut.view = views::View::XY; });
  refreshPanel();
}

// Nothing is measured without the panel, so it stays for a table that is awaited.
void RegionActions::refreshPanel() {
  commands_.panel->setChecked(wants_panel_ && (viewOnShow(viewer_) == views::View::XY || waiting_));
}

void RegionActions::showMenu(const QPoint& position) {
  auto* menu = new QMenu(window_);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addActions(QList{commands_.properties, commands_.pin, commands_.crop} + need_area_ +
                   QList{commands_.remove});
  menu->popup(position);
}

void RegionActions::selectWholeSlice() {
  const Shape& shape = scene_.node()->info.shape;
  const regions::Path corners{{0, 0}, {static_cast<double>(shape.y), static_cast<double>(shape.x)}};
  scene_.add({{regions::Kind::Rectangle, {corners}}}, tr("Draw Region"));
}

void RegionActions::editProperties() {
  const regions::Regions before = scene_.selected();
  askAboutRegion(window_, before.at(0), [this, before](const regions::Region& edited) {
    if (scene_.selected() == before) scene_.replace({edited}, tr("Change Region"));
  });
}

void RegionActions::togglePins() {
  regions::Regions edited = scene_.selected();
  const bool pins = std::ranges::none_of(edited, isPinned);
  const Shape& shape = scene_.node()->info.shape;
  for (regions::Region& region : edited) {
    region.z = pins && shape.z > 1 ? std::optional(scene_.position().z) : std::nullopt;
    region.t = pins && shape.t > 1 ? std::optional(scene_.position().t) : std::nullopt;
  }
  scene_.replace(edited, pins ? tr("Pin Region") : tr("Unpin Region"));
}

void RegionActions::crop() {
  const preview::Request& shown = *viewer_.frame().request;
  if (shown.step != viewer_.request().step || shown.recipe != recipe_.recipe())
    return emit message(tr("Wait for the picture of this step, and then crop."));
  std::optional<Box> all;
  for (const regions::Region& region : scene_.selected()) {
    const Box box = regions::boxAround(region, scene_.node()->info.shape);
    if (box.y.empty() || box.x.empty()) continue;
    const Box so_far = all.value_or(box);
    all = {.y = {std::min(so_far.y.begin, box.y.begin), std::max(so_far.y.end, box.y.end)},
           .x = {std::min(so_far.x.begin, box.x.begin), std::max(so_far.x.end, box.x.end)}};
  }
  if (!all) return emit message(tr("The region is outside the image, so a crop would leave nothing."));
  const bool is_rectangle =
      scene_.selected().size() == 1 && scene_.selected()[0].kind == regions::Kind::Rectangle;
  recipe_.undoStack().beginMacro(tr("Crop to Region"));
  recipe_.addStep("crop");
  Step step = recipe_.step(recipe_.selected());
  step.arguments["y"] = concat(all->y.begin, ":", all->y.end);
  step.arguments["x"] = concat(all->x.begin, ":", all->x.end);
  recipe_.changeStep(recipe_.selected(), step, {});
  recipe_.undoStack().endMacro();
  viewer_.editView([](ViewState& view) { view.camera = {}; });
  if (is_rectangle) return;
  emit message(tr("A crop keeps the whole box around a region. For the region alone, add Clear Outside."));
}

regions::Regions RegionActions::chosenAreas() {
  regions::Regions areas;
  for (const std::uint32_t index : scene_.selection()) {
    const regions::Region& placed = scene_.placed()[index];
    if (placed.isArea() && !regions::pixelsOf(placed, scene_.node()->info.shape).empty())
      areas.push_back(scene_.document().regions()[index]);
  }
  if (areas.empty()) emit message(tr("The region holds no pixel of the image, so nothing would be left."));
  return areas;
}

void RegionActions::clearOutside() {
  const regions::Regions areas = chosenAreas();
  if (areas.empty()) return;
  addClearOutside(recipe_, areas);
  emit message(tr("To have a threshold chosen from the region alone, use Threshold Within Region instead."));
}

void RegionActions::thresholdWithin() {
  const regions::Regions areas = chosenAreas();
  if (areas.empty()) return;
  if (scene_.node()->info.shape.z > 1) meter_.setAlong(regions::Along::Z);
  limitThreshold(recipe_, areas);
  showPanel();
  emit foregroundWanted();
  emit message(tr("The plot gives the region's share of foreground. For pores, Dark objects must be on."));
}

QString RegionActions::proposal(const QString& ending) const {
  return QDir(recentFolder()).filePath(withoutSuffix(qString(viewer_.dataset()->name)) + ending);
}

void RegionActions::load(const std::vector<std::filesystem::path>& paths) {
  if (!scene_.node()) {
    early_paths_.insert(early_paths_.end(), paths.begin(), paths.end());
    return emit message(tr("The regions will be added when there is a picture."));
  }
  loading_.start([this, paths, shape = viewer_.info().shape](const Job& job) -> Errand::Finish {
    regions::Regions loaded;
    for (const std::filesystem::path& path : paths) {
      job.throwIfStopped();
      std::ranges::move(regions::loadRois(path, shape), std::back_inserter(loaded));
    }
    return [this, loaded] {
      scene_.add(loaded, tr("Load Regions"));
      if (loaded.size() > 1) scene_.document().select({scene_.selection().front()});
      showPanel();
      emit message(tr("Loaded %1").arg(qString(describeCount(loaded.size(), "region"))));
    };
  });
}

void RegionActions::save() {
  const auto save_as = [this](const std::filesystem::path& path) {
    const bool one = lowerCase(path.extension().string()) == ".roi" && scene_.selection().size() == 1;
    writing_.start([this, path, saved = one ? scene_.selected() : scene_.placed(),
                    shape = viewer_.info().shape](const Job& /*job*/) -> Errand::Finish {
      regions::saveRois(saved, shape, path, true);
      return [this, path, count = saved.size()] {
        emit message(
            tr("Saved %1 as %2").arg(qString(describeCount(count, "region")), textOfPath(path.filename())));
      };
    });
  };
  askForNewFile(window_,
                {tr("Save Regions"), proposal("_RoiSet.zip"),
                 tr("All regions as .zip, or the selected one as .roi (*.zip *.roi)")},
                save_as);
}

void RegionActions::copyTable(bool of_plot) {
  withTable(of_plot, [this](const std::shared_ptr<const Table>& table) {
    // More would hold up the window, and a spreadsheet too.
    constexpr std::size_t kMostRows = 100'000;
    const QString count = qString(describeCount(table->rows(), "row"));
    if (table->rows() > kMostRows)
      return emit message(tr("%1 are too many to copy. Export them.").arg(count));
    QGuiApplication::clipboard()->setText(qString(tableToCsv(*table, '\t')));
    emit message(tr("Copied %1").arg(count));
  });
}

void RegionActions::exportTable(bool of_plot) {
  const auto save_as = [this, of_plot](const std::filesystem::path& path) {
    withTable(of_plot, [this, path](const std::shared_ptr<const Table>& table) {
      writing_.start([this, path, table](const Job& /*job*/) -> Errand::Finish {
        saveTable(*table, path, true);
        return [this, path] { emit message(tr("Saved %1").arg(textOfPath(path.filename()))); };
      });
    });
  };
  askForNewFile(window_,
                {of_plot ? tr("Export Plot Values") : tr("Export Statistics"),
                 proposal(of_plot ? "_plot.csv" : "_regions.csv"), tr("Tables (*.csv)")},
                save_as);
}

void RegionActions::withTable(bool of_plot, const TableUse& use) {
  if (std::exchange(waiting_, nullptr))
    emit failed(tr("The table that was still being measured has not been exported."));
  showPanel();
  waiting_ = [this, of_plot, use] {
    const RegionMeter::Numbers& numbers = of_plot ? meter_.plot() : meter_.statistics();
    if (viewer_.waiting() || !numbers.current) return false;
    if (numbers.table && numbers.table->rows() > 0) {
      use(numbers.table);
    } else {
      emit failed(tr("There are no values to export. %1").arg(qString(numbers.failure)).trimmed());
    }
    return true;
  };
  resume();
  if (waiting_) emit message(tr("The table will follow when it has been measured."));
}

void RegionActions::resume() {
  if (std::function<bool()> attempt = std::exchange(waiting_, nullptr); attempt && !attempt())
    waiting_ = std::move(attempt);
}

}  // namespace lamina::ui
