#include "app/cli/work.h"

#include "core/text.h"
#include "pipeline/findings.h"
#include "pipeline/recipe_file.h"

namespace lamina::cli {

Recipe recipeOf(const std::filesystem::path& file, const std::vector<std::string>& steps) {
  Recipe recipe = file.empty() ? Recipe{} : loadRecipe(file);
  for (const std::string& text : steps) {
    try {
      recipe.steps.push_back(parseStep(text));
    } catch (const UsageError& error) {
      throw UsageError(concat("Step ", recipe.steps.size() + 1, " ('", text, "'): ", error.what()));
    }
  }
  checkRecipe(recipe);
  return recipe;
}

void tellNotes(const Recipe& recipe, const Graph& graph, Console& console) {
  for (const std::string& note : notesOf(recipe, graph)) console.tell("note", note);
}

void tellRemarks(Evaluator& evaluator, Console& console) {
  for (const std::string& remark : evaluator.takeRemarks()) console.tell("note", remark);
}

void computeOnDevice(const WorkOptions& work, Console& console, const BackendStarter& start_backend,
                     const std::function<void(std::shared_ptr<Backend>)>& compute) {
  std::shared_ptr<Backend> backend = start_backend(work.device);
  if (work.device != app::Device::Auto || backend->name() == "cpu") return compute(std::move(backend));
  try {
    return compute(std::move(backend));
  } catch (const DeviceError& error) {
    console.tell("warning", concat(error.what(), " The work starts again on the CPU."));
  } catch (const OutOfMemory&) {
    if (work.memory_bytes) throw;
    console.tell("warning", "The GPU has too little free memory. The work starts again on the CPU.");
  }
  compute(start_backend(app::Device::Cpu));
}

}  // namespace lamina::cli
