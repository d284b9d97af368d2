#pragma once

#include <QWidget>

class QToolButton;

namespace lamina::ui {

class FileActions;
class SliceView;
class ViewActions;
class Viewer;

/// The line above the image: its name, size, type and voxel size, between the commonest commands.
class HeaderBar : public QWidget {
 public:
  HeaderBar(Viewer& viewer, const SliceView& view, const FileActions& files, const ViewActions& actions,
            QAction* export_figure);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// They give up their captions in a narrow window.
  QList<QToolButton*> captioned_;
};

}  // namespace lamina::ui
