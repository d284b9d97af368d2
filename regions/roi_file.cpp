#include "regions/roi_file.h"

#include <set>

#include "io/atomic_file.h"
#include "io/encoding.h"
#include "io/file.h"
#include "regions/roi_layout.h"
#include "regions/zip.h"

namespace lamina::regions {
namespace {

constexpr std::string_view kRoiSuffix = ".roi";

std::string suffixOf(const std::filesystem::path& path) {
  return lowerCase(io::toUtf8(path.extension()));
}

void addDecoded(Regions& regions, std::string_view bytes, const Shape& shape, const std::string& name) {
  for (Region& region : roi::decode(bytes, shape)) {
    if (region.name.empty()) region.name = name;
    regions.push_back(std::move(region));
  }
}

Regions decodeSet(std::string_view archive, const Shape& shape) {
  Regions regions;
  for (const auto& [name, bytes] : unzip(archive, kRoiSuffix)) {
    const std::string file_name = name.substr(name.rfind('/') + 1);
    // macOS packs a file of attributes with each file.
    if (file_name.starts_with("._") && !bytes.starts_with(roi::kMagic)) continue;
    try {
      addDecoded(regions, bytes, shape, file_name.substr(0, file_name.size() - kRoiSuffix.size()));
    } catch (const Error& error) {
      throw Error(concat("in ", name, ", ", error.what()));
    }
  }
  return regions;
}

/// The ROI Manager lists entries by these names. They also have to do as files, on any system.
std::vector<ZipEntry> entriesOf(const Regions& regions, const Shape& shape) {
  constexpr std::size_t kLongestName = 80;
  std::set<std::string> taken;
  std::vector<ZipEntry> entries;
  for (const Region& region : regions) {
    std::string stem = io::asUtf8(io::asUtf16(region.name).substr(0, kLongestName));
    const auto is_unfit = [](unsigned char letter) {
      return letter < ' ' ||
             std::string_view(R"(/\:*?"<>|)").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    std::ranges::replace_if(stem, is_unfit, '_');
    if (stem.empty()) stem = nameOf(region.kind);
    std::string name = stem;
    for (int number = 1; !taken.insert(lowerCase(name)).second; ++number) name = concat(stem, "-", number);
    entries.push_back({concat(name, kRoiSuffix), roi::encode(region, shape)});
  }
  return entries;
}

}  // namespace

bool isRoiName(const std::filesystem::path& path) {
  return suffixOf(path) == kRoiSuffix || suffixOf(path) == ".zip";
}

Regions loadRois(const std::filesystem::path& path, const Shape& shape) {
  const io::File file(path);
  const bool is_set = file.head().starts_with("PK");
  if (!is_set && !file.head().starts_with(roi::kMagic))
    throw file.error("is neither an ImageJ .roi file nor a zip of them.");
  const std::string bytes = file.readBlock(0, file.size());
  Regions regions;
  try {
    if (is_set) {
      regions = decodeSet(bytes, shape);
    } else {
      addDecoded(regions, bytes, shape, io::toUtf8(path.stem()));
    }
  } catch (const Error& error) {
    throw file.damaged(error.what());
  }
  if (regions.empty()) throw file.error("holds no .roi files.");
  return regions;
}

void saveRois(const Regions& regions, const Shape& shape, const std::filesystem::path& path, bool overwrite) {
  if (regions.empty()) throw io::fileError(path, "there are no regions to save in it.");
  if (!isRoiName(path)) throw io::fileError(path, "regions are saved as .zip, or one alone as .roi.");
  const bool is_set = suffixOf(path) != kRoiSuffix;
  if (!is_set && regions.size() > 1)
    throw io::fileError(path, "a .roi file holds one region, not ", regions.size(), ". Save them as .zip.");
  std::string bytes;
  try {
    bytes = is_set ? zipped(entriesOf(regions, shape)) : roi::encode(regions[0], shape);
  } catch (const Error& error) {
    throw io::fileError(path, error.what(), ".");
  }
  io::writeTextFile(path, bytes, overwrite);
}

}  // namespace lamina::regions
