#include "ui/figures/figure_tasks.h"

#include <utility>

#include "figure/renderer.h"
#include "figure/saving.h"
#include "ui/dialogs/task_progress.h"
#include "ui/text.h"
#include "ui/viewer.h"

namespace lamina::ui {
namespace {

FigureTasks::Outcome drawFigure(Evaluator& evaluator, const NodePtr& node, const figure::Figure& figure,
                                std::size_t frame, const Job& job) {
  figure::Renderer renderer(evaluator, node, figure, job.silent());
  const figure::Raster raster = renderer.draw(std::min(frame, renderer.layout().frames.size() - 1), job);
  const QImage image(reinterpret_cast<const uchar*>(raster.pixels.data()), raster.width, raster.height,
                     QImage::Format_RGB32);
  FigureTasks::Outcome outcome{image.copy()};
  if (outcome.image.isNull()) throw std::bad_alloc();
  if (!renderer.note().empty()) outcome.warnings << withTimesSigns(renderer.note()) + ".";
  return outcome;
}

}  // namespace

FigureTasks::FigureTasks(Viewer& viewer, QWidget* window)
    : QObject(window), viewer_(viewer), window_(window) {
  // Queued, so that the others who hear of one task's end do not take it for the next one's.
  connect(&viewer_, &Viewer::taskEnded, this, [this] { QTimer::singleShot(0, this, &FigureTasks::moveOn); });
}

void FigureTasks::preview(const figure::Figure& figure, std::size_t frame, Done done) {
  const auto work = [figure, frame](Evaluator& evaluator, const NodePtr& node, const Job& job) {
    try {
      return drawFigure(evaluator, node, figure, frame, job);
    } catch (const DeviceError&) {
      throw;
    } catch (const Error& error) {
      return Outcome{.failure = error.what()};
    }
  };
  place({work, std::move(done)});
}

void FigureTasks::stopPreview() {
  if (waiting_ && waiting_->title.isEmpty()) waiting_.reset();
  if (running_ && running_->title.isEmpty()) viewer_.cancelTask();
}

void FigureTasks::draw(const figure::Figure& figure, std::size_t frame, Done done) {
  const auto work = [figure, frame](Evaluator& evaluator, const NodePtr& node, const Job& job) {
    return drawFigure(evaluator, node, figure, frame, job);
  };
  place({work, std::move(done), tr("Drawing the figure")});
}

void FigureTasks::save(const figure::Figure& figure, const std::filesystem::path& path,
                       const std::filesystem::path& first_file, bool overwrite, Done done) {
  const auto work = [figure, path, overwrite](Evaluator& evaluator, const NodePtr& node, const Job& job) {
    Outcome outcome;
    for (const std::string& warning : figure::saveFigure(evaluator, node, figure, path, overwrite, job))
      outcome.warnings << qString(warning);
    return outcome;
  };
  place({work, std::move(done), tr("Saving %1").arg(textOfPath(path.filename())), first_file});
}

void FigureTasks::place(Order order) {
  if (order.title.isEmpty() && waiting_ && !waiting_->title.isEmpty()) return;
  // A preview is left to finish for the next one, so that a drag shows something.
  if (!order.title.isEmpty()) stopPreview();
  waiting_ = std::move(order);
  moveOn();
}

void FigureTasks::moveOn() {
  if (viewer_.hasTask()) return;
  const std::optional<Order> ended = std::exchange(running_, std::exchange(waiting_, {}));
  const auto outcome = std::exchange(outcome_, std::make_shared<std::optional<Outcome>>());
  if (running_) {
    const Order& order = *running_;
    if (!order.title.isEmpty()) showTaskProgress(viewer_, order.title, window_);
    const auto work = [make = order.work, result = outcome_](Evaluator& evaluator, const NodePtr& node,
                                                             const Job& job) {
      *result = make(evaluator, node, job);
    };
    viewer_.startTask({.kind = preview::Task::Kind::Other, .path = order.path, .work = work},
                      viewer_.request().step);
  }
  if (ended && outcome->has_value()) ended->done(outcome->value_or(Outcome{}));
}

}  // namespace lamina::ui
