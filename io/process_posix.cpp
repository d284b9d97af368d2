#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include <sys/mman.h>
#include "core/text.h"
#include "io/process.h"

namespace lamina::io {
namespace {

constexpr int kLookEveryMs = 10;

[[noreturn]] void throwSystemError(int number) {
  throw std::system_error(number, std::generic_category());
}

/// Calls `transfer`, which is send() or recv(), until all of `bytes` are through. False if the other side has
/// gone.
template <class Byte, class Transfer>
bool transferAll(int socket, std::span<Byte> bytes, Transfer transfer, const Job& job) {
  while (!bytes.empty()) {
    job.throwIfStopped();
    const ssize_t count = transfer(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count > 0) {
      bytes = bytes.subspan(count);
      continue;
    }
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) return false;
    pollfd ready{socket, std::is_const_v<Byte> ? POLLOUT : POLLIN, 0};
    ::poll(&ready, 1, job.stop.stop_possible() ? kLookEveryMs : -1);
  }
  return true;
}

/// Nothing where the system does not say.
std::optional<Index> addressSpaceBytes() {
  std::array<char, 32> text{};
  const int file = ::open("/proc/self/statm", O_RDONLY);
  if (file < 0) return std::nullopt;
  const std::string_view figures(text.data(), std::max<ssize_t>(::read(file, text.data(), text.size()), 0));
  ::close(file);
  const std::optional<Index> pages = parseInteger(figures.substr(0, figures.find(' ')));
  return pages ? std::optional(*pages * ::sysconf(_SC_PAGESIZE)) : std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> findProgram(std::string_view name) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "", ':')) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    std::error_code ignored;
    if (!folder.empty() && is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

// Its messages go to a file in memory, so that it never waits for them to be read and needs no folder to
// write in. Its input is a socket, since a write to a pipe that nobody reads would end this program with
// SIGPIPE, and so that it can answer.
Process::Process(const std::filesystem::path& program, std::vector<std::string> arguments)
    : messages_(::fdopen(::memfd_create("messages", MFD_CLOEXEC), "w+"), std::fclose) {
  arguments.insert(arguments.begin(), program.string());
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
  std::array<int, 2> ends{};
  if (!messages_ || ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throwSystemError(errno);

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_adddup2(&files, ::fileno(messages_.get()), output);
  // In a group of its own, it is spared Ctrl+C, which would look like its failure.
  posix_spawnattr_t manner;
  ::posix_spawnattr_init(&manner);
  // It would inherit any signal that this program ignores or blocks, and limitThisProgram() relies on one.
  sigset_t signals;
  ::sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&manner, &signals);
  ::sigaddset(&signals, SIGPROF);
  ::posix_spawnattr_setsigdefault(&manner, &signals);
  ::posix_spawnattr_setflags(&manner, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const int failure = ::posix_spawn(&id_, program.c_str(), &files, &manner, words.data(), environ);
  ::posix_spawnattr_destroy(&manner);
  ::posix_spawn_file_actions_destroy(&files);
  ::close(ends[1]);
  input_ = ends[0];
  if (failure == 0) return;
  closeInput();
  throwSystemError(failure);
}

Process::~Process() {
  closeInput();
  if (id_ == 0) return;
  // With its group, since it may be a script that has started the real one.
  ::kill(-id_, SIGKILL);
  while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Process::closeInput() {
  if (input_ >= 0) ::close(std::exchange(input_, -1));
}

bool Process::feed(std::span<const std::byte> bytes, const Job& job) {
  return transferAll(input_, bytes, ::send, job);
}

bool Process::receive(std::span<std::byte> into, const Job& job) {
  return transferAll(input_, into, ::recv, job);
}

std::optional<std::string> Process::finish(const Job& job) {
  closeInput();
  int status = 0;
  for (pid_t ended = 0; ended != id_; ended = ::waitpid(id_, &status, WNOHANG)) {
    if (ended < 0 && errno != EINTR) {
      id_ = 0;
      throwSystemError(errno);
    }
    job.throwIfStopped();
    ::poll(nullptr, 0, kLookEveryMs);
  }
  id_ = 0;
  if (WIFSIGNALED(status)) return concat("signal ", WTERMSIG(status));
  if (WEXITSTATUS(status) != 0) return concat("exit status ", WEXITSTATUS(status));
  return std::nullopt;
}

std::string Process::messages(std::int64_t most_bytes) const {
  const int file = ::fileno(messages_.get());
  const off_t end = ::lseek(file, 0, SEEK_END);
  const off_t start = end - std::min<off_t>(end, most_bytes);
  std::string text(end - start, '\0');
  text.resize(std::max<ssize_t>(0, ::pread(file, text.data(), text.size(), start)));
  return text;
}

bool receiveFromParent(std::span<std::byte> into) {
  return transferAll(STDIN_FILENO, into, ::recv, {});
}

bool sendToParent(std::span<const std::byte> bytes) {
  return transferAll(STDIN_FILENO, bytes, ::send, {});
}

void limitThisProgram(double cpu_s, Index more_memory_bytes) {
  const auto cpu_us = static_cast<Index>(cpu_s * 1e6);
  const itimerval timer{{}, {cpu_us / 1'000'000, cpu_us % 1'000'000}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
  rlimit limit{};
  ::setrlimit(RLIMIT_CORE, &limit);
  const std::optional<Index> used_bytes = addressSpaceBytes();
  if (!used_bytes || ::getrlimit(RLIMIT_AS, &limit) != 0) return;
  limit.rlim_cur = std::min<rlim_t>(*used_bytes + more_memory_bytes, limit.rlim_max);
  ::setrlimit(RLIMIT_AS, &limit);
}

}  // namespace lamina::io
