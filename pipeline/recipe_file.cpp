#include "pipeline/recipe_file.h"

#include <cerrno>
#include <fstream>
#include <functional>
#include <system_error>

#include "core/error.h"
#include "core/text.h"
#include "io/atomic_file.h"
#include "io/dataset.h"
#include "io/utf8_path.h"
#include "ops/operation.h"
#include "pipeline/recipe_json.h"

// In memory a relative path starts at the working folder, and in a recipe file at that file's folder. A file
// in or below the recipe's folder is written relative to it, so the folder can be moved; any other in full.
namespace lamina {
namespace {

using Path = std::filesystem::path;

Recipe withPaths(Recipe recipe, const std::function<Path(const Path&)>& change) {
  for (Step& step : recipe.steps) {
    for (auto& [key, text] : step.arguments) {
      const Parameter& parameter = findOperation(step.op).parameter(key);
      Value value = parseValue(parameter, text);
      auto* image = std::get_if<ImageName>(&value);
      if (image == nullptr || image->path.empty()) continue;
      image->path = io::toUtf8(change(io::pathFromUtf8(image->path)));
      text = formatValue(parameter, value);
    }
  }
  return recipe;
}

Path seenFrom(const Path& folder, const Path& path) {
  const Path full = inFull(path);
  const Path relative = full.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? full : Path(relative.generic_u8string());
}

/// As much as any recipe can be, and no more, since the file may be a stack.
std::string headOf(const Path& path) {
  constexpr std::streamsize kMostBytes = 16 << 20;
  constexpr std::streamsize kChunkBytes = 64 << 10;
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::string chunk(kChunkBytes, '\0'); file && std::ssize(bytes) < kMostBytes;) {
    bytes.append(chunk.data(), file.read(chunk.data(), kChunkBytes).gcount());
  }
  if (!file.is_open() || file.bad()) {
    throw Error(concat("Cannot read the recipe ", io::toUtf8(path), ": ",
                       std::generic_category().message(errno), ". Check its name and its permissions."));
  }
  return bytes;
}

/// Whether an object or a comment comes first, after any byte-order mark, blanks and zeros of UTF-16.
bool beginsLikeJson(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::size_t first = bytes.find_first_not_of("\xEF\xBB\xBF\xFE\xFF\0 \t\r\n"sv);
  return first != std::string_view::npos && (bytes[first] == '{' || bytes[first] == '/');
}

std::string recipeInStack(const Path& path) {
  std::string json;
  try {
    json = io::open({path}, {.allow_partial = true}).recipe;
  } catch (const Error& error) {
    throw UsageError(
        concat("It is neither a recipe, which is JSON, nor a stack that can be read. ", error.what()));
  }
  if (json.empty())
    throw UsageError("This stack holds no recipe. Give a recipe file, or a stack that Lamina saved.");
  return json;
}

std::string recipeText(const Path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return recipeInStack(path);
  std::string head = headOf(path);
  if (beginsLikeJson(head) || lowerCase(io::toUtf8(path.extension())) == ".json") return head;
  return recipeInStack(path);
}

}  // namespace

Path inFull(const Path& path) {
  const Path absolute = std::filesystem::absolute(path);
  std::error_code failure;
  const Path folder = std::filesystem::weakly_canonical(absolute.parent_path(), failure);
  return failure ? absolute : folder / absolute.filename();
}

Recipe recipeForFolder(const Recipe& recipe, const Path& folder) {
  return withPaths(recipe, [&folder](const Path& file) { return seenFrom(folder, file); });
}

Recipe recipeFromFolder(const Recipe& recipe, const Path& folder) {
  return withPaths(recipe, [&folder](const Path& file) { return folder / file; });
}

Recipe withoutFolders(const Recipe& recipe) {
  return withPaths(
      recipe, [](const Path& file) { return (file.has_filename() ? file : file.parent_path()).filename(); });
}

std::vector<Path> sideFilesOf(Recipe recipe) {
  std::erase_if(recipe.steps, [](const Step& step) { return !step.enabled; });
  std::vector<Path> files;
  withPaths(std::move(recipe), [&files](const Path& file) { return files.emplace_back(file); });
  return files;
}

std::string recipeToJson(const Recipe& recipe) {
  return writeRecipeJson(withPaths(recipe, inFull));
}

std::string recipeOfResult(const Recipe& recipe, const std::string& of_input) {
  return recipe.steps.empty() ? of_input : recipeToJson(recipe);
}

Recipe recipeFromJson(std::string_view bytes) {
  return readRecipeJson(bytes);
}

Recipe loadRecipe(const Path& path) {
  try {
    return recipeFromFolder(readRecipeJson(recipeText(path)), inFull(path).parent_path());
  } catch (const UsageError& error) {
    throw UsageError(concat(io::toUtf8(path), ": ", error.what()));
  }
}

void saveRecipe(const Recipe& recipe, const Path& path, bool overwrite) {
  checkRecipe(recipe);
  const Recipe portable = recipeForFolder(recipe, inFull(path).parent_path());
  io::writeTextFile(path, writeRecipeJson(portable), overwrite);
}

}  // namespace lamina
