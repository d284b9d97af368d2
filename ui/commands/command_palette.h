#pragma once

#include <QFrame>
#include <QPointer>
#include <vector>

#include "ui/commands/command_search.h"

class QLineEdit;
class QListWidget;

namespace lamina::ui {

class Label;

/// Finds a command as its name is typed, and runs it. It deletes itself when it closes.
class CommandPalette : public QFrame {
 public:
  /// The QStringList property of an action that holds what else it is called.
  static constexpr const char* kOtherNames = "other_names";
  /// The property that holds the other name that it was found by, while it is triggered from here.
  static constexpr const char* kFoundAs = "found_as";

  /// Offers those of `actions` that are enabled, and of the menus among them. It opens at the top of
  /// `window`.
  CommandPalette(const QList<QAction*>& actions, QWidget* window);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void collect(const QList<QAction*>& actions, const QString& menu);
  void search();
  void runCurrent();
  QAction* currentAction() const;

  QLineEdit* query_;
  QListWidget* list_;
  Label* help_;
  /// These three have one entry for each command.
  QList<QPointer<QAction>> actions_;
  QStringList menus_;
  std::vector<Searchable> commands_;
};

}  // namespace lamina::ui
