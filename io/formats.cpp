#include "io/formats.h"

#include "io/czi/czi.h"
#include "io/lif/lif.h"
#include "io/nd2/nd2.h"
#include "io/picture/picture.h"
#include "io/sequence/sequence.h"
#include "io/tiff/tiff.h"

namespace lamina::io {

std::span<const Reader> readers() {
  static const std::vector<Reader> kReaders = {
      {.patterns = "*.tif *.tiff *.btf *.tf2 *.tf8 *.lsm *.stk", .open_file = tiff::openTiff},
      {.patterns = "*.ome", .open_file = tiff::openOmeCompanion},
      {.patterns = "*.czi", .open_file = czi::openCzi},
      {.patterns = "*.lif *.lof", .open_file = lif::openLif},
      {.patterns = "*.nd2", .open_file = nd2::openNd2},
      {.patterns = "*.png *.jpg *.jpeg *.bmp *.pgm *.ppm *.webp *.jp2 *.j2k",
       .open_file = picture::openPicture},
      // It takes any folder, so it comes last.
      {.open_set = sequence::openSequence},
  };
  return kReaders;
}

std::span<const Writer> writers() {
  static const std::vector<Writer> kWriters = {
      {"ImageJ TIFF", ".tif .tiff", tiff::saveTiff},
      {"OME-TIFF", ".ome.tif .ome.tiff", tiff::saveOmeTiff},
      {"PNG", ".png", picture::savePng},
  };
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
