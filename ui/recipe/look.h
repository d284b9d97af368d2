#pragma once

#include <QColor>
#include <QLabel>

// The panel's colours, all derived from the palette, and the text that is drawn in them.
namespace lamina::ui {

enum class Tone : std::uint8_t {
  /// The face of a card, and of one that is selected or under the pointer.
  Card,
  RaisedCard,
  /// Grooves and outlines.
  Line,
  Text,
  QuietText,
  Accent,
  /// The accent, made readable as text.
  AccentText,
  Failure,
};

QColor colourOf(Tone tone, const QPalette& palette);
/// `amount` 0 gives `from`, and 1 gives `to`.
QColor blend(const QColor& from, const QColor& to, double amount);

/// Plain text that never widens the panel: it is cut short with an ellipsis, or wrapped.
class ToneLabel : public QLabel {
 public:
  explicit ToneLabel(Tone tone, QWidget* parent = nullptr);
  /// A label of several lines, hidden until it has something to say.
  static ToneLabel* paragraph(Tone tone, const QString& name, QWidget* parent);

  void setTone(Tone tone);
  /// Sets the text, and hides the label if that is empty.
  void say(const QString& text);
  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Tone tone_;
};

/// A tooltip that wraps, and shows `text` as it is.
QString wrappedTip(const QString& text);

}  // namespace lamina::ui
