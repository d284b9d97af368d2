#pragma once

#include <QObject>
#include <thread>

#include "pipeline/batch/crew.h"
#include "ui/batch/batch_choices.h"

namespace lamina::ui {

/// It is called off the GUI thread, since looking for cards takes a while.
using CrewFactory = std::function<batch::Crew()>;

/// Plans and runs a batch on a thread of its own. Destroying it stops the batch, and waits.
class BatchRunner : public QObject {
  Q_OBJECT

 public:
  /// Ends with gathered() or failed() unless it is stopped before it has begun, and then with ended().
  void start(BatchChoices choices, CrewFactory make_crew);
  /// What is done is still gathered.
  void stop() { thread_.request_stop(); }
  bool busy() const { return thread_.joinable(); }
  bool stopping() const { return thread_.get_stop_token().stop_requested(); }

 signals:
  void planned(const lamina::batch::Batch& batch, const lamina::batch::Report& report);
  void itemStarted(std::size_t place);
  void itemFinished(std::size_t place, const lamina::batch::Record& record);
  void advanced(const lamina::batch::Progress& progress);
  void warned(const QString& warning);
  void gathered(const lamina::batch::Report& report);
  void failed(const QString& reason);
  void ended();

 private:
  void run(const BatchChoices& choices, const CrewFactory& make_crew, const std::stop_token& stop);
  void onGuiThread(std::function<void()> call);

  std::jthread thread_;
};

}  // namespace lamina::ui
