#pragma once

#include <QImage>
#include <atomic>
#include <functional>
#include <thread>

#include "ops/backend.h"
#include "ui/canvas/drawing.h"

namespace lamina::ui {

/// Casts rays on the CPU without holding up the window: coarsely at once, and in full on a thread of its own.
class Refiner {
 public:
  /// `finished` is called on that thread.
  Refiner(Backend& backend, std::function<void()> finished);

  /// The best that there is of each pane. A coarse one is smaller than its pane, and lacks its strokes.
  const std::vector<QImage>& picturesOf(const std::vector<Pane>& panes);
  /// Whether those were coarse.
  bool isCoarse() const { return coarse_; }

 private:
  void start();
  void refine(const std::stop_token& stop);
  QImage castCoarsely(const Scene& scene, int coarseness);
  /// After a stop, the picture is unfinished.
  QImage castInFull(const Pane& pane, const std::stop_token& stop);

  std::unique_ptr<Presenter> presenter_;
  std::function<void()> finished_;
  Drawing wanted_;
  std::vector<QImage> pictures_;
  bool coarse_ = false;
  double seconds_per_ray_ = 3e-6;
  /// The thread's own, until it sets `refined_`.
  std::vector<QImage> fine_;
  std::atomic<bool> refined_ = false;
  // Last, so that it has ended before anything else goes.
  std::jthread thread_;
};

}  // namespace lamina::ui
