#include "pipeline/json_text.h"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

constexpr int kDeepestJson = 64;

/// JSON begins with an ASCII character, so UTF-16 without a byte-order mark shows by a zero byte.
std::optional<std::u16string> asUtf16(std::string_view bytes) {
  if (bytes.size() < 2) return std::nullopt;
  const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes[0] == '\0';
  if (!big_endian && !bytes.starts_with("\xFF\xFE") && bytes[1] != '\0') return std::nullopt;
  std::u16string text;
  for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
    const auto first = static_cast<unsigned char>(bytes[0]);
    const auto second = static_cast<unsigned char>(bytes[1]);
    text += static_cast<char16_t>(big_endian ? first << 8 | second : second << 8 | first);
  }
  return text;
}

}  // namespace

// Left alone, the parser would keep the last of two equal keys without a word.
nlohmann::json parseJsonText(std::string_view bytes, std::string_view what) {
  std::map<int, std::set<std::string>> keys_at_depth;
  const auto refuse_repeats = [&](int depth, nlohmann::json::parse_event_t event,
                                  const nlohmann::json& parsed) {
    // Printing a value goes as deep into the call stack as its lists do.
    if (depth > kDeepestJson) throw UsageError(concat("The ", what, " has too many lists within lists."));
    if (event == nlohmann::json::parse_event_t::object_start) keys_at_depth[depth + 1].clear();
    if (event != nlohmann::json::parse_event_t::key) return true;
    const std::string key = lowerCase(parsed.get<std::string>());
    if (keys_at_depth[depth].insert(key).second) return true;
    throw UsageError(
        concat("\"", key, "\" is given twice. ",
               key == "op" ? concat("Write a step's op= as \"", kKeyOfOpParameter, "\".") : "Keep one."));
  };
  try {
    const std::optional<std::u16string> wide = asUtf16(bytes);
    return wide ? nlohmann::json::parse(*wide, refuse_repeats, true, true)
                : nlohmann::json::parse(bytes, refuse_repeats, true, true);
  } catch (const nlohmann::json::exception& error) {
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    throw UsageError(concat(
        "The ", what, " is not JSON in UTF-8 or UTF-16: ", cause.substr(0, cause.find("; last read")), "."));
  }
}

}  // namespace lamina
