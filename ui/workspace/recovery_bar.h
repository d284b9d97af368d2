#pragma once

#include "ui/files/errand.h"
#include "ui/panels/notice_bar.h"

namespace lamina::ui {

class Reception;

/// Offers back the work that a crash has left. Dismissed, it asks again at the next start.
class RecoveryBar : public NoticeBar {
 public:
  explicit RecoveryBar(Reception& reception);

  /// Looks on another thread, so that the first slice does not wait.
  void lookIn(const QString& folder);
  bool busy() const { return looking_.busy(); }

 private:
  /// Those of files_ that no other window has taken since. It ends the offer.
  QStringList takeFiles();

  Reception& reception_;
  QString folder_;
  QStringList files_;
  Errand looking_;
};

}  // namespace lamina::ui
