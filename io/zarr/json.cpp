#include "io/zarr/json.h"

#include "io/arrays/array_axes.h"

namespace lamina::io::zarr {
namespace {

/// Python writes NaN and Infinity as bare words, where JSON and Zarr want them quoted.
std::string withNonFiniteQuoted(std::string_view text) {
  std::string legal;
  for (bool quoted = false; !text.empty();) {
    std::size_t word_bytes = 0;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!quoted && text.starts_with(word)) word_bytes = word.size();
    }
    if (text[0] == '"') quoted = !quoted;
    const std::string_view taken = text.substr(0, word_bytes > 0 ? word_bytes : text[0] == '\\' ? 2 : 1);
    legal += word_bytes > 0 ? concat('"', taken, '"') : std::string(taken);
    text.remove_prefix(taken.size());
  }
  return legal;
}

}  // namespace

Json parseJson(const File& file, std::string& all_text) {
  constexpr Index kLongestText = Index{64} << 20;
  if (file.size() > kLongestText) throw file.damaged("it is too long for Zarr's metadata");
  const std::string text = file.readBlock(0, file.size());
  all_text += text + "\n";
  const auto limit_depth = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > 64) throw file.damaged("its JSON is nested too deeply");
    return true;
  };
  Json json = Json::parse(withNonFiniteQuoted(text), limit_depth, false);
  if (!json.is_object()) throw file.damaged("it is truncated, or is not JSON");
  return json;
}

const Json& member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

std::string textOf(const Json& value) {
  return value.is_string() ? value.get<std::string>() : std::string();
}

std::string lettersOf(const Json& axes) {
  std::string letters;
  for (const Json& axis : axes) {
    const char by_type = axisLetter(textOf(member(axis, "type")));
    letters += by_type != '?' ? by_type : axisLetter(textOf(axis.is_object() ? member(axis, "name") : axis));
  }
  return letters;
}

}  // namespace lamina::io::zarr
