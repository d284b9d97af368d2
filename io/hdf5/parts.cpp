#include "io/hdf5/parts.h"

#include <set>
#include <utility>

#include "io/opening.h"

namespace lamina::io::hdf5 {
namespace {

class PartSurvey {
 public:
  explicit PartSurvey(Opening& opening) : opening_(opening) {}

  /// A part may have parts of its own.
  void visit(const Archive& owner, const std::vector<Part>& parts, int depth = 0) {
    constexpr int kDeepest = 8;
    if (depth > kDeepest)
      throw owner.file()->damaged("its virtual datasets are more than ", kDeepest, " deep");
    for (const Part& part : parts) {
      // "%b" stands for as many numbers as there are files or datasets.
      if (!part.dataset.empty() && (part.file + part.dataset).find('%') != std::string::npos) continue;
      const std::filesystem::path path = locate(owner, part);
      if (!seen_.emplace(path, concat(part.dataset, " ", part.end)).second) continue;
      if (!check(owner, part, path, depth))
        lacking.push_back(path == owner.file()->path() ? part.dataset : part.file);
    }
  }

  std::vector<FileStamp> sound;
  std::vector<std::string> lacking;

 private:
  /// Where the library looks.
  static std::filesystem::path locate(const Archive& owner, const Part& part) {
    const std::filesystem::path& own = owner.file()->path();
    if (part.file == ".") return own;
    const std::filesystem::path named = pathFromUtf8(part.file);
    std::error_code ignored;
    const bool moved = !part.dataset.empty() && named.is_absolute() && !exists(named, ignored);
    return own.parent_path() / (moved ? named.filename() : named);
  }

  bool check(const Archive& owner, const Part& part, const std::filesystem::path& path, int depth) {
    if (std::error_code ignored; !exists(path, ignored)) return false;
    const bool own = path == owner.file()->path();
    const std::shared_ptr<const File> file = own ? owner.file() : opening_.openFile(path);
    if (file->size() < part.end) return false;
    try {
      if (!part.dataset.empty()) {
        Opening strict(false, opening_.job());
        std::optional<Archive> other;
        const Archive& archive = own ? owner : other.emplace(file, strict);
        visit(archive, archive.storage(part.dataset).parts, depth + 1);
      }
    } catch (const Error&) {
      return false;
    }
    if (!own) sound.push_back(file->stamp());
    return true;
  }

  Opening& opening_;
  std::set<std::pair<std::filesystem::path, std::string>> seen_;
};

}  // namespace

std::vector<FileStamp> checkParts(const Archive& archive, const std::string& path,
                                  const std::vector<Part>& parts, Opening& opening) {
  PartSurvey survey(opening);
  survey.visit(archive, parts);
  if (!survey.lacking.empty()) {
    opening.reportDamage(archive.file()->path(),
                         concat("is incomplete: of the parts of ", path,
                                " these are missing, truncated or damaged: ", listBriefly(survey.lacking)),
                         "What they lack is blank");
  }
  return std::move(survey.sound);
}

// There may be thousands, so one is opened only to learn what is wrong with it.
void checkPartsUnchanged(const std::vector<FileStamp>& files) {
  for (const FileStamp& stamp : files) {
    std::error_code failure;
    if (std::cmp_less(file_size(stamp.path, failure), stamp.status.size_bytes) || failure)
      const File unchanged(stamp);
  }
}

}  // namespace lamina::io::hdf5
