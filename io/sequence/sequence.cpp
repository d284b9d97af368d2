#include "io/sequence/sequence.h"

#include <map>
#include <set>

#include "io/sequence/members.h"
#include "io/sequence/names.h"
#include "io/sequence/numbering.h"
#include "io/sequence/sequence_source.h"
#include "io/units.h"

namespace lamina::io::sequence {
namespace {

using Members = std::vector<const Member*>;

bool isImage(const Member* member) {
  return !member->parts.empty();
}

/// A file of several series, or one that leads a set, is whole in itself.
bool canBeStacked(const Member* member) {
  return member->parts.size() == 1 && !member->leads_set;
}

std::vector<std::string> namesOf(const Members& members) {
  std::vector<std::string> names;
  for (const Member* member : members) names.push_back(member->name);
  return names;
}

/// Sorts `items` into groups of equal `keyOf`, the largest first, and otherwise in the order of the items.
template <class Item, class KeyOf>
std::vector<std::vector<Item>> groupBy(const std::vector<Item>& items, KeyOf keyOf) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Item>> groups;
  for (const Item& item : items) {
    const auto [place, fresh] = places.try_emplace(keyOf(item), groups.size());
    if (fresh) groups.emplace_back();
    groups[place->second].push_back(item);
  }
  std::ranges::stable_sort(groups, std::greater(), &std::vector<Item>::size);
  return groups;
}

/// Equal for files that can be one stack, and fit for a message.
std::string sizeAndType(const Member& member) {
  const StackInfo& info = member.parts[0].info;
  return concat(
      describe(info.shape), ", ", nameOf(info.type),
      info.rescale ? concat(" times ", info.rescale->slope, " plus ", info.rescale->intercept) : "");
}

/// Makes the series of a folder or a selection.
class Assembler {
 public:
  Assembler(std::filesystem::path folder, Opening& opening)
      : folder_(std::move(folder)),
        opening_(opening),
        open_(std::make_shared<OpenMembers>(opening.allowsPartial())) {}

  /// `family` are the files of one sequence, of which at least one can be stacked.
  void addSequence(const Members& family) {
    std::vector<Index> sound;
    for (Index i = 0; i < std::ssize(family); ++i) {
      if (isImage(family[i])) {
        sound.push_back(i);
      } else {
        reportBroken(*family[i]);
      }
    }
    const auto alike = groupBy(sound, [&](Index i) { return sizeAndType(*family[i]); });
    const Member& usual = *family[alike[0][0]];
    // Numbered stacks are time points.
    const Shape& shape = usual.parts[0].info.shape;
    const Numbering numbering = readNumbering(namesOf(family), shape.z > 1 || shape.t > 1 ? 'T' : 'Z');
    for (const std::string& warning : numbering.warnings) opening_.warn(aboutFile(folder_, warning));

    Members odd;
    for (const std::vector<Index>& files : alike) {
      for (const std::vector<Index>& position :
           groupBy(files, [&](Index i) { return concat(numbering.places[i][0]); })) {
        addGrid(family, numbering, position);
      }
      for (const Index i : &files == &alike.front() ? std::vector<Index>() : files) odd.push_back(family[i]);
    }
    if (odd.empty()) return;
    opening_.warn(aboutFile(folder_, "not of the size and type of ", usual.name, " (", sizeAndType(usual),
                            "), and so in other series: ", listBriefly(namesOf(odd)), "."));
  }

  void addAlone(const Member& member) {
    for (Index i = 0; i < std::ssize(member.parts); ++i) {
      const auto& [name, info] = member.parts[i];
      add(member.parts.size() > 1 && !name.empty() ? concat(member.name, ": ", name) : member.name, member,
          info, info.shape, {{member.stamp, i}});
    }
  }

  Dataset finish() {
    std::ranges::stable_sort(made_, std::greater(), &Made::files);
    const Member& first = *made_[0].first;
    Dataset dataset = reopenMember(first.stamp, opening_.allowsPartial());
    dataset.format = concat("Sequence of ", first.format);
    dataset.metadata =
        concat("Files: ", made_[0].files, "\nFirst file: ", first.name, "\n\n", dataset.metadata);
    dataset.series.clear();
    for (Made& made : made_) dataset.series.push_back(std::move(made.series));
    if (made_.size() == 1) dataset.series[0].name.clear();
    return dataset;
  }

 private:
  struct Made {
    Series series{};
    const Member* first = nullptr;
    Index files = 0;
  };

  void reportBroken(const Member& member) {
    if (member.failure.empty()) {
      opening_.reportDamage(
          member.stamp.path,
          member.stamp.status.size_bytes == 0 ? "is empty" : "is not an image, unlike the files beside it",
          "It is left out");
    } else if (opening_.allowsPartial()) {
      opening_.warn(member.failure + " It is left out.");
    } else {
      throw Error(member.failure + (member.failure.find("--allow-partial") == std::string::npos
                                        ? " With --allow-partial the other files are opened without it."
                                        : ""));
    }
  }

  /// `files` index `family`, and have one size, type and position.
  void addGrid(const Members& family, const Numbering& numbering, const std::vector<Index>& files) {
    std::array<std::set<Index>, 4> ranks;
    std::map<Place, const Member*> placed;
    for (const Index i : files) {
      placed[numbering.places[i]] = family[i];
      for (std::size_t axis = 0; axis < ranks.size(); ++axis) ranks[axis].insert(numbering.places[i][axis]);
    }
    const Member& first = *placed.begin()->second;
    StackInfo info = first.parts[0].info;
    const Shape one = info.shape;
    info.shape = {one.t * std::ssize(ranks[1]), one.c * std::ssize(ranks[2]), one.z * std::ssize(ranks[3]),
                  one.y, one.x};
    info.channels = channelsOf(placed, ranks[2], one.c);
    warnOfOtherDescriptions(placed);

    std::vector<Cell> cells;
    std::vector<std::string> holes;
    for (const Index t : ranks[1]) {
      for (const Index c : ranks[2]) {
        for (const Index z : ranks[3]) {
          const Place place{*ranks[0].begin(), t, c, z};
          const auto member = placed.find(place);
          cells.push_back(member != placed.end() ? Cell{member->second->stamp} : Cell{});
          if (member == placed.end()) holes.push_back(describePlace(family, numbering, place));
        }
      }
    }
    if (!holes.empty()) {
      opening_.reportDamage(folder_, concat("is incomplete: it has no fitting file for ", listBriefly(holes)),
                            "What is missing is black");
    }
    add(files.size() > 1 ? concat(first.name, " and ", files.size() - 1, " more") : first.name, first,
        std::move(info), one, std::move(cells));
  }

  /// A stack has one voxel size and one list of channels.
  void warnOfOtherDescriptions(const std::map<Place, const Member*>& placed) {
    const Member& first = *placed.begin()->second;
    std::map<Index, const StackInfo*> first_of_channel;
    Members other_sizes;
    Members other_channels;
    for (const auto& [place, member] : placed) {
      const StackInfo& info = member->parts[0].info;
      if (!sameVoxelSize(first.parts[0].info.calibration, info.calibration, info.shape.z > 1))
        other_sizes.push_back(member);
      const StackInfo& usual = *first_of_channel.try_emplace(place[2], &info).first->second;
      // The name of a single channel is often the label of its slice.
      if (info.shape.c > 1 &&
          !std::ranges::equal(info.channels, usual.channels, {}, &Channel::name, &Channel::name))
        other_channels.push_back(member);
    }
    for (const auto& [what, odd] :
         {std::pair("voxel size", &other_sizes), {"channels' names", &other_channels}}) {
      if (odd->empty()) continue;
      opening_.warn(aboutFile(folder_, "the ", what, " of ", first.name,
                              " will be taken for files that state otherwise: ", listBriefly(namesOf(*odd)),
                              ". Open those by themselves to keep their own."));
    }
  }

  /// From the first file of each channel.
  static std::vector<Channel> channelsOf(const std::map<Place, const Member*>& placed,
                                         const std::set<Index>& ranks, Index per_file) {
    std::vector<Channel> channels;
    for (const Index rank : ranks) {
      const auto first = std::ranges::find(placed, rank, [](const auto& entry) { return entry.first[2]; });
      for (Index c = 0; c < per_file; ++c) channels.push_back(first->second->parts[0].info.channel(c));
    }
    return channels;
  }

  static std::string describePlace(const Members& family, const Numbering& numbering, const Place& place) {
    const auto misfit = std::ranges::find(numbering.places, place);
    if (misfit != numbering.places.end()) return family[misfit - numbering.places.begin()]->name;
    std::vector<std::string> labels;
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      if (const std::string& label = numbering.labels[axis][place[axis]]; !label.empty())
        labels.push_back(label);
    }
    return join(labels, " ");
  }

  void add(std::string name, const Member& first, StackInfo info, const Shape& cell_shape,
           std::vector<Cell> cells) {
    const Index files = std::ssize(cells);
    auto source =
        std::make_shared<SequenceSource>(folder_, std::move(info), cell_shape, std::move(cells), open_);
    made_.push_back({{std::move(name), std::move(source)}, &first, files});
  }

  std::filesystem::path folder_;
  Opening& opening_;
  std::shared_ptr<OpenMembers> open_;
  std::vector<Made> made_;
};

/// The files of each sequence. If no two images have names of one pattern, those of one suffix are a
/// sequence.
std::vector<Members> findFamilies(const Members& members) {
  std::map<const Member*, std::string> patterns;
  for (std::size_t i = 0; const ReadName& name : readNames(namesOf(members)))
    patterns[members[i++]] = name.pattern;
  std::vector<Members> families = groupBy(members, [&](const Member* member) { return patterns[member]; });
  const auto numbered = [](const Members& family) {
    return family.size() > 1 && std::ranges::any_of(family, isImage);
  };
  if (std::ranges::any_of(families, numbered)) return families;
  return groupBy(members,
                 [](const Member* member) { return patternOf(toUtf8(member->stamp.path.extension())); });
}

/// What is not an image is expected in a folder, but not among chosen files.
void reportStrays(const Members& strays, bool chosen, Opening& opening) {
  for (const Member* stray : strays) {
    if (chosen && !stray->failure.empty() && !opening.allowsPartial()) throw Error(stray->failure);
    if (!stray->failure.empty()) {
      opening.warn(stray->failure + " It is left out.");
    } else if (chosen) {
      opening.warn(
          aboutFile(stray->stamp.path, "is not an image in a format that Lamina reads. It is left out."));
    }
  }
}

}  // namespace

std::optional<Dataset> openSequence(const std::vector<std::filesystem::path>& paths, Opening& opening) {
  const bool chosen = paths.size() > 1;
  const std::filesystem::path folder = chosen ? paths[0].parent_path() : paths[0];
  const std::vector<Member> members = surveyMembers(paths, opening);
  Members alone;
  Members others;
  for (const Member& member : members)
    (isImage(&member) && !canBeStacked(&member) ? alone : others).push_back(&member);
  if (alone.empty() && std::ranges::none_of(others, isImage)) {
    const auto failed =
        std::ranges::find_if(members, [](const Member& member) { return !member.failure.empty(); });
    if (failed != members.end()) throw Error(failed->failure);
    return std::nullopt;
  }

  Assembler assembler(folder, opening);
  Members leaders;
  for (const Members& family : findFamilies(others)) {
    const auto image = std::ranges::find_if(family, isImage);
    if (image == family.end()) {
      reportStrays(family, chosen, opening);
      continue;
    }
    assembler.addSequence(family);
    leaders.push_back(*image);
  }
  for (const Member* member : alone) {
    assembler.addAlone(*member);
    leaders.push_back(member);
  }
  if (leaders.size() > 1) {
    opening.warn(aboutFile(folder,
                           "its images are not one sequence, and so are several series, which begin with ",
                           listBriefly(namesOf(leaders)), "."));
  }
  return assembler.finish();
}

}  // namespace lamina::io::sequence
