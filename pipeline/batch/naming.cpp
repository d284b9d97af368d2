#include "pipeline/batch/naming.h"

#include <algorithm>
#include <map>
#include <set>

#include "io/encoding.h"
#include "io/file_error.h"
#include "io/sequence/slices.h"

namespace lamina::batch {
namespace {

std::string pathFrom(const std::filesystem::path& root, const std::filesystem::path& path) {
  const std::filesystem::path relative = path.lexically_relative(root);
  const std::u8string text = (relative.empty() ? path.relative_path() : relative).generic_u8string();
  return io::asUtf8(std::string(text.begin(), text.end()));
}

/// Where the suffix begins, or the end. In "scan.007" and "0.5mM" the dot begins none.
std::size_t startOfSuffix(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || dot == 0 || dot + 1 == name.size() || name[dot - 1] == '/' ||
      name.find('/', dot) != std::string_view::npos) {
    return name.size();
  }
  const char first = lowerCase(name.substr(dot + 1, 1))[0];
  return first >= 'a' && first <= 'z' ? dot : name.size();
}

std::string withoutSuffix(std::string name, bool is_folder) {
  const auto ends_with = [&name](std::string_view suffix) {
    return lowerCase(name.substr(startOfSuffix(name))) == suffix;
  };
  if (ends_with(".gz")) name.resize(startOfSuffix(name));
  if (!is_folder || ends_with(".zarr")) name.resize(startOfSuffix(name));
  if (ends_with(".ome")) name.resize(startOfSuffix(name));
  return name;
}

/// A writer would take "%03d" for the place of a slice's number.
std::string withoutNumbering(std::string stem) {
  if (io::sequence::numbersSlices(io::pathFromUtf8(stem))) std::ranges::replace(stem, '%', '_');
  return stem;
}

}  // namespace

std::filesystem::path commonRoot(const std::vector<Input>& inputs) {
  std::optional<std::filesystem::path> common;
  for (const Input& input : inputs) {
    if (input.root.empty()) continue;
    const std::filesystem::path before = common.value_or(input.root);
    std::filesystem::path shared;
    for (auto one = before.begin(), other = input.root.begin();
         one != before.end() && other != input.root.end() && *one == *other; ++one, ++other) {
      shared /= *one;
    }
    common = shared;
  }
  return common.value_or("");
}

std::string nameFrom(const std::filesystem::path& root, const std::filesystem::path& path, bool is_folder) {
  const std::string name = pathFrom(root, path) + (is_folder ? "/" : "");
  const bool like_value = !is_folder && (startOfSuffix(name) == name.size() || parseNumber(name));
  return like_value || name.find_first_of("=+-@'\" \t\r") == 0 ? "./" + name : name;
}

std::vector<Item> itemsOf(const std::vector<Input>& inputs, std::optional<Index> series) {
  const std::filesystem::path root = commonRoot(inputs);
  const auto stem_of = [&root](const Input& input) {
    return withoutSuffix(pathFrom(root, input.path), input.is_folder);
  };
  std::map<std::string, int> claims;
  for (const Input& input : inputs) claims[lowerCase(stem_of(input))] += input.root.empty() ? 0 : 1;

  std::vector<Item> items;
  std::set<std::string> taken;
  for (const Input& input : inputs) {
    const Index count = std::ssize(input.series);
    Item item{.name = input.root.empty() ? io::asUtf8(io::toUtf8(input.path))
                                         : nameFrom(root, input.path, input.is_folder),
              .input = input.place,
              .series = series.value_or(0),
              .series_count = std::max<Index>(count, 1),
              .stamp = input.stamp,
              .failure = input.failure};
    if (item.failure.empty() && item.series >= count) {
      item.failure = io::aboutFile(input.path, "has no series ", item.series, ". It has ", count,
                                   ", and --series counts from 0.");
    }
    if (!item.failure.empty()) {
      items.push_back(std::move(item));
      continue;
    }
    // a.czi and a.nd2 become a_czi and a_nd2.
    std::string stem = stem_of(input);
    if (claims[lowerCase(stem)] > 1) {
      std::string suffix = pathFrom(root, input.path).substr(stem.size());
      std::ranges::replace(suffix, '.', '_');
      stem += suffix;
    }
    for (; item.series < (series ? *series + 1 : count); ++item.series) {
      const std::string wanted = withoutNumbering(count > 1 ? concat(stem, "_s", item.series) : stem);
      item.stem = wanted;
      for (int again = 2; !taken.insert(lowerCase(item.stem)).second; ++again)
        item.stem = concat(wanted, "_", again);
      item.series_name = count > 1 ? input.series[item.series].name : "";
      const Shape& shape = input.series[item.series].shape;
      item.voxels = shape.planes() * shape.y * shape.x;
      items.push_back(item);
    }
  }
  return items;
}

}  // namespace lamina::batch
