#pragma once

#include <QTableView>

#include "ui/objects/columns.h"
#include "ui/objects/object_table.h"

namespace lamina::ui {

/// The rows of an ObjectTable. The selection is that table's and not Qt's, which is slow with many scattered
/// rows.
class RowList : public QTableView {
  Q_OBJECT

 public:
  explicit RowList(ObjectTable& table, QWidget* parent = nullptr);

  /// Call this whenever the table's rows have changed.
  void present(std::vector<ColumnFace> faces);
  /// Shown in place of rows while there are none.
  void setPlaceholder(const QString& text);
  /// Puts a dot of each row's colour in a column of words.
  void setDots(std::string column, std::function<QColor(std::uint32_t row)> colour_of);
  /// Scrolls to a row of the table.
  void reveal(std::uint32_t row);

 signals:
  /// The user wants to see this row of the table in the image.
  void rowChosen(std::uint32_t row, bool close_up);
  /// `column` and `value` are those of the cell at `position`, a point of the screen.
  void menuRequested(const QPoint& position, const std::string& column, double value);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  class Model;

  void fitColumns();
  void sortBySection(int section);
  /// `line` is a place in the list. With Shift, all from the anchor to there is selected.
  void choose(int line, Qt::KeyboardModifiers modifiers);

  ObjectTable& table_;
  Model* model_;
  QString placeholder_;
  /// Places in the list, or -1.
  int anchor_ = -1;
  int last_chosen_ = -1;
};

}  // namespace lamina::ui
