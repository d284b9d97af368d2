#pragma once

#include <QDialog>
#include <memory>

#include "ops/summary.h"
#include "ui/files/errand.h"

namespace lamina::ui {

/// A step's table as it was when it was asked for, to read, copy and save. It deletes itself when it closes.
class TableDialog : public QDialog {
 public:
  /// `origin` says what made the table, and `file_name` is proposed for saving it.
  TableDialog(const std::shared_ptr<const Table>& table, const QString& origin, const QString& file_name,
              QWidget* window);

 private:
  Errand saving_;
};

}  // namespace lamina::ui
