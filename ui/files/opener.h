#pragma once

#include "ui/files/errand.h"
#include "ui/files/input.h"

namespace lamina::ui {

/// Opens stacks off the GUI thread.
class Opener : public Errand {
  Q_OBJECT

 public:
  using Errand::Errand;

  /// Opens what is whole of a damaged file. Ends with opened() or failed(), unless it is stopped.
  void open(Input input);
  /// Opens the file of the same kind that comes after `path` in its folder, or the first after the last.
  void openNext(const std::filesystem::path& path);

 signals:
  void opened(const lamina::ui::Input& input, const std::shared_ptr<const lamina::io::Dataset>& dataset);
  /// After failed(), if no reader knows the file.
  void unrecognised(const std::filesystem::path& path);

 private:
  Finish finishOpening(const Input& input, const Job& job);
};

}  // namespace lamina::ui
