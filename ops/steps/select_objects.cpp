// The steps that drop or merge whole objects: filter-objects and edit-objects.

#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "ops/segmentation/conditions.h"
#include "ops/segmentation/measurer.h"
#include "ops/segmentation/positions.h"
#include "ops/segmentation/volume_plan.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

/// Measures the objects of a volume, decides on a new label for each, and applies those.
class RenumberingPlan : public Plan {
 public:
  explicit RenumberingPlan(std::span<const StackInfo> inputs)
      : Plan(asLabels(inputs[0])), measurer_(inputs) {}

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
  Measurer measurer_;
};

class FilterObjectsPlan : public RenumberingPlan {
 public:
  FilterObjectsPlan(std::span<const StackInfo> inputs, std::vector<Condition> conditions)
      : RenumberingPlan(inputs), conditions_(std::move(conditions)) {
    const Table table = measurer().emptyTable();
    for (const Condition& condition : conditions_) columnOf(table, condition.column);
  }

  Summary summarize(Workspace& work, Index t, Index c) const override {
    const Table table = measurer().measure(work, t, c);
    std::vector<bool> kept(table.rows(), true);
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

std::string textOrNone(const Arguments& arguments, const std::string& name) {
  return arguments.has(name) ? arguments.get<std::string>(name) : "";
}

std::unique_ptr<Plan> planFilterObjects(const Arguments& arguments, std::span<const StackInfo> inputs) {
  using enum Condition::Comparison;
  std::vector<Condition> conditions = parseConditions(textOrNone(arguments, "where"));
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

class EditObjectsPlan : public RenumberingPlan {
 public:
  EditObjectsPlan(const Arguments& arguments, std::span<const StackInfo> inputs)
      : RenumberingPlan(inputs),
        deletions_(positionsIn(arguments, "delete")),
        mergers_(positionsIn(arguments, "merge")) {}

  Summary summarize(Workspace& work, Index t, Index c) const override {
    const std::vector<std::set<std::uint32_t>> deleted = labelsAt(work, deletions_, t, c);
    const std::vector<std::set<std::uint32_t>> merged = labelsAt(work, mergers_, t, c);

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
    for (std::set<std::uint32_t> group : merged) {
      missed += static_cast<double>(group.erase(0));
      for (const std::uint32_t label : group) join(label, *group.begin());
    }
    for (const std::set<std::uint32_t>& group : deleted) {
      missed += static_cast<double>(group.count(0));
      for (const std::uint32_t label : group) join(label, 0);
    }
    Summary summary = renumber(measurer().measure(work, t, c),
                               [&](std::size_t /*row*/, std::uint32_t label) { return last_of(label); });
    summary.values.emplace_back("missed", missed);
    return summary;
  }

 private:
  std::vector<PositionGroup> positionsIn(const Arguments& arguments, const std::string& name) const {
    std::vector<PositionGroup> groups = parsePositions(textOrNone(arguments, name));
    for (const PositionGroup& group : groups) {
      for (const VoxelPosition& position : group) {
        const auto [z, y, x] = position.at;
        const Shape& shape = output().shape;
        if (position.t < shape.t && position.c < shape.c && z < shape.z && y < shape.y && x < shape.x)
          continue;
        throw UsageError(concat(name, " has the position ", formatPositions({{position}}),
                                ", which is outside the stack (", describe(shape), ")."));
      }
    }
    return groups;
  }

  /// For each group that lies in the volume.
  std::vector<std::set<std::uint32_t>> labelsAt(Workspace& work, std::vector<PositionGroup> groups, Index t,
                                                Index c) const {
    std::erase_if(groups, [&](const PositionGroup& group) { return group[0].t != t || group[0].c != c; });
    std::vector<std::set<std::uint32_t>> labels(groups.size());
    if (groups.empty()) return labels;
    work.scan({0, output().shape.volume(t, c)}, [&](const Block& block) {
      for (std::size_t i = 0; i < groups.size(); ++i) {
        for (const VoxelPosition& position : groups[i]) {
          const Zyx<Index> at = position.at;
          if (!block.box.z.contains(at.z)) continue;
          work.download(
              block.withZ({at.z, at.z + 1}).withY({at.y, at.y + 1}),
              [&](Index /*z*/, const PlaneView& row) { labels[i].insert(row.row<std::uint32_t>(0)[at.x]); });
        }
      }
    });
    return labels;
  }

  std::vector<PositionGroup> deletions_;
  std::vector<PositionGroup> mergers_;
};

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
          "missed.",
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
            .spell = spellPositions}},
      .takes = StackKind::Labels,
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<EditObjectsPlan>(arguments, inputs);
      },
  };
}

}  // namespace lamina::steps
