#pragma once

#include <filesystem>
#include <string_view>

// A library that is slow to load goes into a module, which is loaded on first use and so does not slow the
// launch. A module is built by lamina_module() in io/CMakeLists.txt, and offers one struct of functions:
//
//   LAMINA_MODULE_ENTRY { static const Codec codec{...}; return &codec; }
#define LAMINA_MODULE_ENTRY extern "C" const void* laminaModuleEntry()

namespace lamina::io {

/// Where a module or a worker is: beside the program, or else in ../lib/lamina.
std::filesystem::path installedFile(const std::string& name);

/// What the entry of module `name` returns. Throws Error.
const void* loadModule(std::string_view name);

/// The struct of the module that `Functions::kModule` names.
template <class Functions>
const Functions& moduleFunctions() {
  static const auto* const functions = static_cast<const Functions*>(loadModule(Functions::kModule));
  return *functions;
}

}  // namespace lamina::io
