#pragma once

#include <QDialog>

#include "figure/layout.h"
#include "ui/figures/figure_choices.h"
#include "ui/figures/figure_tasks.h"

class QPushButton;
class QSlider;

namespace lamina::ui {

class FigureForm;
class FigurePreview;
class Label;

/// Makes a figure or a movie of what the window shows, with a live preview.
class FigureDialog : public QDialog {
  Q_OBJECT

 public:
  /// `choices` are edited in place. They and `tasks` must outlast the time that it is open.
  FigureDialog(figure::Figure on_show, StackInfo info, FigureChoices& choices, FigureTasks& tasks,
               QWidget* window);
  ~FigureDialog() override;

 signals:
  /// `frame` is the one in the preview. The dialog then closes.
  void copyRequested(const lamina::figure::Figure& figure, std::size_t frame);
  /// The dialog stays until it is accepted.
  void saveRequested(const lamina::figure::Figure& figure, const lamina::figure::Layout& layout);

 private:
  figure::Figure figure() const { return choices_.appliedTo(on_show_, info_); }
  void refresh();
  void requestPreview();
  void say(const QString& text, const QColor& colour);
  QString summary() const;

  const figure::Figure on_show_;
  const StackInfo info_;
  FigureChoices& choices_;
  FigureTasks& tasks_;
  /// The last that could be made.
  figure::Layout layout_;
  /// Counts the previews that were asked for.
  int previews_ = 0;
  /// The number of the last that has come.
  int previews_shown_ = 0;
  FigurePreview* preview_;
  QSlider* frame_;
  FigureForm* form_;
  Label* verdict_;
  QPushButton* copy_;
  QPushButton* save_;
};

}  // namespace lamina::ui
