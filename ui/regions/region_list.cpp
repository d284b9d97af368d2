#include "ui/regions/region_list.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <cmath>

#include "ui/objects/row_list.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// For regions that have yet to be measured, with the columns of `like`.
std::shared_ptr<const Table> blankStatistics(const regions::Regions& all, const Table& like) {
  Table table{{{"name"}}};
  for (const regions::Region& region : all) {
    table.columns[0].values.push_back(static_cast<double>(table.columns[0].words.size()));
    table.columns[0].words.push_back(region.name);
  }
  for (const Table::Column& column : like.columns) {
    if (column.words.empty() && column.name != "name")
      table.columns.push_back({column.name, std::vector<double>(all.size(), NAN)});
  }
  return std::make_shared<Table>(std::move(table));
}

}  // namespace

RegionList::RegionList(Viewer& viewer, RegionScene& scene, const RegionMeter& meter, RegionTool& tool,
                       RegionActions& actions)
    : viewer_(viewer),
      scene_(scene),
      meter_(meter),
      table_(*new ObjectTable),
      where_(new Label("where", theme::kDimText)),
      list_(new RowList(table_)),
      copy_(actions.commands().copy_statistics) {
  setObjectName("region-list");
  setMinimumWidth(220);
  where_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  list_->setAccessibleName(tr("Regions"));
  list_->setMinimumHeight(70);
  list_->setPlaceholder(
      tr("Draw a region with a tool from the left edge, or drop a .roi or RoiSet.zip here."));
  list_->setDots("name", [this](std::uint32_t row) {
    return row < scene_.placed().size() ? scene_.colourOf(row) : QColor();
  });

  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(12, 4, 6, 4);
  heading->setSpacing(2);
  heading->addWidget(Label::heading(tr("Regions")));
  heading->addSpacing(6);
  heading->addWidget(where_, 1);
  const RegionActions::Commands& commands = actions.commands();
  for (QAction* action : {commands.properties, commands.pin, commands.crop, commands.remove,
                          commands.copy_statistics, commands.export_statistics}) {
    if (action == commands.copy_statistics) heading->addSpacing(10);
    heading->addWidget(flatButton(action));
  }
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(heading);
  column->addWidget(list_, 1);
  // After the list, which refers to it to the last.
  table_.setParent(this);

  patience_.setSingleShot(true);
  patience_.setInterval(300);
  connect(&patience_, &QTimer::timeout, this, [this] {
    QPalette colours;
    colours.setColor(QPalette::Text, theme::kDimText);
    list_->setPalette(colours);
  });
  list_->installEventFilter(this);
  tool.takeKeysIn(*list_);
  connect(&scene_, &RegionScene::changed, this, &RegionList::presentStatistics);
  connect(&viewer_, &Viewer::changed, this, &RegionList::presentChannel);
  connect(&meter_, &RegionMeter::statisticsChanged, this, &RegionList::presentStatistics);
  for (const auto signal : {&ObjectTable::rowsChanged, &ObjectTable::reordered})
    connect(&table_, signal, this, &RegionList::presentRows);
  connect(&table_, &ObjectTable::selectionChanged, this, [this] {
    if (!presenting_) scene_.document().select(table_.selection());
  });
  connect(&scene_.document(), &RegionDocument::selectionChanged, this, [this] {
    if (!list_->hasFocus() && scene_.selection().size() == 1) list_->reveal(scene_.selection()[0]);
  });
  connect(list_, &RowList::menuRequested, &actions, &RegionActions::showMenu);
  connect(list_, &RowList::rowChosen, this,
          [this, edit = commands.properties](std::uint32_t row, bool twice) {
            goTo(row);
            if (twice) edit->trigger();
          });
  presentStatistics();
}

// Left to the window, these keys would copy the table of objects, and delete the step.
bool RegionList::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
  const auto& key = *static_cast<QKeyEvent*>(event);
  const bool copies = key.matches(QKeySequence::Copy);
  if (!copies && key.key() != Qt::Key_Delete) return false;
  event->accept();
  if (copies && event->type() == QEvent::KeyPress) copy_->trigger();
  return true;
}

void RegionList::presentStatistics() {
  const QScopedValueRollback guard(presenting_, true);
  const RegionMeter::Numbers& numbers = meter_.statistics();
  const std::size_t count = scene_.placed().size();
  const bool fits = numbers.table && numbers.table->rows() == count;
  table_.setTable(count == 0 ? nullptr
                  : fits     ? numbers.table
                             : blankStatistics(scene_.placed(), table_.table()));
  presentSelection();
  presentChannel();
  if (numbers.current) {
    patience_.stop();
    list_->setPalette({});
  } else if (!patience_.isActive()) {
    patience_.start();
  }
}

void RegionList::presentChannel() {
  const RegionMeter::Numbers& numbers = meter_.statistics();
  const StackInfo& info = scene_.measured() ? scene_.measured()->info : viewer_.info();
  QString channel;
  if (info.kind != StackKind::Intensity) {
    channel = info.kind == StackKind::Mask ? tr("in the mask") : tr("in the labels");
  } else if (info.shape.c > 1) {
    channel = tr("in %1").arg(qString(viewer_.view().styleOf(info, scene_.position().c).name));
  } else if (scene_.measured() != scene_.node()) {
    channel = tr("in the grey image");
  }
  if (viewer_.view().sight.cut.thickness > 1 && info.shape.z > 1)
    channel = tr("%1 at z = %2, not the slab").arg(channel).arg(scene_.position().z).trimmed();
  where_->setText(numbers.failure.empty() ? channel : qString(numbers.failure));
  where_->setToolTip(plainTip(qString(numbers.failure)));
  where_->setColour(numbers.failure.empty() ? theme::kDimText : theme::kError);
}

void RegionList::presentSelection() {
  if (table_.selection() != scene_.selection()) table_.select(scene_.selection());
}

void RegionList::presentRows() {
  const StackInfo& info = viewer_.info();
  const std::optional<Unit> unit = parseUnit(regions::lengthUnitOf(info.calibration));
  const QString length = unit ? qString(symbolOf(*unit)) : "px";
  const auto any = [this](std::optional<Index> regions::Region::*pin) {
    return std::ranges::any_of(scene_.placed(),
                               [pin](const regions::Region& region) { return (region.*pin).has_value(); });
  };
  // The mean of the labels' numbers can look like a share of foreground.
  const bool of_labels = scene_.measured() && scene_.measured()->info.kind == StackKind::Labels;
  const std::vector<ColumnFace> all = facesOf(table_.table(), info);
  std::vector<ColumnFace> faces;
  for (const std::string_view name :
       {"name", "z", "t", regions::kForegroundColumn.data(), "area", "length", "mean", "std", "min", "max",
        "sum", "pixels", "centroid_y", "centroid_x"}) {
    if ((name == "z" && !any(&regions::Region::z)) || (name == "t" && !any(&regions::Region::t))) continue;
    if (of_labels && (name == "mean" || name == "std" || name == "sum")) continue;
    const auto found = std::ranges::find_if(
        all, [&](const ColumnFace& face) { return table_.table().columns[face.index].name == name; });
    if (found == all.end()) continue;
    faces.push_back(*found);
    if (name == "area" || name == "length") faces.back().note = name == "area" ? length + "²" : length;
  }
  list_->present(faces);
}

void RegionList::goTo(std::uint32_t row) {
  const std::optional<Index> z = scene_.placed().at(row).z;
  const std::optional<Index> t = scene_.placed().at(row).t;
  if (z) viewer_.moveTo(Axis::Z, *z);
  if (t) viewer_.moveTo(Axis::Time, *t);
}

}  // namespace lamina::ui
