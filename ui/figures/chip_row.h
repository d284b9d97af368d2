#pragma once

#include <QWidget>
#include <functional>
#include <vector>

namespace lamina::ui {

class Chip;

/// A choice among a few words, which takes one click.
class ChipRow : public QWidget {
 public:
  struct Entry {
    /// Its object name.
    QString name;
    QString text;
    QString tip;
  };

  /// `chosen` is told the place of the entry that the user picks.
  ChipRow(const std::vector<Entry>& entries, const std::function<void(int)>& chosen);

  void setCurrent(int index);
  void setAvailable(int index, bool available);

 private:
  std::vector<Chip*> chips_;
};

}  // namespace lamina::ui
