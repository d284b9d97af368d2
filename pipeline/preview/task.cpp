#include "pipeline/preview/task.h"

#include "pipeline/export.h"
#include "pipeline/findings.h"
#include "pipeline/job_part.h"
#include "pipeline/lineage.h"
#include "pipeline/preview/table_rows.h"
#include "pipeline/recipe_file.h"
#include "pipeline/table_file.h"

namespace lamina::preview {
namespace {

Table tableOfNode(Evaluator& evaluator, const NodePtr& node, const Job& job) {
  const BoundStep step{.result = node->plan ? node : nullptr};
  const std::vector<Coverage> coverages = coveragesOf(step);
  Table table;
  for (std::size_t i = 0; i < coverages.size(); ++i) {
    const Coverage& coverage = coverages[i];
    appendRows(table, summaryOf(evaluator, step, coverage, partOf(job, i, coverages.size()))->table,
               coverage.t.value_or(0), coverage.c.value_or(0));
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
    Table table = tableOfNode(evaluator, node, job);
    if (!task.filter.empty()) table = pickRows(table, rowsThatPass(table, task.filter));
    warnings = warningsOf(evaluator, *node, job.silent());
    saveTable(table, task.path, task.options.overwrite);
    return {};
  }

  io::SaveOptions options = task.options;
  options.recipe = recipeOfResult(recipe, request.dataset->recipe);
  exportStack(evaluator, *node, task.path, options, job,
              [&] { warnings = warningsOf(evaluator, *node, job.silent()); });
  return {};
}

}  // namespace lamina::preview
