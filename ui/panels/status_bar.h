#pragma once

#include <QStatusBar>
#include <QTimer>

class QLabel;

namespace lamina::ui {

class Label;
class Opener;
class ProgressBar;
class SliceView;
class Viewer;

/// The readout, the progress of opening and loading, the display path, the device and its memory.
class StatusBar : public QStatusBar {
 public:
  StatusBar(Viewer& viewer, const SliceView& view, Opener& opener);

 private:
  QWidget* makeProgress();
  void refreshProgress();
  void refreshDevice();

  Viewer& viewer_;
  const SliceView& view_;
  Opener& opener_;
  QLabel* task_;
  ProgressBar* bar_;
  QWidget* progress_;
  QLabel* reason_;
  Label* light_;
  QLabel* path_;
  QLabel* device_;
  QLabel* memory_;
  /// What is over in a moment is not worth showing.
  QTimer show_progress_;
};

}  // namespace lamina::ui
