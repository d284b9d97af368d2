#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "pipeline/preview/default_budgets.h"
#include "pipeline/preview/task.h"

namespace lamina::preview {

/// That of a GPU throws DeviceError, which says why there is none.
using BackendFactory = std::function<std::shared_ptr<Backend>()>;

struct Options {
  /// Where the work starts, and where it goes on after a GPU has failed.
  BackendFactory make_cpu{};
  std::optional<Index> budget_bytes{};
  /// The pause in the requests after which an outdated picture is given up, and loading goes on.
  std::chrono::milliseconds patience{60};
  /// Previewers with copies of one Options take their shares of the same budget.
  std::shared_ptr<DefaultBudgets> default_budgets = std::make_shared<DefaultBudgets>();
};

/// Work for the previewer's evaluator besides its pictures, which hands on its own results. It gives way to
/// any request or order, and is called again until it returns.
using Aside = std::function<void(Evaluator& evaluator, const Job& job)>;

/// All but the last get one try ahead of a picture that is due, so that they keep up with a drag.
enum class Urgency : std::uint8_t { Readout, Soon, Next, Idle };

/// Turns requests into pictures on a thread of its own, which owns the evaluator. Only the newest request is
/// taken up. No call here waits for the work, except the destructor, which first stops it.
class Previewer {
 public:
  /// `report` is called on the previewer's thread, and must not call the previewer.
  Previewer(Options options, std::function<void(Report)> report);
  ~Previewer();
  Previewer(const Previewer&) = delete;
  Previewer& operator=(const Previewer&) = delete;

  void show(std::shared_ptr<const Request> request);
  /// Gives up the picture that is being made. Its frame says so.
  void cancelPicture();
  /// Whether idle time goes into reading and counting the whole stack. It does at first. What the steps
  /// find is given up with it, but only until the next request.
  void setLoading(bool loading);

  /// The part of the budget that it may use, which is all at first. It holds from the end of the running
  /// picture or task.
  void setBudgetShare(double share);
  /// In place of Options::budget_bytes, and from the same moment.
  void setBudget(std::optional<Index> budget_bytes);

  /// Pictures wait while it runs, and it ends with a TaskEnd.
  void addTask(Task task);
  void cancelTasks();
  /// Takes the place of the last aside of that urgency. May be empty.
  void setAside(Urgency urgency, Aside aside);

  /// Calls `factory` on another thread, and moves the work to what it gives. Ends with a Device. Call it
  /// once.
  void startGpu(BackendFactory factory);
  /// Goes back to the CPU after a DeviceError elsewhere, such as in a presenter.
  void abandonGpu(std::string reason);

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace lamina::preview
