#include "io/zarr/draft.h"

#include "io/system.h"
#include "io/writing.h"

namespace lamina::io::zarr {

FileSink sinkIntoDraft(const std::filesystem::path& folder) {
  return [folder](const std::string& name, std::span<const std::byte> bytes) {
    const std::filesystem::path path = folder / name;
    explainWriteFailure(path, [&] {
      create_directories(path.parent_path());
      remove(path);
      system::Handle file(path, system::Handle::Mode::CreateNew);
      file.writeAt(0, bytes);
      file.flush();
      file.close();
    });
  };
}

bool draftHolds(const std::filesystem::path& folder, const Shape& shape, const PlanePosition& position) {
  std::error_code ignored;
  return exists(folder / chunkName(pyramidOf(shape).size() - 1, position, 0, 0), ignored);
}

}  // namespace lamina::io::zarr
