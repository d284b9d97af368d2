#include "pipeline/preview/task.h"

#include "pipeline/export.h"
#include "pipeline/lineage.h"
#include "pipeline/preview/job_part.h"
#include "pipeline/preview/table_rows.h"
#include "pipeline/recipe_file.h"
#include "pipeline/table_file.h"

namespace lamina::preview {
namespace {

Table tableOfNode(Evaluator& evaluator, const Node& node, const Job& job) {
  const SummaryScope scope = node.plan ? node.plan->summaryScope() : SummaryScope::None;
  const Index times =
      scope == SummaryScope::Volume || scope == SummaryScope::TimePoint ? node.info.shape.t : 1;
  const bool each_channel = scope == SummaryScope::Volume || scope == SummaryScope::Channel;
  Table table;
  for (Index t = 0; t < times; ++t) {
    const Job part = partOf(job, t, times);
    for (Index c = 0; c < node.info.shape.c; ++c) {
      if (!node.appliesTo(c)) continue;
      if (const auto summary = evaluator.summary(node, t, c, part))
        appendRows(table, summary->table, t, each_channel ? c : 0);
      if (!each_channel) break;
    }
  }
  return table;
}

}  // namespace

std::vector<Zyx<Index>> carryOut(const Task& task, Evaluator& evaluator, const Job& job,
                                 std::vector<std::string>& warnings) {
  const Request& request = *task.request;
  Recipe recipe = request.recipe;
  recipe.steps.resize(request.step ? *request.step + 1 : 0);
  const NodePtr node = bindRecipe(recipe, sourceNode(*request.dataset, request.series)).result();
  if (task.kind == Task::Kind::Locate) return locateObjects(evaluator, *node, task.objects, job);
  if (task.kind == Task::Kind::Other) {
    task.work(evaluator, node, job);
    return {};
  }
  if (task.kind == Task::Kind::SaveTable) {
    Table table = tableOfNode(evaluator, *node, job);
    if (!task.filter.empty()) table = pickRows(table, rowsThatPass(table, task.filter));
    warnings = warningsOf(evaluator, *node, job.silent());
    saveTable(table, task.path, task.options.overwrite);
    return {};
  }

  io::SaveOptions options = task.options;
  // A stack that is only converted is still what its own recipe made.
  options.recipe = recipe.steps.empty() ? request.dataset->recipe : recipeToJson(recipe);
  exportStack(evaluator, *node, task.path, options, job);
  warnings = warningsOf(evaluator, *node, job.silent());
  return {};
}

}  // namespace lamina::preview
