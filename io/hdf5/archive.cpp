// worker/main.cpp says what the words of each request and answer are.

#include "io/hdf5/archive.h"

#include "io/opening.h"

namespace lamina::io::hdf5 {

Archive::Archive(std::shared_ptr<const File> file, Opening& opening)
    : file_(std::move(file)), workers_("hdf5", "the HDF5 library", file_->path(), fileStream(file_)) {
  if (!workers_.ask({"open"}, opening.job()).words.empty())
    opening.reportDamage(file_->path(), "is truncated", "What lay beyond its end is missing or black");
}

Archive::Listing Archive::list(const Job& job) const {
  const std::vector<std::string> words = workers_.ask({"list"}, job).words;
  Listing listing;
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
    if (words[i + 1].empty()) {
      listing.datasets.push_back(words[i]);
    } else {
      listing.left_out.push_back(concat(words[i], " (", words[i + 1], ")"));
    }
  }
  return listing;
}

Storage Archive::storage(const std::string& path) const {
  const std::vector<std::string> words = workers_.ask({"storage", path}).words;
  Storage storage{unpackNumbers(words.at(0)), unpackNumbers(words.at(1)), parseTypeCode(words.at(2)),
                  parseInteger(words.at(3))};
  for (std::size_t i = 4; i + 2 < words.size(); i += 3)
    storage.parts.push_back({words[i], words[i + 1], parseInteger(words[i + 2]).value_or(0)});
  for (std::size_t i = 0; i < storage.chunk.size(); ++i)
    storage.chunk[i] = std::min(storage.chunk[i], storage.lengths.at(i));
  return storage;
}

KeyValues Archive::attributes(const std::string& path) const {
  const std::vector<std::string> words = workers_.ask({"attributes", path}).words;
  KeyValues values;
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) values.entries.emplace(words[i], words[i + 1]);
  return values;
}

std::string Archive::read(const std::string& path, const Slab& slab, SampleType type) const {
  return workers_
      .ask({"read", path, packNumbers(slab.start), packNumbers(slab.count), packNumbers(slab.room),
            concat(sampleBytes(type))})
      .data;
}

}  // namespace lamina::io::hdf5
