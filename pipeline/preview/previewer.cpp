#include "pipeline/preview/previewer.h"

#include <utility>

#include "pipeline/preview/studio.h"

namespace lamina::preview {

/// Orders are left under the mutex, and the thread takes the most urgent: a change of back end, a task, a
/// picture, and otherwise a chore.
class Previewer::Worker {
 public:
  Worker(Options options, std::function<void(Report)> report)
      : options_(std::move(options)),
        report_(std::move(report)),
        referee_(options_.patience),
        studio_(referee_, report_),
        thread_([this] { run(); }) {}

  ~Worker() {
    order([this] {
      closing_ = true;
      for (const Work work : {Work::Picture, Work::Task}) referee_.stop(work);
    });
  }

  void show(std::shared_ptr<const Request> request) {
    const std::lock_guard lock(mutex_);
    newest_ = std::move(request);
    picture_due_ = true;
    picture_cancelled_ = false;
    finding_ = true;
    quiet_from_ = std::chrono::steady_clock::now() + options_.patience;
    referee_.newRequest(newest_);
    ordered_.notify_one();
  }

  void cancelPicture() {
    order([this] { picture_cancelled_ = referee_.stop(Work::Picture); });
  }

  void setLoading(bool loading) {
    order([&] { loading_ = finding_ = loading; });
  }

  void setBudgetShare(double share) {
    order([&] { wanted_budget_.share = share; });
  }

  void setBudget(std::optional<Index> budget_bytes) {
    order([&] { wanted_budget_.whole_bytes = budget_bytes; });
  }

  void addTask(Task task) {
    order([&] {
      tasks_.push_back(std::move(task));
      referee_.stop(Work::Picture);
    });
  }

  void cancelTasks() {
    order([this] {
      for (Task& task : tasks_) task.cancelled = true;
      referee_.stop(Work::Task);
    });
  }

  void setAside(Urgency urgency, Aside aside) {
    const std::lock_guard lock(mutex_);
    Waiting& waiting = asideOf(urgency);
    if (!aside && !waiting.aside) return;
    // A quick one is left to finish, or a drag might never see a result.
    if (!running_aside_ || running_aside_ == Urgency::Idle || !aside) referee_.stop(Work::Chore);
    waiting = {aside ? std::make_shared<Aside>(std::move(aside)) : nullptr};
    ordered_.notify_one();
  }

  void startGpu(BackendFactory factory) {
    gpu_starter_ = std::jthread([this, factory = std::move(factory)] {
      Move move;
      try {
        move.gpu = factory();
      } catch (const std::exception& error) {
        move.reason = error.what();
      }
      order([&] {
        // A slow step is better begun again on the GPU. Reading would be no quicker there.
        if (move.gpu && newest_ && newest_->step) referee_.stop(Work::Picture);
        move_ = std::move(move);
      });
    });
  }

  void abandonGpu(std::string reason) {
    order([&] {
      if (!on_gpu_) return;
      move_ = {nullptr, std::move(reason)};
      referee_.stop(Work::Picture);
    });
  }

 private:
  using Work = Referee::Work;
  using Lock = std::unique_lock<std::mutex>;

  /// To a GPU, or for a reason to the CPU.
  struct Move {
    std::shared_ptr<Backend> gpu{};
    std::string reason{};
  };

  struct Budget {
    /// Without it, the default of the device.
    std::optional<Index> whole_bytes{};
    double share = 1;

    bool operator==(const Budget&) const = default;
  };

  struct Waiting {
    std::shared_ptr<Aside> aside{};
    bool tried = false;
  };

  Waiting& asideOf(Urgency urgency) { return asides_.at(static_cast<std::size_t>(urgency)); }

  /// They take turns, so that neither keeps the other waiting.
  std::optional<Urgency> urgentAside() {
    const bool turned = last_aside_ == Urgency::Soon;
    for (const Urgency urgency :
         {Urgency::Readout, turned ? Urgency::Next : Urgency::Soon, turned ? Urgency::Soon : Urgency::Next}) {
      const Waiting& waiting = asideOf(urgency);
      if (waiting.aside && (!picture_due_ || (!waiting.tried && asides_since_picture_ < 2))) return urgency;
    }
    return std::nullopt;
  }

  void doAside(Lock& lock, Urgency urgency) {
    Waiting& waiting = asideOf(urgency);
    waiting.tried = true;
    running_aside_ = urgency;
    if (urgency != Urgency::Readout) last_aside_ = urgency;
    asides_since_picture_ += picture_due_ ? 1 : 0;
    const std::shared_ptr<Aside> aside = waiting.aside;
    Job job{referee_.begin(Work::Chore, newest_)};
    if (urgency == Urgency::Idle) {
      job.progress = [this](std::string_view, double fraction) {
        studio_.reportActivity(Activity::Kind::Loading, fraction);
      };
    }
    if (attempt(lock, [&] { (*aside)(studio_.evaluator(), job); }) && waiting.aside == aside) waiting = {};
    running_aside_.reset();
  }

  void order(const std::function<void()>& change) {
    const std::lock_guard lock(mutex_);
    change();
    referee_.stop(Work::Chore);
    ordered_.notify_one();
  }

  /// Does `work` without the lock, and says whether it came to its end.
  bool attempt(Lock& lock, const std::function<void()>& work) {
    std::optional<Move> retreat;
    bool ended = false;
    lock.unlock();
    try {
      work();
      ended = true;
    } catch (const Cancelled&) {
    } catch (const DeviceError& error) {
      retreat = {nullptr, error.what()};
    } catch (const std::exception& error) {
      report_(Warning{error.what()});
      studio_.dropChores();
      ended = true;
    }
    lock.lock();
    if (retreat) move_ = std::move(retreat);
    return ended;
  }

  void run() {
    cpu_ = options_.make_cpu();
    useBackend(cpu_);
    report_(Device{cpu_->description()});
    Lock lock(mutex_);
    while (!closing_) {
      if (move_) {
        changeBackend(lock, *std::exchange(move_, {}));
      } else if (budget_ != wanted_budget_) {
        changeBudget(lock);
      } else if (!tasks_.empty()) {
        doTask(lock);
      } else if (const std::optional<Urgency> urgency = urgentAside()) {
        doAside(lock, *urgency);
      } else if (picture_due_) {
        makeFrame(lock);
      } else {
        doChore(lock);
      }
    }
  }

  Index budgetBytes() const {
    return static_cast<Index>(static_cast<double>(budget_.whole_bytes.value_or(default_bytes_)) *
                              budget_.share);
  }

  void useBackend(const std::shared_ptr<Backend>& backend) {
    default_bytes_ = options_.default_budgets->bytesOn(*backend);
    studio_.useBackend(backend, budgetBytes());
  }

  // The picture is made again, since the chores after it are planned by the budget.
  void changeBudget(Lock& lock) {
    budget_ = wanted_budget_;
    if (newest_ && !picture_cancelled_) picture_due_ = true;
    attempt(lock, [&] { studio_.setBudget(budgetBytes()); });
  }

  void changeBackend(Lock& lock, const Move& move) {
    const bool lost = on_gpu_ && !move.gpu;
    on_gpu_ = move.gpu != nullptr;
    const bool changes = lost || on_gpu_;
    if (changes && newest_ && !picture_cancelled_) picture_due_ = true;
    attempt(lock, [&] {
      const std::shared_ptr<Backend>& backend = move.gpu ? move.gpu : cpu_;
      if (changes) useBackend(backend);
      // So that nobody takes the previewer for idle on the old back end.
      studio_.reportActivity(Activity::Kind::Picture);
      report_(Device{backend->description(), move.reason, lost});
    });
  }

  void doTask(Lock& lock) {
    const Task task = tasks_.front();
    if (task.cancelled) {
      attempt(lock, [&] { report_(TaskEnd{.request = task.request, .path = task.path, .cancelled = true}); });
    } else {
      const std::stop_token stop = referee_.begin(Work::Task, nullptr);
      // A task that the GPU has failed is tried again on the CPU.
      if (!attempt(lock, [&] { studio_.doTask(task, stop); })) return;
    }
    tasks_.pop_front();
  }

  void makeFrame(Lock& lock) {
    asides_since_picture_ = 0;
    picture_due_ = false;
    const std::shared_ptr<const Request> request = newest_;
    const std::stop_token stop = referee_.begin(Work::Picture, request);
    bool is_last = true;
    if (attempt(lock, [&] { is_last = studio_.makeFrame(request, stop); }) && is_last) {
      picture_cancelled_ = false;
    } else if (picture_cancelled_) {
      picture_due_ = false;
      attempt(lock, [&, cancelled = newest_] { studio_.reportCancelledFrame(cancelled); });
    } else {
      picture_due_ = true;
    }
  }

  void doChore(Lock& lock) {
    Chores* chores = studio_.chores();
    const bool to_find = chores != nullptr && finding_ && !chores->found();
    if (to_find && studio_.findsQuickly()) return find(lock);
    if (const std::optional<Position> ahead = chores != nullptr ? chores->nextAhead() : std::nullopt) {
      Request next = *newest_;
      next.position = *ahead;
      const Job job{
          referee_.begin(Work::Chore, newest_, [next](const Request& asked) { return asked == next; })};
      attempt(lock, [&] { chores->prefetch(job); });
    } else if (asideOf(Urgency::Idle).aside && std::chrono::steady_clock::now() >= quiet_from_) {
      doAside(lock, Urgency::Idle);
    } else if (!to_find && !asideOf(Urgency::Idle).aside &&
               (chores == nullptr || !loading_ || chores->loaded())) {
      studio_.reportActivity(Activity::Kind::Idle);
      ordered_.wait(lock);
    } else if (std::chrono::steady_clock::now() < quiet_from_ || asideOf(Urgency::Idle).aside) {
      // In the middle of a drag, the next picture would only have to wait for this to stop.
      ordered_.wait_until(lock, std::chrono::steady_clock::time_point(quiet_from_));
    } else if (to_find && (!loading_ || !chores->needsFirstLook())) {
      find(lock);
    } else {
      const Job job{referee_.begin(Work::Chore, newest_)};
      attempt(lock, [&] {
        studio_.reportActivity(Activity::Kind::Loading, chores->fractionLoaded());
        chores->load(job);
      });
    }
  }

  void find(Lock& lock) {
    const std::stop_token stop = referee_.begin(Work::Chore, newest_);
    attempt(lock, [&] { studio_.find(stop); });
  }

  const Options options_;
  const std::function<void(Report)> report_;
  Referee referee_;
  Studio studio_;
  std::shared_ptr<Backend> cpu_;
  Index default_bytes_ = 0;
  Budget budget_{options_.budget_bytes};

  std::mutex mutex_;
  std::condition_variable ordered_;
  std::shared_ptr<const Request> newest_;
  std::chrono::steady_clock::time_point quiet_from_;
  std::deque<Task> tasks_;
  std::array<Waiting, 4> asides_;
  std::optional<Urgency> running_aside_;
  Urgency last_aside_ = Urgency::Idle;
  int asides_since_picture_ = 0;
  std::optional<Move> move_;
  Budget wanted_budget_ = budget_;
  bool picture_due_ = false;
  bool picture_cancelled_ = false;
  bool loading_ = true;
  bool finding_ = true;
  bool on_gpu_ = false;
  bool closing_ = false;

  // Last, so that they are joined while all the rest is still there.
  std::jthread thread_;
  std::jthread gpu_starter_;
};

Previewer::Previewer(Options options, std::function<void(Report)> report)
    : worker_(std::make_unique<Worker>(std::move(options), std::move(report))) {}

Previewer::~Previewer() = default;

void Previewer::show(std::shared_ptr<const Request> request) {
  worker_->show(std::move(request));
}

void Previewer::cancelPicture() {
  worker_->cancelPicture();
}

void Previewer::setLoading(bool loading) {
  worker_->setLoading(loading);
}

void Previewer::setBudgetShare(double share) {
  worker_->setBudgetShare(share);
}

void Previewer::setBudget(std::optional<Index> budget_bytes) {
  worker_->setBudget(budget_bytes);
}

void Previewer::addTask(Task task) {
  worker_->addTask(std::move(task));
}

void Previewer::cancelTasks() {
  worker_->cancelTasks();
}

void Previewer::setAside(Urgency urgency, Aside aside) {
  worker_->setAside(urgency, std::move(aside));
}

void Previewer::startGpu(BackendFactory factory) {
  worker_->startGpu(std::move(factory));
}

void Previewer::abandonGpu(std::string reason) {
  worker_->abandonGpu(std::move(reason));
}

}  // namespace lamina::preview
