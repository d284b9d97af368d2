#include "io/save.h"

#include "io/file_error.h"
#include "io/formats.h"

namespace lamina::io {

void save(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
          const SaveOptions& options) {
  if (info.rescale) throw std::logic_error("A stack was saved before its rescale was applied");
  const std::string name = lowerCase(toUtf8((path.has_filename() ? path : path.parent_path()).filename()));
  const Writer* chosen = nullptr;
  std::size_t longest = 0;
  for (const Writer& writer : writers()) {
    for (const std::string_view suffix : split(writer.suffixes, ' ')) {
      if (!name.ends_with(suffix) || suffix.size() <= longest) continue;
      chosen = &writer;
      longest = suffix.size();
    }
  }
  if (chosen == nullptr) {
    std::vector<std::string> suffixes;
    for (const WritableFormat& format : writableFormats()) suffixes.push_back(format.suffix);
    throw UsageError(aboutFile(path, "the name asks for no format that Lamina writes. End it with one of ",
                               join(suffixes, ", "), "."));
  }
  chosen->save(path, info, feed, options);
}

std::vector<WritableFormat> writableFormats() {
  std::vector<WritableFormat> formats;
  for (const Writer& writer : writers()) {
    formats.push_back({std::string(writer.name), std::string(split(writer.suffixes, ' ').front())});
  }
  return formats;
}

}  // namespace lamina::io
