#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/dataset.h"
#include "io/opening.h"

namespace lamina::io::sequence {

/// What was learnt of one file of a folder or a selection. The file is not kept open.
struct Member {
  struct Part {
    std::string name{};
    StackInfo info{};
  };

  FileStamp stamp{};
  std::string name{};
  std::string format{};
  /// Its series. There are none if it is not an image or cannot be opened.
  std::vector<Part> parts{};
  /// Why it cannot be opened, as a whole message. Empty if it can, or is just not an image.
  std::string failure{};
  /// It brought in other files, as one of a set of OME-TIFF files does.
  bool leads_set = false;
};

/// Looks into the files of one folder, or into those that are listed, in natural order. Hidden files are
/// passed over, as are those that an earlier file brought in.
std::vector<Member> surveyMembers(const std::vector<std::filesystem::path>& paths, Opening& opening);

/// Opens a member again. It is an Error if it has changed.
Dataset reopenMember(const FileStamp& stamp, bool allow_partial);

}  // namespace lamina::io::sequence
