#pragma once

#include <QObject>
#include <QTimer>

#include "ui/view/readout.h"
#include "ui/viewer.h"

namespace lamina::ui {

/// Gets the exact values of a voxel that a picture has only a reduced copy of, from the viewer's previewer.
class VoxelProbe : public QObject {
 public:
  /// `changed` is called when valuesAt() would give something else.
  VoxelProbe(Viewer& viewer, std::function<void()> changed);

  /// One for each slice of a picture of the viewer's frame, and then one for its objects. Nothing for the
  /// moment that they usually take to come. If they take longer, they are dots until then.
  std::optional<std::vector<std::string>> valuesAt(const preview::Picture& picture, const Spot& spot);

 private:
  struct Question {
    std::shared_ptr<const preview::Request> request{};
    NodeKey node{};
    Spot spot{};

    bool operator==(const Question&) const = default;
  };

  void ask(const preview::Picture& picture);

  Viewer& viewer_;
  std::function<void()> changed_;
  Question question_;
  std::optional<std::vector<std::string>> answer_;
  QTimer patience_;
  bool overdue_ = false;
};

}  // namespace lamina::ui
