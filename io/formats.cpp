#include "io/formats.h"

namespace lamina::io {

std::span<const Reader> readers() {
  static const std::vector<Reader> kReaders = {};
  return kReaders;
}

std::span<const Writer> writers() {
  static const std::vector<Writer> kWriters = {};
  return kWriters;
}

std::optional<Dataset> openByContent(const std::shared_ptr<const File>& file, Opening& opening) {
  for (const Reader& reader : readers()) {
    if (reader.open_file == nullptr) continue;
    if (std::optional<Dataset> dataset = reader.open_file(file, opening)) return dataset;
  }
  return std::nullopt;
}

}  // namespace lamina::io
