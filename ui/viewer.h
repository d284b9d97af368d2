#pragma once

#include <QObject>
#include <QTimer>
#include <functional>

#include "pipeline/preview/previewer.h"
#include "ui/view/axes.h"
#include "ui/view/depth_keeper.h"

namespace lamina::ui {

class RecipeDocument;

/// One open stack as the widgets see it. It turns the view and the recipe into requests to a previewer, and
/// keeps the previewer's latest reports.
class Viewer : public QObject {
  Q_OBJECT

 public:
  Viewer(preview::Options options, RecipeDocument& document, QObject* parent = nullptr);

  const preview::Options& options() const { return options_; }

  /// `series` is one that the dataset has.
  void setDataset(std::shared_ptr<const io::Dataset> dataset, Index series = 0);
  /// Null while nothing is open.
  const io::Dataset* dataset() const { return dataset_.get(); }
  /// Of the stack on show, or of the last one that could be shown.
  const StackInfo& info() const { return info_; }
  /// Likewise of the stack that the display controls act on, which for objects is the grey image below them.
  const StackInfo& shadedInfo() const { return shaded_info_; }
  /// Whether that has the colours of labels, though its file does not say that it holds any.
  bool showsValuesAsLabels() const;
  /// There must be a dataset.
  Axes axes() const { return {*dataset_, shaded_info_}; }

  const ViewState& view() const { return view_; }
  void editView(const std::function<void(ViewState&)>& edit);
  /// Takes a view that was saved with the recipe as it is now.
  void restoreView(const ViewState& saved);
  void moveTo(Axis axis, Index index);
  void step(Axis axis, Index steps);
  /// Fits the limits of the active channel to its values, and keeps them so.
  void fitLimitsAutomatically();
  /// The parts of huge planes that are on show.
  void setWindows(std::vector<views::Window> windows);

  /// The newest. There must be a dataset.
  const preview::Request& request() const { return *request_; }
  const preview::Frame& frame() const { return frame_; }
  /// Null unless its steps pair up with the document's. Their arguments may be older.
  const preview::Outline* outline() const;
  /// Of the channel that the display controls change. Null if it is not in the frame.
  const preview::Slice* activeSlice() const;
  const preview::Activity& activity() const { return activity_; }
  const preview::Device& device() const { return device_; }
  /// The frame is not yet the answer to the newest request.
  bool waiting() const { return frame_.request != request_; }
  /// One picture follows another, or the newest is still being made. Esc stops that before it clears a
  /// selection.
  bool inMotion() const { return playing_ || waiting(); }
  void setPlaying(bool playing) { playing_ = playing; }
  /// Nothing is under way, not even loading or the start of a GPU.
  bool idle() const;

  void cancelPicture() { previewer_.cancelPicture(); }
  void rerun();
  void cancelLoading() { previewer_.setLoading(false); }
  /// Saves all of the stack on show, and ends with taskEnded().
  void save(const std::filesystem::path& path, const io::SaveOptions& options);
  /// Does a task on the result of `step`, and ends with taskEnded(). It fills in the request.
  void startTask(preview::Task task, std::optional<std::size_t> step);
  bool hasTask() const { return tasks_awaited_ > 0; }
  void cancelTask() { previewer_.cancelTasks(); }
  void setAside(preview::Urgency urgency, preview::Aside aside) {
    previewer_.setAside(urgency, std::move(aside));
  }

  void setBudgetShare(double share) { previewer_.setBudgetShare(share); }
  void setBudget(std::optional<Index> budget_bytes);
  void startGpu(preview::BackendFactory factory);
  void abandonGpu(const QString& reason);

 signals:
  void datasetChanged();
  /// Any of info(), view(), frame() and waiting().
  void changed();
  /// The user has changed the name, the colours or the limits of a channel.
  void restyled();
  void outlineChanged();
  void activityChanged();
  void deviceChanged();
  void taskEnded(const lamina::preview::TaskEnd& outcome);
  void warned(const QString& text);

 private:
  void setView(ViewState view);
  void submit();
  void followValues();
  void reportToDocument();
  void take(preview::Frame frame);
  void take(preview::Outline outline);
  void take(const preview::Counted& counted);
  void take(preview::Activity activity);
  void take(preview::Device device);
  void take(const preview::TaskEnd& outcome);
  void take(const preview::Warning& warning);

  preview::Options options_;
  RecipeDocument& document_;
  std::shared_ptr<const io::Dataset> dataset_;
  StackInfo info_;
  StackInfo shaded_info_;
  ViewState view_;
  DepthKeeper depth_keeper_;
  std::vector<views::Window> windows_;
  std::shared_ptr<const preview::Request> request_;
  Index reruns_ = 0;
  preview::Frame frame_;
  preview::Outline outline_;
  preview::Activity activity_;
  preview::Device device_;
  int devices_awaited_ = 1;
  int tasks_awaited_ = 0;
  bool playing_ = false;
  QTimer follow_later_;
  // Last, so that its thread has ended before anything else goes.
  preview::Previewer previewer_;
};

}  // namespace lamina::ui
