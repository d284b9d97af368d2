#include "ui/files/opener.h"

#include <QCollator>
#include <QDir>

#include "core/text.h"
#include "io/corrections.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

io::Dataset correctedSample(const io::OpenOptions& options) {
  io::Dataset dataset = io::openSample();
  io::applyCorrections(dataset, options);
  dataset.identity += concat(" ", options.axes, " ", formatSize(options.spacing.value_or(Size())), " ",
                             options.interval_s.value_or(0));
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

std::filesystem::path fileAfter(const std::filesystem::path& path) {
  const QFileInfo file(textOfPath(path));
  QStringList names = file.dir().entryList({"*." + file.suffix()}, QDir::Files);
  if (names.isEmpty()) return path;
  // Qt's C locale would not compare numbers by their values.
  QCollator natural(QLocale::English);
  natural.setNumericMode(true);
  std::sort(names.begin(), names.end(), natural);
  return pathOfText(file.dir().filePath(names.at((names.indexOf(file.fileName()) + 1) % names.size())));
}

}  // namespace

void Opener::open(Input input) {
  start([this, input = std::move(input)](const Job& job) { return finishOpening(input, job); });
}

void Opener::openNext(const std::filesystem::path& path) {
  start([this, path](const Job& job) { return finishOpening({{fileAfter(path)}}, job); });
}

Errand::Finish Opener::finishOpening(const Input& input, const Job& job) {
  try {
    const auto dataset = std::make_shared<const io::Dataset>(openInput(input, job));
    return [this, input, dataset] { emit opened(input, dataset); };
  } catch (const io::UnknownFormat& error) {
    return [this, path = input.paths.front(), reason = QString(error.what())] {
      emit failed(reason);
      emit unrecognised(path);
    };
  }
}

}  // namespace lamina::ui
