#include "ui/canvas/refiner.h"

#include <cmath>
#include <condition_variable>
#include <mutex>

namespace lamina::ui {
namespace {

std::span<std::uint32_t> pixelsOfRows(QImage& image, int first, int rows) {
  return {reinterpret_cast<std::uint32_t*>(image.scanLine(first)),
          static_cast<std::size_t>(rows) * image.width()};
}

}  // namespace

Refiner::Refiner(Backend& backend, std::function<void()> finished)
    : presenter_(backend.makePresenter()), finished_(std::move(finished)) {}

const std::vector<QImage>& Refiner::picturesOf(const std::vector<Pane>& panes) {
  if (Drawing asked{panes}; !samePixels(asked, wanted_)) {
    thread_ = {};
    wanted_ = std::move(asked);
    start();
  } else if (coarse_ && refined_) {
    pictures_ = std::move(fine_);
    coarse_ = false;
  }
  return pictures_;
}

void Refiner::start() {
  constexpr double kSecondsForCoarse = 0.03;
  double rays = 0;
  for (const Pane& pane : wanted_.panes) rays += 1.0 * pane.scene.viewport.width * pane.scene.viewport.height;
  const int coarseness = static_cast<int>(
      std::clamp(std::ceil(std::sqrt(rays * seconds_per_ray_ / kSecondsForCoarse)), 1.0, 16.0));

  const auto begun = std::chrono::steady_clock::now();
  pictures_.clear();
  for (const Pane& pane : wanted_.panes)
    pictures_.push_back(coarseness > 1 ? castCoarsely(pane.scene, coarseness) : castInFull(pane, {}));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begun;
  // Half of the old estimate stays, so that the picture does not flicker between two sizes.
  seconds_per_ray_ = (seconds_per_ray_ + taken.count() * coarseness * coarseness / std::max(rays, 1.0)) / 2;

  coarse_ = coarseness > 1;
  refined_ = false;
  if (coarse_) thread_ = std::jthread([this](const std::stop_token& stop) { refine(stop); });
}

QImage Refiner::castCoarsely(const Scene& scene, int coarseness) {
  Scene small = scene;
  small.viewport.width = static_cast<int>(divideUp(scene.viewport.width, coarseness));
  small.viewport.height = static_cast<int>(divideUp(scene.viewport.height, coarseness));
  small.viewport.zoom /= coarseness;
  small.strokes.clear();
  QImage image(small.viewport.width, small.viewport.height, QImage::Format_RGB32);
  presenter_->draw(small, pixelsOfRows(image, 0, image.height()));
  // It says how far the picture is to be enlarged.
  image.setDevicePixelRatio(1.0 / coarseness);
  return image;
}

// Always in the same bands, since a stroke's pixels round differently when it is moved into one.
QImage Refiner::castInFull(const Pane& pane, const std::stop_token& stop) {
  constexpr int kBandRows = 8;
  const QRect area = pane.area();
  QImage image(area.size(), QImage::Format_RGB32);
  for (int row = 0; row < area.height() && !stop.stop_requested(); row += kBandRows) {
    const Pane band = pane.within({area.x(), area.y() + row, area.width(), kBandRows});
    presenter_->draw(band.scene, pixelsOfRows(image, row, band.scene.viewport.height));
  }
  return image;
}

void Refiner::refine(const std::stop_token& stop) {
  // In a drag the next picture is about to come, and needs the cores.
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(60), [] { return false; });

  fine_.clear();
  for (const Pane& pane : wanted_.panes) fine_.push_back(castInFull(pane, stop));
  if (stop.stop_requested()) return;
  refined_ = true;
  finished_();
}

}  // namespace lamina::ui
