#pragma once

#include <QObject>
#include <filesystem>

class QWidget;

namespace lamina::ui {

class Viewer;

/// Takes the user through saving the stack on show.
class Saver : public QObject {
 public:
  /// `window` owns this.
  Saver(Viewer& viewer, QWidget* window);

  /// Asks for a name, and before replacing a file. Ends with Viewer::taskEnded(), unless the user backs out.
  void saveStack();

 private:
  void confirm(const std::filesystem::path& path);
  void start(const std::filesystem::path& path, bool overwrite);

  Viewer& viewer_;
  QWidget* window_;
};

}  // namespace lamina::ui
