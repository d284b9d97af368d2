#pragma once

#include <QObject>

#include "figure/layout.h"
#include "ui/figures/figure_choices.h"
#include "ui/figures/figure_tasks.h"

class QAction;
class QDialog;
class QMenu;

namespace lamina::ui {

class SliceView;
class Viewer;

/// The Figure menu: the marks on the canvas, and copying and exporting what it shows.
class FigureActions : public QObject {
  Q_OBJECT

 public:
  /// `window` owns this.
  FigureActions(Viewer& viewer, const SliceView& view, QWidget* window);

  QMenu* menu() const { return menu_; }
  QAction* exportAction() const { return export_; }

 signals:
  void message(const QString& text);
  void warned(const QString& text);

 private:
  void addMark(const QString& text, const QString& tip, bool Marks::*mark);
  void refresh();
  figure::Figure onShow() const;
  void openDialog();
  void copy(const figure::Figure& figure, std::size_t frame);
  void askForName(QDialog* dialog, const figure::Figure& figure, const figure::Layout& layout);
  void confirmAndSave(QDialog* dialog, const figure::Figure& figure, const figure::Layout& layout,
                      const std::filesystem::path& path);

  Viewer& viewer_;
  const SliceView& view_;
  QWidget* window_;
  FigureTasks* tasks_;
  QMenu* menu_;
  QAction* export_;
  QAction* copy_;
  QAction* side_by_side_;
  std::vector<std::pair<QAction*, bool Marks::*>> marks_;
  /// Those of the last dialog, for the next one about the same stack.
  FigureChoices choices_;
};

}  // namespace lamina::ui
