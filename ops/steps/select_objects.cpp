// The steps that drop or merge whole objects: filter-objects and edit-objects.

#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "ops/segmentation/conditions.h"
#include "ops/segmentation/corrections.h"
#include "ops/segmentation/measurer.h"
#include "ops/segmentation/volume_plan.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

/// Measures the objects of a volume, decides on a new label for each, and applies those.
class RenumberingPlan : public Plan {
 public:
  RenumberingPlan(std::span<const StackInfo> inputs, const std::vector<Condition>& conditions)
      : Plan(asLabels(inputs[0])), measurer_(inputs, columnsFor(conditions)) {}

  SummaryScope summaryScope() const final { return SummaryScope::Volume; }
  std::vector<BlockShape> summaryScratch() const final { return measurer_.scratch(); }
  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const final {
    work.run(Relabel{work.summary().changes}, inputs, {output});
  }

 protected:
  const Measurer& measurer() const { return measurer_; }

  /// `new_label` is asked about each row in turn.
  Summary renumber(
      const Table& table,
      const std::function<std::uint32_t(std::size_t row, std::uint32_t label)>& new_label) const {
    const std::vector<double>& labels = columnOf(table, "label");
    const std::vector<double>& voxels = columnOf(table, "voxels");
    std::vector<LabelChange> changes;
    Census left;
    std::uint32_t highest = 0;
    for (std::size_t row = 0; row < labels.size(); ++row) {
      const auto label = static_cast<std::uint32_t>(labels[row]);
      const std::uint32_t to = changes.emplace_back(LabelChange{label, new_label(row, label)}).to;
      // Merged objects take the lowest of their labels, so each object that is left brings a new highest.
      left.objects += to > highest ? 1 : 0;
      left.voxels += to != 0 ? static_cast<Index>(voxels[row]) : 0;
      highest = std::max(highest, to);
    }
    Summary summary = summaryOf(left, output().shape);
    summary.changes = std::move(changes);
    return summary;
  }

 private:
  static std::vector<std::string> columnsFor(const std::vector<Condition>& conditions) {
    std::vector<std::string> columns{"label", "voxels"};
    for (const Condition& condition : conditions) columns.push_back(condition.column);
    return columns;
  }

  Measurer measurer_;
};

class FilterObjectsPlan : public RenumberingPlan {
 public:
  FilterObjectsPlan(std::span<const StackInfo> inputs, std::vector<Condition> conditions)
      : RenumberingPlan(inputs, conditions), conditions_(std::move(conditions)) {}

  Summary summarize(Workspace& work, Index t, Index c) const override {
    const Table table = measurer().measure(work, t, c);
    std::vector<bool> kept(columnOf(table, "label").size(), true);
    for (const Condition& condition : conditions_) {
      const std::vector<double>& values = columnOf(table, condition.column);
      for (std::size_t row = 0; row < kept.size(); ++row)
        kept[row] = kept[row] && condition.holdsFor(values[row]);
    }
    std::uint32_t count = 0;
    return renumber(table, [&](std::size_t row, std::uint32_t /*label*/) { return kept[row] ? ++count : 0; });
  }

 private:
  std::vector<Condition> conditions_;
};

std::unique_ptr<Plan> planFilterObjects(const Arguments& arguments, std::span<const StackInfo> inputs) {
  using enum Condition::Comparison;
  std::vector<Condition> conditions = parseConditions(arguments.text("where"));
  const bool by_intensity = std::ranges::any_of(
      conditions, [](const Condition& condition) { return Measurer::isIntensityColumn(condition.column); });
  if (arguments.has("min-voxels"))
    conditions.push_back({"voxels", AtLeast, arguments.get<double>("min-voxels")});
  if (arguments.has("max-voxels"))
    conditions.push_back({"voxels", AtMost, arguments.get<double>("max-voxels")});
  if (arguments.get<std::string>("edges") == "drop") {
    for (const int axis : VoxelSize(inputs[0]).axes) {
      conditions.push_back({concat("start_", "zyx"[axis]), Above, 0});
      conditions.push_back(
          {concat("stop_", "zyx"[axis]), Below, static_cast<double>(inputs[0].shape.size()[axis])});
    }
  }
  return std::make_unique<FilterObjectsPlan>(by_intensity ? inputs : inputs.first(1), std::move(conditions));
}

void checkVoxelBounds(const Arguments& arguments) {
  if (!arguments.has("min-voxels") || !arguments.has("max-voxels")) return;
  if (arguments.get<double>("min-voxels") <= arguments.get<double>("max-voxels")) return;
  throw UsageError("min-voxels is above max-voxels, which no object can meet.");
}

/// Its positions are voxels of its input: see followCorrections.
class EditObjectsPlan : public RenumberingPlan {
 public:
  EditObjectsPlan(const Arguments& arguments, std::span<const StackInfo> inputs)
      : RenumberingPlan(inputs, {}) {
    for (const bool deletes : {false, true}) {
      for (PositionGroup& group : parsePositions(arguments.text(deletes ? "delete" : "merge"))) {
        const std::pair volume{voxelAt(group[0][GridMap::T]), voxelAt(group[0][GridMap::C])};
        edits_[volume].push_back({deletes, std::move(group)});
      }
    }
  }

  bool mayWarn(Index t, Index c) const override { return edits_.contains({t, c}); }

  Summary summarize(Workspace& work, Index t, Index c) const override {
    const std::vector<Edit> edits = mayWarn(t, c) ? edits_.at({t, c}) : std::vector<Edit>{};
    std::map<Place, std::uint32_t> found;
    for (const Edit& edit : edits) {
      for (const Place& place : edit.positions) found[place] = 0;
    }
    const Table table = measurer().measure(work, t, c, [&](const Block& block) { look(work, block, found); });

    // A label leads to a lower one, and a deleted object to the background.
    std::map<std::uint32_t, std::uint32_t> leads;
    const auto last_of = [&](std::uint32_t label) {
      while (leads.contains(label)) label = leads[label];
      return label;
    };
    const auto join = [&](std::uint32_t one, std::uint32_t other) {
      const auto [low, high] = std::minmax({last_of(one), last_of(other)});
      if (low != high) leads[high] = low;
    };
    double missed = 0;
    std::vector<Place> on_background;
    for (const Edit& edit : edits) {
      std::set<std::uint32_t> labels;
      for (const Place& place : edit.positions) {
        labels.insert(found[place]);
        if (found[place] == 0) on_background.push_back(place);
      }
      missed += static_cast<double>(labels.erase(0));
      for (const std::uint32_t label : labels) join(label, edit.deletes ? 0 : *labels.begin());
    }
    Summary summary =
        renumber(table, [&](std::size_t /*row*/, std::uint32_t label) { return last_of(label); });
    summary.values.emplace_back("missed", missed);
    if (!on_background.empty()) {
      summary.warning = concat("Its input has no object at the ", describePositions(on_background),
                               ", so nothing is corrected there.");
    }
    return summary;
  }

 private:
  struct Edit {
    bool deletes = false;
    PositionGroup positions{};
  };

  /// Fills in the labels at those places that are in the block.
  static void look(Workspace& work, const Block& block, std::map<Place, std::uint32_t>& labels) {
    for (auto& entry : labels) {
      const Place& place = entry.first;
      const Zyx<Index> at{voxelAt(place[GridMap::Z]), voxelAt(place[GridMap::Y]), voxelAt(place[GridMap::X])};
      if (!block.box.z.contains(at.z)) continue;
      work.download(
          block.withZ({at.z, at.z + 1}).withY({at.y, at.y + 1}),
          [&](Index /*z*/, const PlaneView& row) { entry.second = row.row<std::uint32_t>(0)[at.x]; });
    }
  }

  /// By time point and channel.
  std::map<std::pair<Index, Index>, std::vector<Edit>> edits_;
};

void checkCorrections(const Arguments& arguments) {
  if (arguments.text("positions") == "source") return;
  checkVoxels(parsePositions(arguments.text("delete")));
  checkVoxels(parsePositions(arguments.text("merge")));
}

std::string spellPlainly(std::string_view text) {
  return std::string(trim(text));
}

std::string spellPositions(std::string_view text) {
  return formatPositions(parsePositions(text));
}

}  // namespace

Operation filterObjects() {
  const auto bound = [](const char* name, const char* title, const char* help, double slider_end) {
    return Parameter{.name = name,
                     .label = title,
                     .help = help,
                     .type = ParameterType::Integer,
                     .limits = {0, 1e15},
                     .slider = Interval{0, slider_end}};
  };
  return {
      .name = "filter-objects",
      .title = "Filter objects",
      .group = "Objects",
      .help =
          "Keeps the objects that meet every condition, and numbers them again from 1, in the same order.",
      .other_names = {"Label Size Filtering", "Size Opening", "Remove Border Labels", "Kill Borders",
                      "remove small objects"},
      .presets = {{"Remove Border Labels", {{"edges", "drop"}, {"min-voxels", "1"}}},
                  {"Kill Borders", {{"edges", "drop"}, {"min-voxels", "1"}}}},
      .parameters = {bound("min-voxels", "Least voxels", "Objects with fewer voxels are dropped.", 5000),
                     bound("max-voxels", "Most voxels", "Objects with more voxels are dropped.", 500000),
                     {.name = "edges",
                      .label = "At the border",
                      .help = "What becomes of objects that touch the border of the volume.",
                      .type = ParameterType::Choice,
                      .default_text = "keep",
                      .choices = {"keep", "drop"}},
                     {.name = "where",
                      .label = "Where",
                      .help =
                          "Conditions on the columns of measure's table, such as volume>=10,sphericity>0.8.",
                      .type = ParameterType::Text,
                      .spell = [](std::string_view text) { return formatConditions(parseConditions(text)); }},
                     intensityParameter()},
      .takes = StackKind::Labels,
      .check = checkVoxelBounds,
      .suggest =
          [](const StackInfo& /*input*/) {
            return ArgumentTexts{{"min-voxels", "20"}};
          },
      .plan = planFilterObjects,
  };
}

Operation editObjects() {
  return {
      .name = "edit-objects",
      .title = "Edit objects",
      .group = "Objects",
      .help =
          "Corrections by hand. An object is named by any voxel of it, so a correction still holds when "
          "earlier steps are tuned. "
          "The other objects keep their labels. An edit with a position on the background is counted as "
          "missed, with a warning.",
      .other_names = {"Label Edition", "Replace/Remove Label(s)", "Merge Label(s)", "delete objects",
                      "curate"},
      .parameters =
          {{.name = "delete",
            .label = "Delete",
            .help = "A position in each object, as z,y,x or t,c,z,y,x, with ; between them.",
            .type = ParameterType::Text,
            .spell = spellPositions},
           {.name = "merge",
            .label = "Merge",
            .help =
                "Positions joined by +, with ; between the groups. A group takes the lowest of its labels.",
            .type = ParameterType::Text,
            .spell = spellPositions},
           {.name = "positions",
            .label = "Counted in",
            .help = "Whose voxels the positions count. Those of the source follow every crop, flip, bin, "
                    "resample, rotate and reslice before this step, and may have decimals.",
            .type = ParameterType::Choice,
            .default_text = "input",
            .choices = {"input", "source"}},
           {.name = "after",
            .label = "Taken after",
            .help =
                "The earlier steps that positions cannot follow, each with the source's time point or slice "
                "at which it begins, as in align:t0,project:z0. If those change, this step is refused.",
            .type = ParameterType::Text,
            .depends_on = "positions",
            .only_for = {"source"},
            .spell = spellPlainly},
           {.name = "stack",
            .label = "Only for",
            .help =
                "The name of the file that the corrections are for, with # and the series if it has several. "
                "Any other is left as it is, with a note.",
            .type = ParameterType::Text,
            .spell = spellPlainly}},
      .takes = StackKind::Labels,
      .check = checkCorrections,
      .follow = followCorrections,
      .anchor = anchorCorrections,
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<EditObjectsPlan>(arguments, inputs);
      },
  };
}

}  // namespace lamina::steps
