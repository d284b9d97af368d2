#pragma once

#include <QWidget>

class QSplitter;

namespace lamina::ui {

class Chip;

/// Lays out a page's image with its table and its regions, in whatever room the page has. The table is beside
/// the image, or in a narrow page below it, and the regions are below. Where there is room for only some of
/// them, a row of chips chooses.
///
/// Each panel shows and hides itself, by which it says whether it is wanted.
class PanelDock : public QWidget {
 public:
  PanelDock(QWidget* image, QWidget* table, QWidget* regions);

  /// Puts a panel that is wanted before whatever shares its place.
  void bringForward(const QWidget* panel);
  QSize minimumSizeHint() const override;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct Place {
    QWidget* content = nullptr;
    /// It holds the content, and is hidden while that has no room.
    QWidget* frame = nullptr;
    Chip* chip = nullptr;

    bool isWanted() const { return !content->isHidden(); }
  };

  Place makePlace(QWidget* content, const char* name, const QString& title);
  /// Too short for a panel below the image.
  bool isShort() const;
  bool hasTableBeside() const;
  void arrange();
  void shareRoom();

  QWidget* chips_;
  Place image_;
  Place table_;
  Place regions_;
  /// The image's frame, and those of the panels below it.
  QSplitter* rows_;
  /// Within the image's frame.
  QSplitter* columns_;
  /// Of the panels below the image, the last to be asked for.
  const QWidget* foremost_ = nullptr;
  /// In a short page, that panel has taken the image's place.
  bool covers_image_ = false;
  /// The user has moved a seam, and it stays there until the table changes its place.
  bool rows_dragged_ = false;
  bool columns_dragged_ = false;
};

}  // namespace lamina::ui
