#include "io/hdf5/hdf5.h"

#include "io/file.h"
#include "io/module.h"

namespace lamina::io {

std::optional<Dataset> openHdf5(const std::shared_ptr<const File>& file, Opening& opening) {
  // The signature may follow a block of the writer's own, as in MATLAB's files.
  for (const std::size_t offset : {0, 512, 1024, 2048}) {
    if (offset < file->head().size() && file->head().substr(offset).starts_with("\x89HDF\r\n\x1A\n")) {
      return moduleFunctions<Hdf5Module>().open(file, opening);
    }
  }
  return std::nullopt;
}

}  // namespace lamina::io
