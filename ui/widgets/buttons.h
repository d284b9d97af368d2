#pragma once

#include <QComboBox>
#include <QPushButton>
#include <QToolButton>
#include <optional>

#include "ui/theme/icons.h"

// Small controls. A click does not give a button the keyboard, so the keys stay with the image.
namespace lamina::ui {

/// A button with no frame. `name` is its object name.
QToolButton* flatButton(const QString& name, theme::Icon icon, const QString& tip, QWidget* parent = nullptr);

/// One that shows the icon of `action`, and triggers it.
QToolButton* flatButton(QAction* action, QWidget* parent = nullptr);
/// Puts text beside the icon of a flat button.
void addCaption(QToolButton& button, const QString& text);
QToolButton* textButton(const QString& name, const QString& text, const QString& tip);
/// Enter does not press it, and so only confirms what is being typed.
QPushButton* dialogButton(const QString& name, const QString& text, const QString& tip);

/// Hides and shows `body`, which is a part of the sidebar.
QToolButton* foldButton(const QString& name, QWidget* body);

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
