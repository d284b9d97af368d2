#include "ui/files/errand.h"

#include <cmath>

namespace lamina::ui {

void Errand::start(Work work) {
  cancel();
  fraction_ = 0;
  awaited_ = &threads_.emplace_back();
  *awaited_ = std::jthread([this, work = std::move(work), self = awaited_](std::stop_token stop) {
    run(work, self, std::move(stop));
  });
  emit progressed();
}

void Errand::cancel() {
  if (awaited_ == nullptr) return;
  awaited_->request_stop();
  awaited_ = nullptr;
  emit progressed();
}

void Errand::run(const Work& work, const std::jthread* self, std::stop_token stop) {
  double told = 0;
  const auto tell = [&](std::string_view /*what*/, double fraction) {
    if (std::abs(fraction - told) < 0.01) return;
    told = fraction;
    QMetaObject::invokeMethod(this, [this, self, fraction] {
      if (self == awaited_) fraction_ = fraction;
      emit progressed();
    });
  };
  Finish finish;
  try {
    finish = work({std::move(stop), tell});
  } catch (const std::exception& error) {
    finish = [this, reason = QString(error.what())] { emit failed(reason); };
  }
  QMetaObject::invokeMethod(this, [this, self, finish = std::move(finish)] {
    const bool wanted = self == awaited_;
    threads_.remove_if([self](const std::jthread& thread) { return &thread == self; });
    if (!wanted) return;
    awaited_ = nullptr;
    finish();
    emit progressed();
  });
}

}  // namespace lamina::ui
