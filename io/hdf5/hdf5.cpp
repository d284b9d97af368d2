#include "io/hdf5/hdf5.h"

#include "io/file.h"
#include "io/module.h"

namespace lamina::io {

std::optional<Dataset> openHdf5(const std::shared_ptr<const File>& file, Opening& opening) {
  // The signature may follow a block of the writer's own, as in MATLAB's files.
  constexpr std::string_view kSignature = "\x89HDF\r\n\x1A\n";
  for (Index offset = 0; file->holds(offset, std::ssize(kSignature));
       offset = std::max<Index>(2 * offset, 512)) {
    if (file->readBlock(offset, std::ssize(kSignature)) == kSignature) {
      return moduleFunctions<Hdf5Module>().open(file, opening);
    }
  }
  return std::nullopt;
}

}  // namespace lamina::io
