#include "ui/batch/batch_runner.h"

#include <QDeadlineTimer>

#include "pipeline/cluster/stages.h"

namespace lamina::ui {

void BatchRunner::start(BatchChoices choices, CrewFactory make_crew) {
  thread_ = std::jthread(
      [this, choices = std::move(choices), make_crew = std::move(make_crew)](std::stop_token stop) {
        try {
          run(choices, make_crew, stop);
        } catch (const std::exception& error) {
          if (!stop.stop_requested())
            onGuiThread([this, reason = inDialogWords(error.what())] { emit failed(reason); });
        }
        onGuiThread([this] {
          thread_ = {};
          emit ended();
        });
      });
}

void BatchRunner::run(const BatchChoices& choices, const CrewFactory& make_crew,
                      const std::stop_token& stop) {
  cluster::checkNothingQueuedIfKnown(choices.resolved().folder, {stop});
  const batch::Batch batch = batch::planBatch(choices.selection, choices.resolved(), {stop});
  onGuiThread([this, batch, report = reportOn(batch)] { emit planned(batch, report); });

  QDeadlineTimer next_word;
  batch::Observer observer;
  observer.started = [this](std::size_t place) { onGuiThread([this, place] { emit itemStarted(place); }); };
  observer.advanced = [this, &next_word](const batch::Progress& progress) {
    if (!next_word.hasExpired()) return;
    next_word.setRemainingTime(std::chrono::milliseconds(100));
    onGuiThread([this, progress] { emit advanced(progress); });
  };
  observer.finished = [this](std::size_t place, const batch::Record& record,
                             const batch::Progress& progress) {
    onGuiThread([this, place, record, progress] {
      emit itemFinished(place, record);
      emit advanced(progress);
    });
  };
  observer.warned = [this](const std::string& warning) {
    onGuiThread([this, warning] { emit warned(inDialogWords(warning)); });
  };
  onGuiThread([this, report = runBatch(batch, make_crew(), observer, stop)] { emit gathered(report); });
}

void BatchRunner::onGuiThread(std::function<void()> call) {
  QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection);
}

}  // namespace lamina::ui
