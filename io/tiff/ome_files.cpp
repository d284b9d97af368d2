#include "io/tiff/ome_files.h"

namespace lamina::io::tiff {

OmeFiles::OmeFiles(std::filesystem::path chosen, const Contents* opened, Opening& opening)
    : chosen_(std::move(chosen)), opened_(opened), opening_(opening) {}

const OmeFiles::Listing& OmeFiles::listing(const std::string& name) {
  const std::filesystem::path relative = pathFromUtf8(name).relative_path().lexically_normal();
  const auto [entry, fresh] = listings_.try_emplace(toUtf8(relative));
  Listing& found = entry->second;
  if (!fresh) return found;
  const std::filesystem::path path = chosen_.parent_path() / relative;
  std::error_code ignored;
  if (opened_ != nullptr && path == chosen_) {
    found = list(*opened_);
  } else if (!exists(path, ignored)) {
    missing_.push_back(name);
  } else {
    try {
      const std::shared_ptr<const File> file = opening_.openFile(path);
      const std::optional<Header> header = readHeader(*file);
      if (!header) throw file->damaged("it is not a TIFF");
      const Contents contents(file, *header, false, opening_.job().silent());
      found = list(contents);
      if (!contents.flaw().empty()) broken_.push_back(name);
    } catch (const Error&) {
      broken_.push_back(name);
    }
  }
  return found;
}

OmeFiles::Listing OmeFiles::list(const Contents& contents) {
  Listing listing;
  for (const PageRecord& page : contents.pages()) {
    listing.pages.push_back(contents.refer(page, page.format));
    listing.formats.push_back(page.format);
  }
  pages_listed_ += std::ssize(listing.pages);
  return listing;
}

StackInfo OmeFiles::infoOf(const PageRef& page) {
  const TiffFile& tiff = *page.file;
  const std::shared_ptr<const File> file = tiff.reopen();
  return readPageInfo(Directory(*file, tiff.header, page.directory), tiff.lsm);
}

void OmeFiles::reportDamage() const {
  if (!missing_.empty()) {
    opening_.reportDamage(chosen_, concat("is one of a set of files, which lacks ", listBriefly(missing_)),
                          "The others are opened");
  }
  if (!broken_.empty()) {
    opening_.reportDamage(
        chosen_,
        concat("is one of a set of files, of which some are truncated or damaged: ", listBriefly(broken_)),
        "What is whole is opened");
  }
}

}  // namespace lamina::io::tiff
