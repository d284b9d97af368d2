#pragma once

#include <QWidget>
#include <optional>

class QHBoxLayout;
class QVBoxLayout;

namespace lamina::ui {

class Label;

/// A row of the recipe: a badge and two lines of text whose height never changes, with a body below them.
class Card : public QWidget {
 public:
  struct Face {
    /// In the badge. 0 draws a stack instead.
    int number = 0;
    QString title{};
    QString subtitle{};
    bool selected = false;
    /// It has no part in the stack that is shown.
    bool idle = false;
    bool switched_off = false;
    bool failed = false;
  };

  explicit Card(QWidget* parent);

  void setFace(const Face& face);
  /// Lines of text under the body.
  void setMessages(const QString& failure, const QString& notes);
  /// Keeps a line under the header for a count, so that the body stays put when that comes.
  void setCounting(bool counting);
  /// It is dim while it is outdated.
  void setCount(const QString& count, bool outdated);
  /// The part that is clicked and dragged.
  QRect headerRect() const;

 protected:
  QWidget& header() const { return *header_; }
  QHBoxLayout& titleLine() const { return *title_line_; }
  QHBoxLayout& subtitleLine() const { return *subtitle_line_; }
  void addBody(QWidget* body);
  /// A bar along the lower edge of the header, which takes no room.
  void setProgress(std::optional<double> fraction);

  void paintEvent(QPaintEvent* event) override;

 private:
  void paintBadge(QPainter& painter) const;

  QVBoxLayout* layout_;
  QWidget* header_;
  QHBoxLayout* title_line_;
  QHBoxLayout* subtitle_line_;
  Label* title_;
  Label* subtitle_;
  Label* count_;
  Label* failure_;
  Label* notes_;
  Face face_;
  std::optional<double> progress_;
};

}  // namespace lamina::ui
