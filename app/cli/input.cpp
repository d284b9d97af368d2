#include "app/cli/input.h"

#include "core/text.h"
#include "io/utf8_path.h"

namespace lamina::cli {

io::Dataset openInput(const InputOptions& options, Console& console, const Job& job) {
  io::Dataset dataset = io::open({options.path}, options.open, job);
  for (const std::string& warning : dataset.warnings) console.tell("warning", warning);
  if (options.series >= std::ssize(dataset.series)) {
    throw UsageError(concat(io::toUtf8(options.path), " has no series ", options.series, ". It has ",
                            dataset.series.size(), ", and --series counts from 0."));
  }
  if (!options.series_chosen && dataset.series.size() > 1) {
    console.tell("note",
                 concat(io::toUtf8(options.path), " has ", dataset.series.size(),
                        " series, and this is the first. 'info' lists them, and --series chooses one."));
  }
  return dataset;
}

}  // namespace lamina::cli
