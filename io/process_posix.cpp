#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include "core/text.h"
#include "io/process.h"

namespace lamina::io {
namespace {

constexpr int kLookEveryMs = 10;

[[noreturn]] void throwSystemError(int number) {
  throw std::system_error(number, std::generic_category());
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

// Its messages go to a file, so that it never waits for them to be read. Its input is a socket, since a write
// to a pipe that nobody reads would end this program with SIGPIPE.
Process::Process(const std::filesystem::path& program, std::vector<std::string> arguments)
    : messages_(std::tmpfile(), std::fclose) {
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
  ::posix_spawnattr_setflags(&manner, POSIX_SPAWN_SETPGROUP);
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
  while (!bytes.empty()) {
    job.throwIfStopped();
    pollfd room{input_, POLLOUT, 0};
    ::poll(&room, 1, kLookEveryMs);
    const ssize_t sent = ::send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) bytes = bytes.subspan(sent);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) return false;
  }
  return true;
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

}  // namespace lamina::io
