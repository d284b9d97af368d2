#include "ui/files/opener.h"

#include "core/text.h"

namespace lamina::ui {
namespace {

io::Dataset openInput(const Input& input, const Job& job) {
  io::OpenOptions options = input.options;
  options.allow_partial = true;
  io::Dataset dataset = input.paths.empty() ? io::openSample() : io::open(input.paths, options, job);
  if (input.series < 0 || input.series >= std::ssize(dataset.series)) {
    throw UsageError(concat(dataset.name, " has no series ", input.series, ". It has ", dataset.series.size(),
                            ", counted from 0."));
  }
  return dataset;
}

}  // namespace

void Opener::open(Input input) {
  cancel();
  fraction_ = 0;
  awaited_ = &threads_.emplace_back();
  *awaited_ = std::jthread([this, input = std::move(input), self = awaited_](std::stop_token stop) {
    work(input, self, std::move(stop));
  });
  emit progressed();
}

void Opener::cancel() {
  if (awaited_ == nullptr) return;
  awaited_->request_stop();
  awaited_ = nullptr;
  emit progressed();
}

void Opener::work(const Input& input, const std::jthread* self, std::stop_token stop) {
  double told = 0;
  const auto tell = [&](std::string_view /*what*/, double fraction) {
    if (std::abs(fraction - told) < 0.01) return;
    told = fraction;
    QMetaObject::invokeMethod(this, [this, self, fraction] {
      if (self == awaited_) fraction_ = fraction;
      emit progressed();
    });
  };
  std::shared_ptr<const io::Dataset> dataset;
  QString failure;
  try {
    dataset = std::make_shared<io::Dataset>(openInput(input, {std::move(stop), tell}));
  } catch (const std::exception& error) {
    failure = error.what();
  }
  QMetaObject::invokeMethod(this, [this, self, input, dataset, failure] {
    const bool wanted = self == awaited_;
    threads_.remove_if([self](const std::jthread& thread) { return &thread == self; });
    if (!wanted) return;
    awaited_ = nullptr;
    dataset ? emit opened(input, dataset) : emit failed(failure);
    emit progressed();
  });
}

}  // namespace lamina::ui
