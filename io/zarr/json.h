#pragma once

#include <nlohmann/json.hpp>

#include "io/file.h"

namespace lamina::io::zarr {

using Json = nlohmann::json;

/// The object in `file`, whose text is added to `all_text`. Throws Error.
Json parseJson(const File& file, std::string& all_text);

/// Null where there is no such member, so that lookups can be chained.
const Json& member(const Json& object, const char* key);
/// Empty for what is no string.
std::string textOf(const Json& value);
/// As for ArrayAxes. Axes are names, or objects with a name and perhaps a type.
std::string lettersOf(const Json& axes);

}  // namespace lamina::io::zarr
