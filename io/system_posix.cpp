#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "io/file_lock.h"
#include "io/system.h"
#include "io/writing.h"

namespace lamina::io::system {
namespace {

/// Repeats a system call that a signal interrupted, and throws if it fails.
template <class Call>
auto persist(Call call) {
  for (;;) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
  }
}

}  // namespace

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
Handle::Handle(const std::filesystem::path& path, Mode mode)
    : descriptor_(persist([&] {
        const int flags = mode == Mode::Read ? O_RDONLY | O_NONBLOCK : O_RDWR | O_CREAT | O_EXCL;
        return ::open(path.c_str(), flags | O_CLOEXEC, mode == Mode::Scratch ? 0600 : 0666);
      })) {}

Handle::~Handle() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

FileStatus Handle::status() const {
  struct stat facts {};
  persist([&] { return ::fstat(descriptor_, &facts); });
  constexpr std::uint64_t kNanoseconds = 1'000'000'000;
  return {
      .size_bytes = facts.st_size,
      .modified_ns = static_cast<std::int64_t>(facts.st_mtim.tv_sec * kNanoseconds + facts.st_mtim.tv_nsec),
      .serial = facts.st_ino,
      .regular = S_ISREG(facts.st_mode),
      .unlinked = facts.st_nlink == 0};
}

Index Handle::readAt(Index offset, std::span<std::byte> into) const {
  Index done = 0;
  while (done < std::ssize(into)) {
    const Index count =
        persist([&] { return ::pread(descriptor_, into.data() + done, into.size() - done, offset + done); });
    if (count == 0) break;
    done += count;
  }
  return done;
}

void Handle::writeAt(Index offset, std::span<const std::byte> bytes) const {
  for (Index done = 0; done < std::ssize(bytes);) {
    done += persist(
        [&] { return ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + done); });
  }
}

void Handle::flush() const {
  persist([&] { return ::fsync(descriptor_); });
}

void Handle::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) {
    throw std::system_error(errno, std::generic_category());
  }
}

bool exchange(const std::filesystem::path& one, const std::filesystem::path& other) {
  return ::renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
}

std::filesystem::path executablePath() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

void* loadSymbol(const std::filesystem::path& library, const char* symbol) {
  void* const module = ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* const address = module != nullptr ? ::dlsym(module, symbol) : nullptr;
  if (address == nullptr) throw std::runtime_error(::dlerror());
  return address;
}

}  // namespace lamina::io::system

namespace lamina::io {

FileLock::~FileLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

bool FileLock::tryLock(const std::filesystem::path& path, Kind kind) {
  if (descriptor_ < 0)
    descriptor_ = system::persist([&] { return ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666); });
  return ::flock(descriptor_, (kind == Kind::Shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0 ||
         errno != EWOULDBLOCK;
}

}  // namespace lamina::io
