#include "io/sequence/selection.h"

#include <algorithm>
#include <map>

#include "io/sequence/members.h"
#include "io/sequence/names.h"
#include "io/sequence/numbering.h"
#include "io/utf8_path.h"

namespace lamina::io {
namespace {

constexpr std::size_t kMostSeparateStacks = 8;

bool holdsOneSlice(const sequence::Member* member) {
  if (member->parts.size() != 1 || member->leads_set) return false;
  const Shape& shape = member->parts[0].info.shape;
  return shape.z == 1 && shape.t == 1;
}

/// `family` have names of one pattern.
bool belongTogether(const std::vector<const sequence::Member*>& family) {
  if (std::ranges::any_of(family, holdsOneSlice)) return true;
  std::vector<std::string> names;
  names.reserve(family.size());
  for (const sequence::Member* member : family) names.push_back(member->name);
  // Numbers that nothing in the names explains come out as stage positions.
  return std::ranges::all_of(sequence::readNumbering(names, 'P').places,
                             [](const sequence::Place& place) { return place[0] == 0; });
}

}  // namespace

std::vector<std::vector<std::filesystem::path>> splitSelection(
    const std::vector<std::filesystem::path>& paths, const Job& job) {
  if (paths.size() < 2 || paths.size() > kMostSeparateStacks) return {paths};
  std::vector<std::vector<std::filesystem::path>> stacks;
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& path : paths) {
    std::error_code failure;
    if (is_regular_file(path, failure)) {
      files.push_back(absolute(path));
    } else {
      stacks.push_back({absolute(path, failure)});
    }
  }
  if (files.size() == 1) stacks.push_back(files);

  Opening opening(true, job);
  const std::vector<sequence::Member> members =
      files.size() > 1 ? sequence::surveyMembers(files, opening) : std::vector<sequence::Member>();
  std::map<std::filesystem::path, std::vector<const sequence::Member*>> families;
  std::vector<std::string> names(members.size());
  std::ranges::transform(members, names.begin(), &sequence::Member::name);
  const std::vector<sequence::ReadName> read = sequence::readNames(names);
  for (const sequence::Member& member : members) {
    const bool by_content = member.format == "DICOM" && holdsOneSlice(&member);
    const std::string pattern = by_content ? member.format : read[&member - members.data()].pattern;
    families[member.stamp.path.parent_path() / pathFromUtf8("_" + pattern)].push_back(&member);
  }
  for (const auto& [pattern, family] : families) {
    const bool together = belongTogether(family);
    for (const sequence::Member* member : family) {
      if (!together || member == family.front()) stacks.emplace_back();
      stacks.back().push_back(member->stamp.path);
    }
  }

  std::ranges::stable_sort(stacks, {}, [&paths](const std::vector<std::filesystem::path>& stack) {
    const auto is_its_first = [&stack](const std::filesystem::path& path) {
      std::error_code failure;
      return absolute(path, failure) == stack.front();
    };
    return std::ranges::find_if(paths, is_its_first) - paths.begin();
  });
  return stacks;
}

}  // namespace lamina::io
