#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/opening.h"
#include "io/tiff/contents.h"

namespace lamina::io::tiff {

/// The files that one OME document speaks of. Each is listed once, and not kept open.
class OmeFiles {
 public:
  struct Listing {
    std::vector<PageRef> pages{};
    std::vector<PageFormat> formats{};
  };

  /// `opened` is the TIFF that the user chose, or null if that was a companion file.
  OmeFiles(std::filesystem::path chosen, const Contents* opened, Opening& opening);

  /// The file of that name beside the chosen one. One that is missing or broken has no pages.
  const Listing& listing(const std::string& name);
  Index pagesListed() const { return pages_listed_; }
  /// A whole page as readPageInfo has it.
  static StackInfo infoOf(const PageRef& page);

  /// Reports the files that were missing or broken.
  void reportDamage() const;

 private:
  Listing list(const Contents& contents);

  std::filesystem::path chosen_;
  const Contents* opened_;
  Opening& opening_;
  std::map<std::string, Listing> listings_;
  std::vector<std::string> missing_;
  std::vector<std::string> broken_;
  Index pages_listed_ = 0;
};

}  // namespace lamina::io::tiff
