#pragma once

#include <QAbstractButton>
#include <QComboBox>
#include <optional>

// The panel's small controls. A click does not give a button the keyboard, so Space stays with the window.
namespace lamina::ui {

/// A flat button with a symbol, and its text if it has any.
class GlyphButton : public QAbstractButton {
 public:
  enum class Glyph : std::uint8_t { Plus, Cross, Dots, Undo, Redo, Play, Closed, Opened };

  GlyphButton(Glyph glyph, const QString& name, const QString& tip, QWidget* parent);

  void setGlyph(Glyph glyph);
  /// Triggers the action, and shares its tooltip and whether it is enabled.
  void follow(QAction* action);
  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Glyph glyph_;
};

/// On or off.
class Switch : public QAbstractButton {
 public:
  explicit Switch(QWidget* parent);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

/// A word that is lit while it applies. A click does not light it: its owner does.
class Chip : public QAbstractButton {
 public:
  Chip(const QString& text, const QString& tip, QWidget* parent);

  void setDot(const QColor& colour);
  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 protected:
  void nextCheckState() override {}
  void paintEvent(QPaintEvent* event) override;

 private:
  std::optional<QColor> dot_;
};

/// A drop-down list that leaves the wheel to the panel, and never widens it.
class Picker : public QComboBox {
 public:
  /// Each is a text for people, and the value that it stands for.
  using Entries = QList<std::pair<QString, QString>>;

  Picker(const QString& name, QWidget* parent);

  /// Selects nothing if no entry has `value`.
  void present(const Entries& entries, const QString& value);
  std::string value() const { return currentData().toString().toStdString(); }

 protected:
  void wheelEvent(QWheelEvent* event) override;

 private:
  Entries entries_;
};

}  // namespace lamina::ui
