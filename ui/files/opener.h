#pragma once

#include <QObject>
#include <list>
#include <thread>

#include "io/dataset.h"

namespace lamina::ui {

/// What to open, and how.
struct Input {
  /// None for the sample.
  std::vector<std::filesystem::path> paths{};
  io::OpenOptions options{};
  Index series = 0;
};

/// Opens files off the GUI thread. A newer call stops the older.
class Opener : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  /// Opens what is whole of a damaged file. Ends with opened() or failed(), unless it is stopped.
  void open(Input input);
  void cancel();
  bool busy() const { return awaited_ != nullptr; }
  double fraction() const { return fraction_; }

 signals:
  void opened(const lamina::ui::Input& input, const std::shared_ptr<const lamina::io::Dataset>& dataset);
  void failed(const QString& reason);
  /// Also when busy() changes.
  void progressed();

 private:
  void work(const Input& input, const std::jthread* self, std::stop_token stop);

  double fraction_ = 0;
  std::jthread* awaited_ = nullptr;
  /// A thread that was stopped may be stuck on a slow disk, so each is joined only once it has reported.
  std::list<std::jthread> threads_;
};

}  // namespace lamina::ui
