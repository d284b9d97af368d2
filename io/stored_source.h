#pragma once

#include <filesystem>
#include <string>

#include "io/source.h"

namespace lamina::io {

/// The base of every format's source. It does once what each would have to remember: the stack is within
/// the limits, nonsense in its calibration becomes "unknown", its names are UTF-8, and a box is inside it.
class StoredSource : public Source {
 public:
  /// `path` is for messages. `order` is how the planes are stored (plane_order.h), which is the order that
  /// OpenOptions::axes renames.
  StoredSource(std::filesystem::path path, StackInfo info, std::string order);

  const StackInfo& info() const final { return info_; }
  const std::string& order() const { return order_; }
  void read(const Box& slice, const PlaneView& into) const final;

 private:
  /// As Source::read.
  virtual void readSlice(const Box& slice, const PlaneView& into) const = 0;

  std::filesystem::path path_;
  StackInfo info_;
  std::string order_;
};

}  // namespace lamina::io
