#include "io/lif/lif.h"

#include "io/encoding.h"
#include "io/lif/container.h"
#include "io/lif/stacks.h"
#include "io/limits.h"

namespace lamina::io::lif {
namespace {

/// XLEF, XLIF and XLCF files are XML, in UTF-8 or UTF-16, that points to other files.
void refuseProject(const File& file) {
  std::string start(file.head().substr(0, 512));
  std::erase(start, '\0');
  if (start.find('<') > 3 || start.find("<LMSDataContainerHeader") == std::string::npos) return;
  throw file.error(
      "is a Leica XLEF or XLIF project, which Lamina does not read. Open the LOF or TIFF files that ",
      "belong to it, or save it as LIF in LAS X.");
}

void reportUnread(const File& file, const Catalogue& catalogue, Opening& opening) {
  if (!catalogue.flim.empty()) {
    const std::string message =
        aboutFile(file.path(), "holds FLIM data, which Lamina does not read (", listBriefly(catalogue.flim),
                  "). Export its images from LAS X as TIFF.");
    if (catalogue.images.empty()) throw Error(message);
    opening.warn(message);
  }
  if (catalogue.images.empty())
    throw file.error("is a Leica project without images. Save it again in LAS X.");
  if (!catalogue.empty.empty()) {
    opening.warn(aboutFile(
        file.path(), "has images with no pixels, which are left out: ", listBriefly(catalogue.empty), "."));
  }
}

void dropMisfits(const File& file, std::vector<Image>& images, Opening& opening) {
  std::vector<std::string> names;
  for (const Image& image : images) {
    if (!fitsTogether(image)) names.push_back(image.name);
  }
  if (names.empty()) return;
  std::erase_if(images, std::not_fn(fitsTogether));
  const std::string cause =
      concat("the sizes and byte increments of ", listBriefly(names), " do not fit together");
  if (images.empty()) throw file.damaged(cause);
  opening.reportDamage(file.path(), "is damaged: " + cause, "The other images are opened");
}

Dataset openContainer(const std::shared_ptr<const File>& file, Opening& opening) {
  const Container container = readContainer(*file, opening.job());
  Catalogue catalogue = listImages(*file, container.xml);
  reportUnread(*file, catalogue, opening);
  dropMisfits(*file, catalogue.images, opening);

  Dataset dataset{.format = "Leica LIF"};
  Shortfall shortfall;
  Index channels = 0;
  for (const Image& image : catalogue.images) {
    for (const Stack& stack : splitIntoStacks(*file, image)) {
      channels = checkedSum({channels, checkedProduct({stack.countSeries(), stack.info.shape.c})});
      checkSeriesLimit(file->path(), channels);
      addSeries(file, stack, container.block(image.block), shortfall, dataset.series);
    }
  }
  shortfall.report(*file, opening);
  if (container.cut && !shortfall.any()) {
    opening.reportDamage(file->path(), "is truncated: it lacks data that comes after its images",
                         "All its planes are whole");
  }
  dataset.metadata = withLineBreaks(container.xml);
  return dataset;
}

}  // namespace

std::optional<Dataset> openLif(const std::shared_ptr<const File>& file, Opening& opening) {
  if (isContainer(file->head())) return openContainer(file, opening);
  refuseProject(*file);
  return std::nullopt;
}

}  // namespace lamina::io::lif
