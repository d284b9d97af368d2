#include "io/hdf5/hdf5.h"

#include "io/arrays/array_axes.h"
#include "io/file.h"
#include "io/hdf5/datasets.h"
#include "io/opening.h"
#include "io/units.h"
#include "io/words.h"

namespace lamina::io {
namespace hdf5 {
namespace {

/// From HDF5's own labels, from the "axistags" of ilastik and VIGRA, or from a text such as "zyx".
std::string lettersOf(const KeyValues& attributes) {
  std::string letters;
  for (const std::string_view label : wordsOf(attributes.text("DIMENSION_LABELS")))
    letters += axisLetter(label);
  if (!letters.empty()) return letters;
  const std::vector<std::string_view> words = wordsOf(attributes.text("axistags"), "{}[],:\" \n");
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "key") letters += axisLetter(words[i]);
  }
  if (!letters.empty()) return letters;
  for (const char letter : attributes.text("axes")) {
    if (letter != ' ') letters += axisLetter({&letter, 1});
  }
  return letters;
}

/// "element_size_um" has z, y and x, and may be on the dataset or on a group above it.
Calibration calibrationOf(const Archive& archive, std::string path) {
  KeyValues attributes = archive.attributes(path);
  while (!attributes.has("element_size_um") && path != "/") {
    path.resize(std::max<std::size_t>(path.rfind('/'), 1));
    attributes = archive.attributes(path);
  }
  Calibration calibration;
  const std::vector<std::string_view> sizes = wordsOf(attributes.text("element_size_um"));
  for (std::size_t i = 0; i < std::min<std::size_t>(sizes.size(), 3); ++i) {
    calibrateAxis(calibration, "XYZ"[i], parseNumber(sizes[sizes.size() - 1 - i]).value_or(0), "um");
  }
  return calibration;
}

/// Lists, tables and single values are not pictures. Stacks come before single planes, so that the first
/// series is the image rather than a matrix that describes it.
std::vector<Image> plainImages(const Archive& archive, const std::vector<std::string>& datasets,
                               Opening& opening) {
  std::vector<Image> images;
  for (const std::string& path : datasets) {
    opening.job().throwIfStopped();
    const Storage storage = archive.storage(path);
    if (storage.lengths.size() < 2 || std::ranges::count(storage.lengths, 0) > 0) continue;
    if (!storage.code ||
        std::ranges::count_if(storage.lengths, [](Index length) { return length != 1; }) > 5) {
      opening.warn(aboutFile(archive.file()->path(), path,
                             " is left out: it is not plain numbers in at most 5 dimensions."));
      continue;
    }
    Image image{path.substr(1), {path}, lettersOf(archive.attributes(path))};
    image.info = {
        .shape = ArrayAxes(archive.file()->path(), storage.lengths, image.letters).shapeOf(storage.lengths),
        .type = storage.code->type,
        .calibration = calibrationOf(archive, path)};
    images.push_back(std::move(image));
  }
  std::stable_partition(images.begin(), images.end(), [](const Image& image) {
    const Shape& shape = image.info.shape;
    return shape.t > 1 || shape.c > 1 || shape.z > 1;
  });
  return images;
}

std::string describeAttributes(const Archive& archive, const std::string& path) {
  std::string text;
  for (const auto& [name, value] : archive.attributes(path).entries)
    text += concat("  ", name, ": ", value, "\n");
  return text.empty() ? text : concat(path, "\n", text);
}

Dataset openArchive(const std::shared_ptr<const File>& file, Opening& opening) {
  const auto archive = std::make_shared<const Archive>(file, opening);
  const Archive::Listing listing = archive->list(opening.job());
  const std::string left_out =
      listing.left_out.empty() ? "" : concat("Left out: ", listBriefly(listing.left_out), ".");
  Dataset dataset{.metadata =
                      describeAttributes(*archive, "/") + describeAttributes(*archive, "/DataSetInfo/Image")};
  std::vector<Image> images;
  for (const auto& [format, find] : {std::pair{"Imaris", &imarisImages},
                                     {"BigDataViewer", &bigDataViewerImages},
                                     {"HDF5", &plainImages}}) {
    dataset.format = format;
    images = find(*archive, listing.datasets, opening);
    if (!images.empty()) break;
  }
  if (images.empty()) {
    throw file->error("has no dataset of numbers in two to five dimensions. ",
                      left_out.empty() ? "Save the image as one." : left_out);
  }
  if (!left_out.empty()) opening.warn(aboutFile(file->path(), "not all of it is read. ", left_out));

  dataset.series = seriesOf(archive, images, opening);
  for (const Image& image : images) dataset.metadata += describeAttributes(*archive, image.paths.front());
  return dataset;
}

}  // namespace
}  // namespace hdf5

std::optional<Dataset> openHdf5(const std::shared_ptr<const File>& file, Opening& opening) {
  // The signature may follow a block of the writer's own, as in MATLAB's files.
  constexpr std::string_view kSignature = "\x89HDF\r\n\x1A\n";
  for (Index offset = 0; file->holds(offset, std::ssize(kSignature));
       offset = std::max<Index>(2 * offset, 512)) {
    if (file->readBlock(offset, std::ssize(kSignature)) == kSignature) {
      return hdf5::openArchive(file, opening);
    }
  }
  return std::nullopt;
}

}  // namespace lamina::io
