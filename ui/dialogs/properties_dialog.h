#pragma once

#include <QDialog>
#include <functional>

#include "io/dataset.h"

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace lamina::ui {

class Label;

/// Corrects what a file says about its axes, voxel size and frame interval. It deletes itself when it closes.
class PropertiesDialog : public QDialog {
 public:
  /// `stack` is what the file gives when it is opened with `options`. `apply` is told the new ones.
  PropertiesDialog(StackInfo stack, Index series_count, io::OpenOptions options,
                   const std::function<void(const io::OpenOptions&)>& apply, QWidget* window);

 private:
  QLayout* makeAxes();
  QLayout* makeVoxelSize();
  /// These throw UsageError, which says what to put right.
  io::OpenOptions chosenOptions() const;
  std::string chosenAxes() const;
  std::optional<Size> chosenSpacing() const;

  const StackInfo stack_;
  const io::OpenOptions options_;
  QSpinBox* channels_ = nullptr;
  QSpinBox* slices_ = nullptr;
  QSpinBox* times_ = nullptr;
  QComboBox* order_ = nullptr;
  int first_order_ = 0;
  QLineEdit* interval_ = nullptr;
  Zyx<QLineEdit*> lengths_;
  QComboBox* unit_ = nullptr;
  Label* refusal_;
};

}  // namespace lamina::ui
