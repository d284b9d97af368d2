#pragma once

#include <QTreeWidget>

#include "pipeline/batch/report.h"

namespace lamina::ui {

/// A row for each item of a batch, with where it stands, and then one for each file that is left out.
class BatchList : public QTreeWidget {
 public:
  BatchList();

  void present(const batch::Batch& batch, const batch::Report& report);
  void showWorking(std::size_t place);
  void showFinished(std::size_t place, const batch::Record& record);
  /// Items that were stopped wait again.
  void showStopped();
  void selectFirstFailure();

  /// All that there is to say of the selected row, if that is more than the row shows.
  QString detailsOfSelected() const;
  /// The selected item's result if it has one, and otherwise its input. Empty if there is none.
  QString stackOfSelected() const;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void showStanding(std::size_t place, const batch::Standing& standing, bool is_fresh);

  batch::Batch batch_;
};

}  // namespace lamina::ui
