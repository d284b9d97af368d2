#pragma once

#include <QWidget>

namespace lamina::ui {

class FileActions;
class Opener;
class Viewer;

/// Covers the canvas while there is no stack and none is on its way, and offers the ways to open one.
class Welcome : public QWidget {
 public:
  Welcome(const Viewer& viewer, const Opener& opener, FileActions& files, QWidget* canvas);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refresh();
  QWidget* makeContents();

  const Viewer& viewer_;
  const Opener& opener_;
  FileActions& files_;
  /// Made when it is shown, so that a launch does not wait for it.
  QWidget* contents_ = nullptr;
};

}  // namespace lamina::ui
