#include "ui/viewer.h"

#include <QGuiApplication>
#include <algorithm>
#include <utility>

#include "figure/look/colour_maps.h"
#include "pipeline/preview/patches.h"
#include "ui/recipe/recipe_document.h"
#include "ui/recipe_status.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

std::map<LimitsKey, Interval> userRangesOf(const ViewState& view) {
  std::map<LimitsKey, Interval> ranges;
  for (const auto& [key, limits] : view.limits) {
    if (limits.origin == Limits::Origin::User) ranges[key] = limits.range;
  }
  return ranges;
}

}  // namespace

Viewer::Viewer(preview::Options options, RecipeDocument& document, QObject* parent)
    : QObject(parent),
      options_(std::move(options)),
      document_(document),
      previewer_(options_, [this](preview::Report report) {
        QMetaObject::invokeMethod(
            this,
            [this, report = std::move(report)]() mutable {
              std::visit([this](auto& content) { take(std::move(content)); }, report);
            },
            Qt::QueuedConnection);
      }) {
  const auto resubmit = [this] {
    submit();
    emit changed();
  };
  connect(&document_, &RecipeDocument::recipeChanged, this, resubmit);
  connect(&document_, &RecipeDocument::selectionChanged, this, resubmit);
  follow_later_.setSingleShot(true);
  follow_later_.setInterval(100);
  connect(&follow_later_, &QTimer::timeout, this, &Viewer::followValues);
}

void Viewer::setDataset(std::shared_ptr<const io::Dataset> dataset, Index series) {
  dataset_ = std::move(dataset);
  info_ = shaded_info_ = dataset_->series.at(series).source->info();
  view_ = openingView(dataset_->name, series, info_);
  frame_ = {.backend = frame_.backend};
  outline_ = {};
  depth_keeper_ = {};
  windows_.clear();
  previewer_.setLoading(true);
  emit datasetChanged();
  submit();
  emit changed();
}

void Viewer::editView(const std::function<void(ViewState&)>& edit) {
  ViewState view = view_;
  edit(view);
  if (view == view_ || !dataset_) return;
  const bool restyles = view.styles != view_.styles || userRangesOf(view) != userRangesOf(view_);
  setView(std::move(view));
  if (!restyles) return;
  reportToDocument();
  emit restyled();
}

void Viewer::restoreView(const ViewState& saved) {
  depth_keeper_.takeNextAsItIs();
  if (dataset_) setView(saved);
}

void Viewer::setView(ViewState view) {
  view_ = std::move(view);
  submit();
  emit changed();
}

bool Viewer::showsValuesAsLabels() const {
  return info_.kind == StackKind::Intensity &&
         view_.styleOf(info_, view_.position.within(info_.shape).c).colour_map == kLabelColours;
}

void Viewer::moveTo(Axis axis, Index index) {
  if (dataset_) editView([&](ViewState& view) { axes().moveTo(view, axis, index); });
}

void Viewer::step(Axis axis, Index steps) {
  if (dataset_) moveTo(axis, axes().indexIn(view_, axis) + steps);
}

void Viewer::fitLimitsAutomatically() {
  const preview::Slice* slice = activeSlice();
  if (slice == nullptr || !frame_.picture) return;
  previewer_.setLoading(true);
  const ChannelValues values{*frame_.picture->shaded, slice->block.box.c, slice->tally, false};
  editView([&](ViewState& view) {
    view.limits[limitsKey(values.node.info, values.c)] = fitLimits(values, Limits::Origin::Automatic);
  });
}

void Viewer::setWindows(std::vector<views::Window> windows) {
  if (windows == windows_) return;
  windows_ = std::move(windows);
  submit();
}

const preview::Slice* Viewer::activeSlice() const {
  if (!frame_.picture) return nullptr;
  const Index c = view_.position.within(frame_.picture->shaded->info.shape).c;
  const std::vector<preview::Slice>& slices = frame_.picture->slices;
  const auto found =
      std::ranges::find(slices, c, [](const preview::Slice& slice) { return slice.block.box.c; });
  return found == slices.end() ? nullptr : &*found;
}

const preview::Outline* Viewer::outline() const {
  return outline_.request && sameOperations(outline_.request->recipe, document_.recipe()) ? &outline_
                                                                                          : nullptr;
}

bool Viewer::idle() const {
  return activity_.kind == preview::Activity::Kind::Idle && activity_.request == request_ && !waiting() &&
         devices_awaited_ == 0 && tasks_awaited_ == 0 && !follow_later_.isActive();
}

void Viewer::rerun() {
  ++reruns_;
  submit();
  emit changed();
}

void Viewer::save(const std::filesystem::path& path, const io::SaveOptions& options) {
  startTask({.path = path, .options = options}, request_->step);
}

void Viewer::startTask(preview::Task task, std::optional<std::size_t> step) {
  preview::Request request = *request_;
  request.step = step;
  task.request = std::make_shared<preview::Request>(std::move(request));
  ++tasks_awaited_;
  previewer_.addTask(std::move(task));
}

void Viewer::setBudget(std::optional<Index> budget_bytes) {
  options_.budget_bytes = budget_bytes;
  previewer_.setBudget(budget_bytes);
}

void Viewer::startGpu(preview::BackendFactory factory) {
  ++devices_awaited_;
  previewer_.startGpu(std::move(factory));
}

void Viewer::abandonGpu(const QString& reason) {
  // What is on the GPU cannot be drawn any more. The previewer makes the frame again.
  if (frame_.backend && frame_.backend->name() != "cpu") {
    frame_ = {};
    previewer_.abandonGpu(reason.toStdString());
    emit changed();
  }
}

void Viewer::submit() {
  if (!dataset_) return;
  preview::Request request{.dataset = dataset_,
                           .series = view_.series,
                           .recipe = document_.recipe(),
                           .position = view_.position,
                           .composite = view_.composite,
                           .hidden_channels = view_.hidden_channels,
                           .windows = windows_};
  request.cut = view_.sight.cut;
  request.reruns = reruns_;
  for (const auto& [c, style] : view_.styles) {
    if (request.cut != views::Cut{} && !style.colour_map.empty())
      request.shown_as_labels[c] = style.colour_map == kLabelColours;
  }
  if (document_.selected() != RecipeDocument::kSource) {
    request.step = document_.selected();
    request.with_before = view_.split || view_.peek;
  }
  if (request_ && *request_ == request) return;
  request_ = std::make_shared<preview::Request>(std::move(request));
  previewer_.show(request_);
}

void Viewer::followValues() {
  // While something is dragged, the picture is to change by that alone.
  const bool hold = QGuiApplication::mouseButtons().testFlag(Qt::LeftButton);
  if (hold) follow_later_.start();
  const auto follow = [&](const preview::Picture& picture, bool hold_these) {
    view_.follow(picture, outline_.source && outline_.source->key == picture.shaded->key, hold_these);
  };
  if (frame_.picture) follow(*frame_.picture, hold);
  if (frame_.picture && frame_.before) {
    const bool shares_limits = limitsKey(frame_.before->shaded->info, 0) == limitsKey(shaded_info_, 0);
    follow(*frame_.before, hold || shares_limits);
  }
  emit changed();
}

void Viewer::reportToDocument() {
  if (outline() == nullptr) return;
  RecipeStatus status = recipeStatus(outline_, *request_, waiting() ? nullptr : &frame_, activity_);
  status.values_are_labels = showsValuesAsLabels();
  nameChannels(status, view_);
  document_.setStatus(std::move(status));
}

void Viewer::take(preview::Frame frame) {
  if (frame.request->dataset != dataset_) return;
  if (frame_.request && frame_.request->series != frame.request->series) {
    std::erase_if(view_.limits,
                  [](const auto& entry) { return entry.second.origin != Limits::Origin::User; });
  }
  preview::fillGaps(frame, frame_);
  frame_ = std::move(frame);
  if (frame_.picture && frame_.request->series == view_.series) {
    info_ = frame_.picture->node->info;
    shaded_info_ = frame_.picture->shaded->info;
  }
  followValues();
  reportToDocument();
}

void Viewer::take(preview::Outline outline) {
  if (!outline.request || outline.request->dataset != dataset_) return;
  outline_ = std::move(outline);
  const std::optional<std::size_t> step = outline_.request->step;
  if (const NodePtr shown = step ? outline_.steps.at(*step).result : outline_.source;
      shown && outline_.request == request_) {
    editView([&](ViewState& view) { view.position.z = depth_keeper_.follow(*shown, view.position.z); });
  }
  reportToDocument();
  emit outlineChanged();
}

void Viewer::take(const preview::Counted& counted) {
  for (std::optional<preview::Picture>* picture : {&frame_.picture, &frame_.before}) {
    if (!*picture || (*picture)->shaded->key != counted.key) continue;
    for (preview::Slice& slice : (*picture)->slices) {
      if (slice.block.box.c == counted.c) slice.tally = counted.tally;
    }
  }
  followValues();
}

void Viewer::take(preview::Activity activity) {
  activity_ = std::move(activity);
  reportToDocument();
  emit activityChanged();
}

void Viewer::take(preview::Device device) {
  if (!device.lost) --devices_awaited_;
  device_ = std::move(device);
  emit deviceChanged();
}

void Viewer::take(const preview::TaskEnd& outcome) {
  --tasks_awaited_;
  emit taskEnded(outcome);
}

void Viewer::take(const preview::Warning& warning) {
  emit warned(qString(warning.text));
}

}  // namespace lamina::ui
