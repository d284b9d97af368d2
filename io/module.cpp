#include "io/module.h"

#include "io/file_error.h"
#include "io/system.h"

namespace lamina::io {

const void* loadModule(std::string_view name) {
  const std::string file = concat("lamina-", name, LAMINA_MODULE_SUFFIX);
  try {
    const std::filesystem::path folder = system::executablePath().parent_path();
    const std::filesystem::path library =
        exists(folder / file) ? folder / file : folder.parent_path() / "lib" / "lamina" / file;
    return reinterpret_cast<const void* (*)()>(system::loadSymbol(library, "laminaModuleEntry"))();
  } catch (const std::runtime_error& failure) {
    throw Error(
        concat("Lamina's module ", file, " cannot be loaded (", failure.what(), "). Install Lamina again."));
  }
}

}  // namespace lamina::io
