#include "ui/files/opener.h"

#include "core/text.h"
#include "io/corrections.h"

namespace lamina::ui {
namespace {

io::Dataset correctedSample(const io::OpenOptions& options) {
  io::Dataset dataset = io::openSample();
  io::applyCorrections(dataset, options);
  dataset.identity += concat(" ", options.axes, " ", formatSize(options.spacing.value_or(Size())));
  return dataset;
}

io::Dataset openInput(const Input& input, const Job& job) {
  io::OpenOptions options = input.options;
  options.allow_partial = true;
  io::Dataset dataset = input.paths.empty() ? correctedSample(options) : io::open(input.paths, options, job);
  if (input.series < 0 || input.series >= std::ssize(dataset.series)) {
    throw UsageError(concat(dataset.name, " has no series ", input.series, ". It has ", dataset.series.size(),
                            ", counted from 0."));
  }
  return dataset;
}

}  // namespace

void Opener::open(Input input) {
  start([this, input = std::move(input)](const Job& job) -> Finish {
    const auto dataset = std::make_shared<const io::Dataset>(openInput(input, job));
    return [this, input, dataset] { emit opened(input, dataset); };
  });
}

}  // namespace lamina::ui
