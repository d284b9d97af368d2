#include "io/sequence/members.h"

#include <set>

#include "core/thread_pool.h"
#include "io/formats.h"
#include "io/limits.h"
#include "io/sequence/names.h"

namespace lamina::io::sequence {
namespace {

constexpr std::size_t kFilesAtOnce = 256;

std::vector<std::filesystem::path> listFolder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  try {
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
      std::error_code ignored;
      if (!toUtf8(entry.path().filename()).starts_with('.') && !entry.is_directory(ignored))
        files.push_back(entry.path());
    }
  } catch (const std::system_error& failure) {
    throw fileError(folder, "cannot be listed (", failure.code().message(), "). Check its permissions.");
  }
  return files;
}

std::vector<std::filesystem::path> candidates(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::pair<std::string, std::filesystem::path>> named;
  for (const std::filesystem::path& path : paths.size() == 1 ? listFolder(paths[0]) : paths) {
    named.emplace_back(toUtf8(path), path);
  }
  std::ranges::sort(named, naturallyBefore, [](const auto& entry) { return std::string_view(entry.first); });
  std::vector<std::filesystem::path> sorted;
  for (auto& [name, path] : named) {
    if (sorted.empty() || sorted.back() != path) sorted.push_back(std::move(path));
  }
  return sorted;
}

Member lookInto(const std::filesystem::path& path, Opening& opening) {
  Member member{.stamp = {path}, .name = toUtf8(path.filename())};
  try {
    const std::shared_ptr<const File> file = opening.openFile(path);
    member.stamp = file->stamp();
    const std::optional<Dataset> dataset = openByContent(file, opening);
    if (!dataset) return member;
    member.format = dataset->format;
    for (const Series& series : dataset->series) member.parts.push_back({series.name, series.source->info()});
    member.leads_set = opening.files().size() > 1;
  } catch (const Error& failure) {
    member.failure = failure.what();
  }
  return member;
}

}  // namespace

std::vector<Member> surveyMembers(const std::vector<std::filesystem::path>& paths, Opening& opening) {
  const std::vector<std::filesystem::path> files = candidates(paths);
  std::vector<Member> members;
  std::set<std::filesystem::path> brought_in;
  ThreadPool pool;
  // Each file of a set would open all the others, so files are taken one by one until they prove single.
  std::size_t at_once = 1;
  for (std::size_t next = 0; next < files.size();) {
    opening.job().report("Reading headers", static_cast<double>(next) / static_cast<double>(files.size()));
    std::vector<std::filesystem::path> batch;
    for (; next < files.size() && batch.size() < at_once; ++next) {
      if (!brought_in.contains(files[next])) batch.push_back(files[next]);
    }
    std::vector<Opening> parts(
        batch.size(), Opening(opening.allowsPartial(), opening.job().silent(), opening.verifies(kTooLarge)));
    std::vector<Member> found(batch.size());
    pool.forEach(std::ssize(batch), [&](Index i) { found[i] = lookInto(batch[i], parts[i]); });

    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (brought_in.contains(batch[i])) continue;
      if (found[i].leads_set || !found[i].failure.empty()) {
        for (const FileStamp& file : parts[i].files()) brought_in.insert(file.path);
      }
      if (!found[i].parts.empty()) {
        at_once = found[i].leads_set ? 1 : kFilesAtOnce;
        opening.absorb(parts[i]);
      }
      members.push_back(std::move(found[i]));
    }
  }
  return members;
}

Dataset reopenMember(const FileStamp& stamp, bool allow_partial) {
  Opening opening(allow_partial, {});
  std::optional<Dataset> dataset = openByContent(std::make_shared<const File>(stamp), opening);
  if (!dataset) throw changedError(stamp.path);
  return std::move(*dataset);
}

}  // namespace lamina::io::sequence
