#pragma once

#include <QObject>
#include <filesystem>

class QWidget;

namespace lamina::ui {

class Viewer;

/// Takes the user through saving the stack on show: the name, the question before replacing, the progress.
class Saver : public QObject {
  Q_OBJECT

 public:
  /// `window` owns this.
  Saver(Viewer& viewer, QWidget* window);

  void askForName();
  /// Asks first if the file exists. Ends with Viewer::saved(), unless the answer is no.
  void saveAs(const std::filesystem::path& path);

 private:
  void start(const std::filesystem::path& path, bool overwrite);

  Viewer& viewer_;
  QWidget* window_;
};

}  // namespace lamina::ui
