#include "regions/region.h"

#include <cmath>
#include <set>

#include "core/text.h"

namespace lamina::regions {
namespace {

constexpr std::array<std::string_view, 6> kKindNames = {"rectangle", "ellipse", "polygon",
                                                        "freehand",  "line",    "points"};

}  // namespace

std::string_view nameOf(Kind kind) {
  return kKindNames.at(static_cast<std::size_t>(kind));
}

std::optional<Kind> parseKind(std::string_view name) {
  const auto* found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kKindNames.begin());
}

std::string flawOf(const Region& region) {
  if (region.paths.empty() || std::ranges::any_of(region.paths, &Path::empty)) return "it has no points";
  if (region.paths.size() > 1 && (region.isBoxed() || !region.isArea()))
    return "only a polygon or a freehand area can have several paths";
  if (region.isBoxed() && region.paths[0].size() != 2) return "it needs exactly two corners";
  if (region.kind == Kind::Line && region.paths[0].size() < 2) return "a line needs two points";
  for (const Path& path : region.paths) {
    for (const Point& point : path) {
      const bool near = std::abs(point.y) <= kFurthestInSlice && std::abs(point.x) <= kFurthestInSlice;
      if (!near)
        return concat("a point is not within ", static_cast<Index>(kFurthestInSlice), " pixels of the image");
    }
  }
  if (region.width < 1 || region.width > kWidestLine)
    return concat("its width is not from 1 to ", kWidestLine);
  for (const std::optional<Index>& index : {region.z, region.t, region.c}) {
    if (index && !Range{0, (Index{1} << 31) - 1}.contains(*index))
      return concat("no stack has a position ", *index);
  }
  return {};
}

std::string freshName(Kind kind, const Regions& others) {
  std::string word(nameOf(kind));
  word[0] += 'A' - 'a';
  std::set<std::string_view> taken;
  for (const Region& other : others) taken.insert(other.name);
  for (int number = 1;; ++number) {
    std::string name = concat(word, " ", number);
    if (!taken.contains(name)) return name;
  }
}

}  // namespace lamina::regions
