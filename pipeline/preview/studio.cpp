#include "pipeline/preview/studio.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "pipeline/job_part.h"
#include "pipeline/preview/objects.h"

namespace lamina::preview {
namespace {

/// Runs `work`, and gives the message of what went wrong with it. A stop and a failed GPU are not its fault.
std::string failureOf(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceError&) {
    throw;
  } catch (const std::bad_alloc&) {
    return "The computer has run out of memory. Close other programs, or start Lamina with a lower --memory.";
  } catch (const std::exception& error) {
    return error.what();
  }
}

/// Whether a request needs what is being made for `box` of `node`, which belongs to `step`: a summary of the
/// given scope, or with none a grain.
Referee::Serves needsTheSame(std::shared_ptr<const Request> running, NodePtr node, std::size_t step,
                             const Box& box, SummaryScope scope) {
  return [running = std::move(running), node = std::move(node), step, box, scope](const Request& request) {
    const bool any_t = scope == SummaryScope::Channel || scope == SummaryScope::Stack;
    const bool any_c = scope == SummaryScope::TimePoint || scope == SummaryScope::Stack;
    return request.step >= step && request.sharesSteps(*running, step + 1) &&
           std::ranges::any_of(request.boxesIn(node->info), [&](const Box& wanted) {
             return (any_t || wanted.t == box.t) && (any_c || wanted.c == box.c) &&
                    (scope != SummaryScope::None ||
                     node->plan->grainOf(wanted.z.begin) == node->plan->grainOf(box.z.begin));
           });
  };
}

bool samePlanes(const Shape& first, const Shape& second) {
  return first.t == second.t && first.c == second.c && first.z == second.z;
}

}  // namespace

Studio::Studio(Referee& referee, std::function<void(Report)> report)
    : referee_(referee), report_(std::move(report)) {}

void Studio::useBackend(std::shared_ptr<Backend> backend, Index budget_bytes) {
  chores_.reset();
  evaluator_ = std::make_unique<Evaluator>(backend, budget_bytes);
  backend_ = std::move(backend);
}

bool Studio::makeFrame(const std::shared_ptr<const Request>& request, std::stop_token stop) {
  request_ = request;
  const std::shared_ptr<const Request> last = std::exchange(last_begun_, request);
  const bool same_file = last && last->dataset == request->dataset;
  if (last != request) {
    fraction_ = 0;
    may_stop_short_ = true;
  }
  chores_.reset();
  finding_time_ = {};
  if (!same_file) evaluator_->clear();
  running_step_ = request->step;
  reportActivity(Activity::Kind::Picture, fraction_);

  Frame frame{request, backend_};
  const Job job{std::move(stop), [this](std::string_view, double fraction) {
                  reportActivity(Activity::Kind::Picture, fraction);
                }};
  if (std::string failure = failureOf([&] { fillFrame(frame, job); }); !failure.empty()) {
    running_step_ = stepToBlame(job.silent());
    frame = {.request = request, .backend = backend_, .failure = failure, .failed_step = running_step_};
    if (running_step_) subject_.noteFailure(*running_step_, std::move(failure));
  }
  const bool is_last = frame.fraction() == 1;
  const bool has_picture = is_last && frame.picture;
  // Frames that lose their tiles in between would never get to the end.
  may_stop_short_ = is_last || frame.fraction() > fraction_;
  fraction_ = is_last ? 0 : frame.fraction();
  referee_.pictureWasShown();
  report_(std::move(frame));
  report_(subject_.outline());
  reportRemarks();
  if (has_picture) chores_.emplace(subject_, *evaluator_, (same_file ? last : request)->position, report_);
  return is_last;
}

void Studio::fillFrame(Frame& frame, const Job& job) {
  subject_.bind(request_, evaluator_->memory().budget_bytes);
  const Outline outline = subject_.outline();
  report_(outline);
  const NodePtr shown = subject_.shown();
  if (!shown) {
    frame.failed_step = subject_.failedStep();
    frame.failure = outline.steps.at(*frame.failed_step).failure;
    return;
  }

  const std::vector<double> seconds_before = secondsByStep();
  doLongWork(job);
  beginStep(slowestStep(outline));
  frame.picture = subject_.takePicture(*evaluator_, shown, may_stop_short_, job);
  if (request_->with_before && request_->step) {
    const NodePtr& input = subject_.graph().steps[*request_->step].input;
    if (input) frame.before = subject_.takePicture(*evaluator_, input, may_stop_short_, job.silent());
  }
  const std::vector<double> seconds = secondsByStep();
  for (std::size_t step = 0; step < seconds.size(); ++step) {
    if (seconds[step] > seconds_before[step])
      subject_.noteSeconds(step, seconds[step] - seconds_before[step]);
  }
  // A step that only lends its input's slices, or whose result was cached, has cost this picture nothing.
  for (const NodePtr& node : subject_.lineage()) {
    const std::optional<std::size_t> step = subject_.stepOf(*node);
    if (step && !outline.steps[*step].seconds && seconds[*step] == seconds_before[*step])
      subject_.noteSeconds(*step, 0);
  }
}

std::optional<std::size_t> Studio::stepToBlame(const Job& job) {
  for (const NodePtr& node : subject_.lineage()) {
    const std::optional<std::size_t> step = subject_.stepOf(*node);
    if (step >= request_->step) break;
    if (!failureOf([&] { subject_.takePicture(*evaluator_, node, true, job); }).empty()) return step;
  }
  return request_->step;
}

// fetch() would do these by itself. Here the referee can be told, so that a scrub does not restart them.
void Studio::doLongWork(const Job& job) {
  for (const NodePtr& node : subject_.lineage()) {
    const std::optional<std::size_t> step = node->plan ? subject_.stepOf(*node) : std::nullopt;
    if (!step || onlyMeasures(*node)) continue;
    if (node->plan->summaryScope() != SummaryScope::None) gatherSummaries(node, *step, job);
    // After a crop, the position means another grain than the picture needs.
    if (node->plan->grainOf(0) && samePlanes(node->info.shape, subject_.shown()->info.shape))
      makeGrains(node, *step, job);
  }
  referee_.nowServes({});
}

void Studio::gatherSummaries(const NodePtr& node, std::size_t step, const Job& job) {
  beginStep(step);
  bool noted = false;
  for (const Box& box : subject_.boxesToMake(*node)) {
    if (!node->appliesTo(box.c)) continue;
    referee_.nowServes(needsTheSame(request_, node, step, box, node->plan->summaryScope()));
    const std::shared_ptr<const Summary> summary = evaluator_->summary(*node, box.t, box.c, job);
    const bool is_active = box.c == request_->position.within(node->info.shape).c;
    if (summary && (!std::exchange(noted, true) || is_active)) subject_.noteSummary(step, *node, summary);
  }
}

void Studio::makeGrains(const NodePtr& node, std::size_t step, const Job& job) {
  const NodePtr shown = subject_.shown();
  const auto is_held = [&](const Box& box) { return evaluator_->holds(*shown, box); };
  if (std::ranges::all_of(subject_.boxesToMake(*shown), is_held)) return;
  beginStep(step);
  const std::vector<Box> boxes = subject_.boxesToMake(*node);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    referee_.nowServes(needsTheSame(request_, node, step, boxes[i], SummaryScope::None));
    evaluator_->fetch(*node, boxes[i], partOf(job, i, boxes.size()));
  }
}

void Studio::beginStep(std::optional<std::size_t> step) {
  running_step_ = step;
  reportActivity(Activity::Kind::Picture, fraction_);
}

// The evaluator works on all the steps of a picture in one go.
std::optional<std::size_t> Studio::slowestStep(const Outline& outline) const {
  std::optional<std::size_t> slowest = request_->step;
  for (const NodePtr& node : subject_.lineage()) {
    const std::optional<std::size_t> step = subject_.stepOf(*node);
    if (!step || !slowest || evaluator_->holds(*node, subject_.boxesToMake(*node).back())) continue;
    if (outline.steps[*step].seconds > outline.steps[*slowest].seconds) slowest = step;
  }
  return slowest;
}

std::vector<double> Studio::secondsByStep() const {
  std::vector<double> seconds(subject_.graph().steps.size());
  for (const NodePtr& node : subject_.lineage()) {
    if (const auto step = subject_.stepOf(*node)) seconds[*step] += evaluator_->effort(*node).seconds;
  }
  return seconds;
}

void Studio::reportCancelledFrame(std::shared_ptr<const Request> request) {
  if (request != request_) running_step_ = request->step;
  request_ = std::move(request);
  report_(Frame{.request = request_, .backend = backend_, .failed_step = running_step_, .cancelled = true});
}

void Studio::doTask(const Task& task, std::stop_token stop) {
  reportActivity(Activity::Kind::Task);
  const Job job{std::move(stop), [this](std::string_view, double fraction) {
                  reportActivity(Activity::Kind::Task, fraction);
                }};
  TaskEnd end{task.request, task.path};
  std::vector<std::string> warnings;
  end.failure = failureOf([&] { end.voxels = carryOut(task, *evaluator_, job, warnings); });
  if (!warnings.empty()) report_(Warning{join(warnings, "\n")});
  report_(std::move(end));
  reportRemarks();
}

void Studio::reportRemarks() {
  for (std::string& remark : evaluator_->takeRemarks()) report_(Warning{std::move(remark)});
}

void Studio::find(std::stop_token stop) {
  if (!chores_) return;
  reportActivity(Activity::Kind::Loading);
  const Job job{std::move(stop), [this](std::string_view, double fraction) {
                  reportActivity(Activity::Kind::Loading, fraction);
                }};
  const auto start = std::chrono::steady_clock::now();
  const auto charge = [&] { finding_time_ += std::chrono::steady_clock::now() - start; };
  std::string failure;
  try {
    failure = failureOf([&] { chores_->find(job); });
  } catch (const Cancelled&) {
    // It would have taken longer still.
    charge();
    last_finding_time_ = std::max(last_finding_time_, finding_time_);
    throw;
  }
  charge();
  if (!failure.empty()) chores_->giveUpFinding(std::move(failure));
  if (chores_->found()) last_finding_time_ = finding_time_;
  report_(subject_.outline());
}

bool Studio::findsQuickly() const {
  return last_finding_time_ < std::chrono::milliseconds(25);
}

void Studio::reportActivity(Activity::Kind kind, double fraction) {
  const auto now = std::chrono::steady_clock::now();
  const bool same_work =
      kind == reported_.kind && request_ == reported_.request && running_step_ == reported_.step;
  if (same_work && kind != Activity::Kind::Idle && now - reported_at_ < std::chrono::milliseconds(50)) return;
  reported_ = {kind, request_, fraction, running_step_, evaluator_->memory()};
  reported_at_ = now;
  report_(reported_);
}

}  // namespace lamina::preview
