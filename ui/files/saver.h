#pragma once

#include <QObject>
#include <filesystem>
#include <vector>

class QWidget;

namespace lamina::ui {

class Viewer;

/// Takes the user through saving the stack on show.
class Saver : public QObject {
 public:
  /// `window` owns this.
  Saver(Viewer& viewer, QWidget* window);

  /// Asks for a name, and before replacing a file. Ends with Viewer::taskEnded(), unless the user backs out.
  /// `sources` are the open files.
  void saveStack(const std::vector<std::filesystem::path>& sources);

 private:
  void confirm(const std::filesystem::path& path, bool is_source);
  void start(const std::filesystem::path& path, bool overwrite);

  Viewer& viewer_;
  QWidget* window_;
};

}  // namespace lamina::ui
