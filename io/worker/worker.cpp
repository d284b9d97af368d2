#include "io/worker/worker.h"

#include <list>
#include <mutex>
#include <thread>

#include "io/file_error.h"
#include "io/module.h"
#include "io/process.h"

namespace lamina::io {
namespace {

/// After that many a file is given up, since each of its thousands of chunks might cost one more.
constexpr int kMostWorkersLost = 3;

struct RunningWorker {
  explicit RunningWorker(const std::string& name) : program(name), process(installedFile(name), {}) {}

  bool tell(const Message& message, const Job& job) {
    return sendMessage(message, [&](std::span<const std::byte> bytes) { return process.feed(bytes, job); });
  }

  /// Nothing if the worker has ended, or makes no sense any more.
  std::optional<Message> hear(const Job& job) {
    std::optional<Message> message =
        receiveMessage([&](std::span<std::byte> into) { return process.receive(into, job); });
    if (message && message->words.empty()) message.reset();
    return message;
  }

  std::string program;
  Process process;
  /// Of the file that it has open.
  Index serial = 0;
  /// Its library has met damage, and so is not trusted with another file.
  bool tainted = false;
};

std::unique_ptr<RunningWorker> startWorker(const std::string& program, const Job& job) {
  std::string reason;
  try {
    auto worker = std::make_unique<RunningWorker>(program);
    if (worker->hear(job)) return worker;
    reason = trim(worker->process.messages());
  } catch (const std::system_error& failure) {
    reason = failure.code().message();
  }
  throw Error(
      concat("Lamina's program ", program, " cannot be started (", reason, "). Install Lamina again."));
}

/// Hands the worker the bytes that it wants, until it has an outcome. Nothing if it is lost before that.
std::optional<Message> awaitOutcome(RunningWorker& worker, const Stream& content, const Job& job) {
  for (;;) {
    std::optional<Message> message = worker.hear(job);
    if (!message || message->words[0] != "read") return message;
    const std::vector<Index> range = unpackNumbers(message->words.back());
    if (range.size() != 2 || range[0] < 0 || range[1] < 0 || range[1] > content.size() - range[0]) return {};
    Message bytes{.data = std::string(range[1], '\0')};
    content.read(range[0], std::as_writable_bytes(std::span(bytes.data)));
    if (!worker.tell(bytes, job)) return std::nullopt;
  }
}

}  // namespace

/// The workers that are idle.
class WorkerPool {
 public:
  Index newSerial() { return ++serials_; }

  /// One that has the file open if there is any, or else the one that has waited longest. Null if none is
  /// fit.
  std::unique_ptr<RunningWorker> take(const std::string& program, Index serial) {
    const std::scoped_lock lock(mutex_);
    auto found = std::ranges::find(idle_, serial, &RunningWorker::serial);
    if (found == idle_.end()) {
      found = std::ranges::find_if(idle_,
                                   [&](const auto& one) { return one->program == program && !one->tainted; });
    }
    if (found == idle_.end()) return nullptr;
    std::unique_ptr<RunningWorker> worker = std::move(*found);
    idle_.erase(found);
    return worker;
  }

  void giveBack(std::unique_ptr<RunningWorker> worker) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(worker));
    if (idle_.size() > most_idle_) idle_.pop_front();
  }

 private:
  std::size_t most_idle_ = std::thread::hardware_concurrency() + 2;
  std::atomic<Index> serials_ = 0;
  std::mutex mutex_;
  std::list<std::unique_ptr<RunningWorker>> idle_;
};

Workers::Workers(std::string_view name, std::string_view library, std::filesystem::path path,
                 std::shared_ptr<const Stream> content)
    : program_(concat("lamina-", name, "-worker")),
      library_(library),
      path_(std::move(path)),
      content_(std::move(content)) {
  // As a module stays loaded, workers outlive their files: to start one for each file of a folder would take
  // many times as long as to read them.
  static const auto pool = std::make_shared<WorkerPool>();
  pool_ = pool;
  serial_ = pool->newSerial();
}

Message Workers::ask(std::vector<std::string> request, const Job& job) const {
  request.insert(request.begin(), "ask");
  const Message asking{std::move(request)};
  const auto outcome_from = [&](RunningWorker& worker) -> std::optional<Message> {
    if (std::exchange(worker.serial, serial_) != serial_)
      worker.tell({{"file", toUtf8(path_), concat(content_->size())}}, job);
    return worker.tell(asking, job) ? awaitOutcome(worker, *content_, job) : std::nullopt;
  };
  if (lost_ >= kMostWorkersLost) throw lostError();
  std::unique_ptr<RunningWorker> worker = pool_->take(program_, serial_);
  std::optional<Message> outcome = worker ? outcome_from(*worker) : std::nullopt;
  // A worker that was used before may have been harmed by that, or ended while it was idle.
  if (!outcome) {
    worker = startWorker(program_, job);
    outcome = outcome_from(*worker);
  }
  if (!outcome) {
    ++lost_;
    throw lostError();
  }
  const bool failed = outcome->words[0] != "done";
  worker->tainted |= failed;
  pool_->giveBack(std::move(worker));
  if (failed) throw Error(outcome->words.back());
  outcome->words.erase(outcome->words.begin());
  return std::move(*outcome);
}

Error Workers::lostError() const {
  return fileError(path_, "is truncated or damaged: ", library_,
                   " crashes on it, or does not come to an end. Try another copy of it.");
}

}  // namespace lamina::io
