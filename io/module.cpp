#include "io/module.h"

#include "io/file_error.h"
#include "io/system.h"

namespace lamina::io {

std::filesystem::path installedFile(const std::string& name) {
  const std::filesystem::path folder = system::executablePath().parent_path();
  return exists(folder / name) ? folder / name : folder.parent_path() / "lib" / "lamina" / name;
}

const void* loadModule(std::string_view name) {
  const std::string file = concat("lamina-", name, LAMINA_MODULE_SUFFIX);
  try {
    return reinterpret_cast<const void* (*)()>(
        system::loadSymbol(installedFile(file), "laminaModuleEntry"))();
  } catch (const std::runtime_error& failure) {
    throw Error(
        concat("Lamina's module ", file, " cannot be loaded (", failure.what(), "). Install Lamina again."));
  }
}

}  // namespace lamina::io
