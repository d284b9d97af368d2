#pragma once

#include "ui/forms/field.h"

namespace lamina::ui {

/// A size as one number with its unit, and on request as three. The one number is the length along x, and
/// the other axes keep their proportion to it.
class SizeField : public Field {
 public:
  explicit SizeField(const Setup& setup);

  /// Whether the value stays within a slice. Nothing if it reads both ways, as 0 does, or if there is none.
  std::optional<bool> readsAsSliceBySlice() const;
  /// While this is on, the length along z does not follow the others.
  void setSliceBySlice(bool on);
  /// The value as it would be after the switch. Nothing if there is none.
  std::optional<Size> switched(bool slice_by_slice) const;

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;
  void presentAxes();
  void commitLength(const std::string& text);
  void commitAxis(int axis, const std::string& text);
  void commitUnit();
  void togglePerAxis();

  /// The length of a voxel along an axis: 1 in pixels. Nothing if the stack does not say.
  std::optional<double> voxelLength(int axis, std::optional<Unit> unit) const;
  /// The length along z that keeps slices apart: none, or one voxel where none is not allowed.
  double withinSlice(std::optional<Unit> unit) const;
  Size sizeAt(double length, std::optional<Unit> unit, const Zyx<double>& proportions) const;

  ValueEdit* edit_;
  Picker* units_;
  Slider* slider_;
  Chip* per_axis_;
  QWidget* axes_;
  /// For the words that may stand in place of a size.
  std::vector<Chip*> words_;
  Zyx<ValueEdit*> axis_edits_;

  std::optional<Size> size_;
  Calibration calibration_;
  Zyx<double> proportions_{1, 1, 1};
  bool slice_by_slice_ = false;
  bool axes_wanted_ = false;
};

}  // namespace lamina::ui
