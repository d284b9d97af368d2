#pragma once

#include <QImage>
#include <QObject>
#include <filesystem>
#include <functional>

#include "figure/figure.h"

namespace lamina {
class Evaluator;
}

namespace lamina::ui {

class Viewer;

/// Draws and saves figures of the stack on show, on the viewer's own thread and with what that has cached.
/// One piece of work runs at a time, and a newer one takes the place of a preview.
class FigureTasks : public QObject {
 public:
  struct Outcome {
    /// Null if none was drawn.
    QImage image{};
    /// Why there is no preview. Other work fails through Viewer::taskEnded().
    QString failure{};
    QStringList warnings{};
  };
  /// Not called for work that was stopped.
  using Done = std::function<void(const Outcome& outcome)>;

  /// `window` owns this, and has the progress of long work shown over it.
  FigureTasks(Viewer& viewer, QWidget* window);

  /// `frame` counts within a movie.
  void preview(const figure::Figure& figure, std::size_t frame, Done done);
  void stopPreview();
  void draw(const figure::Figure& figure, std::size_t frame, Done done);
  /// The user is told that `first_file` is saved.
  void save(const figure::Figure& figure, const std::filesystem::path& path,
            const std::filesystem::path& first_file, bool overwrite, Done done);

 private:
  using Work = std::function<Outcome(Evaluator&, const NodePtr&, const Job&)>;

  struct Order {
    Work work{};
    Done done{};
    /// What the progress says. A preview has none.
    QString title{};
    std::filesystem::path path{};
  };

  void place(Order order);
  void moveOn();

  Viewer& viewer_;
  QWidget* window_;
  std::optional<Order> waiting_;
  std::optional<Order> running_;
  /// The other thread fills it in before the running order ends.
  std::shared_ptr<std::optional<Outcome>> outcome_;
};

}  // namespace lamina::ui
