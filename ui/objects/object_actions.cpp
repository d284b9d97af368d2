#include "ui/objects/object_actions.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>

#include "ops/segmentation/corrections.h"
#include "pipeline/lineage.h"
#include "pipeline/table_file.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/dialogs/task_progress.h"
#include "ui/files/preferences.h"
#include "ui/forms/argument_rules.h"
#include "ui/recipe/step_text.h"
#include "ui/text.h"
#include "ui/theme/icons.h"

namespace lamina::ui {
namespace {

/// More would hold up the window, and a spreadsheet too.
constexpr std::size_t kMostRowsCopied = 100'000;
/// Each is a position in the recipe.
constexpr std::size_t kMostObjectsCorrected = 2000;

preview::SoughtObject soughtObjectOf(const ObjectTable& table, std::uint32_t row,
                                     const preview::Position& volume) {
  const auto along = [&](const std::string& axis) {
    return Range{static_cast<Index>(table.value("start_" + axis, row)),
                 static_cast<Index>(table.value("stop_" + axis, row))};
  };
  return {static_cast<std::uint32_t>(table.value("label", row)),
          {table.value("centroid_z", row), table.value("centroid_y", row), table.value("centroid_x", row)},
          {volume.t, volume.c, along("z"), along("y"), along("x")}};
}

Place placeOfVoxel(const preview::Position& volume, const Zyx<Index>& voxel) {
  Place place{};
  std::ranges::transform(std::array{volume.t, volume.c, voxel.z, voxel.y, voxel.x}, place.begin(),
                         [](Index index) { return static_cast<double>(index); });
  return place;
}

}  // namespace

ObjectActions::ObjectActions(Viewer& viewer, RecipeDocument& document, TableLink& link, QWidget* window)
    : QObject(window),
      viewer_(viewer),
      document_(document),
      link_(link),
      table_(link.table()),
      window_(window),
      menu_(new QMenu(tr("&Objects"), window)) {
  copy_ = addCommand(*menu_, tr("&Copy Table"), {"Ctrl+C"},
                     tr("Copy the selected rows, or else all that are listed, for a spreadsheet"),
                     [this] { copy(); });
  export_ =
      addCommand(*menu_, tr("&Export Table…"), {"Ctrl+Shift+E"},
                 tr("Save the table of all time points and channels as CSV"), [this] { exportTable(); });
  menu_->addSeparator();
  filter_ = addCommand(*menu_, tr("Make the &Filter a Step"), {},
                       tr("Drop the objects that do not pass, with a step of the recipe"),
                       [this] { makeFilterStep(); });
  merge_ = addCommand(*menu_, tr("&Merge Selected Objects"), {"J"},
                      tr("Join the selected objects into one, with a step of the recipe"),
                      [this] { correct(Correction::Merge); });
  delete_ = addCommand(*menu_, tr("&Delete Selected Objects"), {},
                       tr("Delete the selected objects, with a step of the recipe (Delete)"),
                       [this] { correct(Correction::Delete); });
  copy_->setIcon(theme::icon(theme::Icon::Copy));
  export_->setIcon(theme::icon(theme::Icon::Save));

  connect(&link_, &TableLink::changed, this, &ObjectActions::refresh);
  connect(&table_, &ObjectTable::rowsChanged, this, &ObjectActions::refresh);
  connect(&table_, &ObjectTable::selectionChanged, this, &ObjectActions::refresh);
  connect(&viewer_, &Viewer::taskEnded, this, [this](const preview::TaskEnd& end) {
    if (when_located_) std::exchange(when_located_, {})(end);
  });
  refresh();
}

void ObjectActions::refresh() {
  const bool current = link_.isCurrent();
  const bool editable = current && table_.hasObjects();
  copy_->setEnabled(current);
  export_->setEnabled(link_.step().has_value());
  filter_->setEnabled(editable && !table_.filter().empty());
  merge_->setEnabled(editable && table_.selection().size() > 1);
  delete_->setEnabled(editable && !table_.selection().empty());
}

void ObjectActions::takeKeysIn(QWidget& widget) {
  widget.installEventFilter(this);
}

bool ObjectActions::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  const bool deselects = key == Qt::Key_Escape && !table_.selection().empty() && !viewer_.inMotion();
  // Left to the window, the key would delete the step.
  const bool deletes = key == Qt::Key_Delete || key == Qt::Key_Backspace;
  if (!deselects && !deletes) return false;
  event->accept();
  if (event->type() == QEvent::ShortcutOverride) return true;
  if (deselects) {
    table_.select({});
  } else if (delete_->isEnabled()) {
    delete_->trigger();
  } else {
    const QString advice = table_.hasObjects() ? tr("Click the objects to delete first.")
                           : viewer_.info().kind == StackKind::Labels
                               ? tr("To delete objects, add Measure objects first.")
                               : tr("Nothing is selected.");
    emit message(advice + tr(" To delete the step, click its card."));
  }
  return true;
}

void ObjectActions::copy() {
  Rows rows = table_.rows();
  if (!table_.selection().empty())
    std::erase_if(rows, [this](std::uint32_t row) { return !table_.isSelected(row); });
  const QString count = qString(describeCount(rows.size(), "row"));
  if (rows.size() > kMostRowsCopied)
    return emit message(tr("%1 are too many to copy. Export the table.").arg(count));
  QGuiApplication::clipboard()->setText(qString(tableToCsv(preview::pickRows(table_.table(), rows), '\t')));
  const std::optional<int> step = link_.step();
  emit message(tr("Copied %1 of %2")
                   .arg(count, step ? qString(operationOf(document_.step(*step)).title) : tr("the table")));
}

void ObjectActions::exportTable() {
  const std::optional<int> step = link_.step();
  if (!step) return;
  const QString name =
      withoutSuffix(qString(viewer_.dataset()->name)) + "_" + qString(document_.step(*step).op) + ".csv";
  const auto save_as = [this](const std::filesystem::path& path) {
    const std::optional<int> chosen = link_.step();
    if (!chosen) return;
    showTaskProgress(viewer_, tr("Measuring all time points and channels"), window_);
    viewer_.startTask({.kind = preview::Task::Kind::SaveTable,
                       .path = path,
                       .options = {.overwrite = true},
                       .filter = table_.filter()},
                      *chosen);
  };
  QString title = table_.filter().empty() ? tr("Export Table") : tr("Export the Rows That Pass the Filter");
  if (viewer_.info().shape.t * viewer_.info().shape.c > 1) title += tr(", of All Time Points and Channels");
  askForNewFile(window_, {title, QDir(recentFolder()).filePath(name), tr("Tables (*.csv)")}, save_as);
}

void ObjectActions::makeFilterStep() {
  const std::optional<int> index = link_.step();
  if (!index) return;
  Step filter{"filter-objects", {{"where", formatConditions(table_.filter())}}};
  // It has to measure the same image as the table does.
  const ArgumentTexts& measuring = document_.step(*index).arguments;
  if (const auto image = measuring.find("intensity"); image != measuring.end())
    filter.arguments.insert(*image);
  document_.interpose(*index, std::move(filter), tr("Filter Objects"));
  table_.setFilter({});
}

void ObjectActions::correct(Correction correction) {
  const std::optional<int> step = link_.step();
  if (!step || !link_.isCurrent() || viewer_.hasTask()) return;
  if (table_.selection().size() > kMostObjectsCorrected) {
    return emit message(tr("At most %1 objects can be corrected at once. Make a filter a step instead.")
                            .arg(kMostObjectsCorrected));
  }
  const preview::Position volume = link_.volume();
  const Trail trail = trailOf(*viewer_.outline()->steps[*step].input);
  PositionGroup clicked;
  preview::Task search{.kind = preview::Task::Kind::Locate};
  for (const std::uint32_t row : table_.selection()) {
    if (const std::optional<Zyx<Index>> voxel = link_.clickedVoxel(row)) {
      clicked.push_back(placeOfVoxel(volume, *voxel));
    } else {
      search.objects.push_back(soughtObjectOf(table_, row, volume));
    }
  }
  if (search.objects.empty()) return addCorrection(correction, clicked, trail);

  when_located_ = [this, correction, volume, clicked, trail](const preview::TaskEnd& end) {
    if (end.cancelled || !end.failure.empty()) return;
    if (!end.request->sharesSteps(viewer_.request(), end.request->recipe.steps.size()))
      return emit message(tr("The recipe has changed meanwhile, so no object was corrected."));
    PositionGroup positions = clicked;
    for (const Zyx<Index>& voxel : end.voxels) positions.push_back(placeOfVoxel(volume, voxel));
    addCorrection(correction, positions, trail);
  };
  showTaskProgress(viewer_, tr("Finding the selected objects"), window_);
  viewer_.startTask(std::move(search), *step);
}

// Corrections that follow each other share a step.
void ObjectActions::addCorrection(Correction correction, const PositionGroup& voxels, const Trail& trail) {
  const std::optional<int> index = link_.step();
  if (!index || voxels.empty()) return;
  std::vector<PositionGroup> groups;
  if (correction == Correction::Merge) {
    groups.push_back(voxels);
  } else {
    for (const Place& voxel : voxels) groups.push_back({voxel});
  }
  const bool extends =
      *index > 0 && document_.step(*index).from.empty() && document_.step(*index - 1).op == "edit-objects" &&
      document_.step(*index - 1).enabled && takesCorrections(document_.step(*index - 1).arguments, trail);
  Step edit = extends ? document_.step(*index - 1) : Step{"edit-objects", emptyCorrections(trail)};
  std::string& text = edit.arguments[correction == Correction::Merge ? "merge" : "delete"];
  text += (text.empty() ? "" : ";") + positionsInSource(groups, trail);

  const QString description = (correction == Correction::Merge ? tr("Merge %1") : tr("Delete %1"))
                                  .arg(qString(describeCount(voxels.size(), "Object")));
  if (extends) {
    document_.changeStep(*index - 1, edit, description);
  } else {
    document_.interpose(*index, std::move(edit), description);
  }
  // The step before may have been on show, where the correction cannot be seen.
  if (const std::optional<int> now = link_.step(); now && document_.selected() < *now - 1)
    document_.select(*now);
}

}  // namespace lamina::ui
