#include "ui/canvas/voxel_probe.h"

#include <QPointer>

#include "pipeline/preview/patches.h"
#include "pipeline/preview/sightings.h"

namespace lamina::ui {

VoxelProbe::VoxelProbe(Viewer& viewer, std::function<void()> changed)
    : viewer_(viewer), changed_(std::move(changed)) {
  patience_.setSingleShot(true);
  patience_.setInterval(150);
  connect(&patience_, &QTimer::timeout, this, [this] {
    overdue_ = true;
    changed_();
  });
}

std::optional<std::vector<std::string>> VoxelProbe::valuesAt(const preview::Picture& picture,
                                                             const Spot& spot) {
  const Question question{viewer_.frame().request, picture.node->key, spot};
  if (std::exchange(question_, question) != question) ask(picture);
  if (answer_ || !overdue_) return answer_;
  return std::vector<std::string>(picture.slices.size() + (picture.objects ? 1 : 0), "…");
}

void VoxelProbe::ask(const preview::Picture& picture) {
  answer_.reset();
  if (!patience_.isActive()) patience_.start();
  const auto deliver = [self = QPointer(this), question = question_](std::vector<std::string> values) {
    if (!self || self->question_ != question) return;
    self->answer_ = std::move(values);
    self->patience_.stop();
    self->overdue_ = false;
    self->changed_();
  };
  views::Cut cut = question_.request->cut;
  cut.view = question_.spot.view;
  viewer_.setAside(preview::Urgency::Readout, [viewer = &viewer_, deliver, cut, at = picture.position,
                                               seen = preview::seenIn(picture, *question_.request),
                                               spot = question_.spot](Evaluator& evaluator, const Job& job) {
    std::vector<std::string> values(seen.size(), "unknown");
    try {
      values = preview::readVoxel(evaluator, seen, at.t, at.z, cut, spot.row, spot.column, job);
    } catch (const DeviceError&) {
      throw;
    } catch (const Error&) {
      // The cause is told when the picture itself comes to that voxel.
    }
    QMetaObject::invokeMethod(
        viewer, [deliver, values] { deliver(values); }, Qt::QueuedConnection);
  });
}

}  // namespace lamina::ui
