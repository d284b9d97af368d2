#pragma once

#include <QObject>
#include <filesystem>

#include "pipeline/preview/reports.h"

class QWidget;

namespace lamina::ui {

class Viewer;

/// Takes the user through getting results out: the stack on show into a file, and a step's table into a
/// dialog.
class Saver : public QObject {
 public:
  /// `window` owns this.
  Saver(Viewer& viewer, QWidget* window);

  /// Asks for a name, and before replacing a file. Ends with Viewer::taskEnded(), unless the user backs out.
  void saveStack();
  /// Gathers the table of the step on show.
  void showTable();

 private:
  void confirm(const std::filesystem::path& path);
  void start(const std::filesystem::path& path, bool overwrite);
  void openTable(const preview::TaskEnd& end);

  Viewer& viewer_;
  QWidget* window_;
};

}  // namespace lamina::ui
