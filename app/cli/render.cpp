#include "app/cli/render_options.h"
#include "app/cli/work.h"
#include "figure/saving.h"
#include "io/atomic_file.h"
#include "io/file_error.h"
#include "io/sequence/slices.h"
#include "pipeline/preview/objects.h"

namespace lamina::cli {
namespace {

figure::Figure figureOf(const RenderOptions& options, const io::Dataset& dataset, const StackInfo& info) {
  figure::Figure figure{.position = {.z = info.shape.z / 2},
                        .appearance = openingAppearance(dataset.name, info),
                        .marks = figure::usualMarks(info)};
  applyFigureOptions(options.figure, figure, info);
  if (!figure.movie && (figure::namesMp4(options.output) || io::sequence::numbersSlices(options.output))) {
    const std::optional<figure::Course> course = figure::usualCourse(figure.sight.cut, info.shape);
    if (!course)
      throw UsageError(io::aboutFile(options.output, "one slice makes no movie. Save it as one .png file."));
    figure.movie = figure::Sweep{*course};
  }
  return figure;
}

}  // namespace

void render(const RenderOptions& options, Console& console, std::stop_token stop,
            const BackendStarter& start_backend) {
  const Job job = console.job(std::move(stop));
  const Recipe recipe = recipeOf(options.recipe, options.steps);
  const io::Dataset dataset = openInput(options.input, console, job);
  const Graph graph = bindRecipe(recipe, sourceNode(dataset, options.input.series));
  const NodePtr result = graph.result();
  const NodePtr shaded = preview::shadedOf(result);
  const figure::Figure figure = figureOf(options, dataset, shaded->info);
  const figure::Layout layout = figure::layOut(figure, shaded->info);
  for (const std::filesystem::path& file : figure::filesOf(figure, layout, options.output))
    io::checkWritable(file, options.work.overwrite);
  tellNotes(recipe, graph, console);

  // Slices as they are in the file are drawn before a GPU would have started.
  WorkOptions work = options.work;
  if (work.device == app::Device::Auto && result == graph.source &&
      layout.shot.sight.cut.view != views::View::Volume)
    work.device = app::Device::Cpu;
  computeOnDevice(work, console, start_backend, [&](std::shared_ptr<Backend> backend) {
    Evaluator evaluator(std::move(backend), work.memory_bytes);
    for (const std::string& warning :
         figure::saveFigure(evaluator, result, figure, options.output, work.overwrite, job))
      console.tell("warning", warning);
    tellRemarks(evaluator, console);
  });
}

}  // namespace lamina::cli
