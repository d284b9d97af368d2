#pragma once

#include <QFileDialog>
#include <filesystem>

namespace lamina::ui {

/// Asks for the name and the format of a stack's file, and whether to compress it, which is kept as a
/// preference. It does not ask before replacing. It deletes itself when it closes.
class SaveDialog : public QFileDialog {
 public:
  /// `proposal` is a path without a suffix.
  SaveDialog(const QString& title, const QString& proposal, QWidget* window);

  /// With the suffix of the chosen format, if none was typed.
  std::filesystem::path chosenPath() const;

 private:
  QString chosenSuffix() const;

  QStringList filters_;
  QStringList suffixes_;
};

/// "a.b" for "a.b.tif", "a.b.ome.tif" and "a.b.nii.gz".
QString withoutSuffix(const QString& name);

}  // namespace lamina::ui
