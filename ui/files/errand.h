#pragma once

#include <QObject>
#include <functional>
#include <list>
#include <thread>

#include "core/job.h"

namespace lamina::ui {

/// Does work that waits for a disk off the GUI thread. A newer call stops the older.
class Errand : public QObject {
  Q_OBJECT

 public:
  /// What is left to do on the GUI thread.
  using Finish = std::function<void()>;
  /// Runs on a thread of its own, and may outlast its caller, so it captures values.
  using Work = std::function<Finish(const Job& job)>;

  using QObject::QObject;

  /// Ends with the work's Finish, or with failed() if it throws, unless it is stopped.
  void start(Work work);
  void cancel();
  bool busy() const { return awaited_ != nullptr; }
  double fraction() const { return fraction_; }

 signals:
  void failed(const QString& reason);
  /// Also when busy() changes.
  void progressed();

 private:
  void run(const Work& work, const std::jthread* self, std::stop_token stop);

  double fraction_ = 0;
  std::jthread* awaited_ = nullptr;
  /// A thread that was stopped may be stuck on a slow disk, so each is joined only once it has reported.
  std::list<std::jthread> threads_;
};

}  // namespace lamina::ui
