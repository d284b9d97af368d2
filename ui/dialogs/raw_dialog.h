#pragma once

#include <QDialog>

#include "ui/files/opener.h"
#include "ui/player.h"
#include "ui/recipe/recipe_document.h"
#include "ui/viewer.h"

class QComboBox;
class QSpinBox;

namespace lamina::ui {

class Label;

/// Asks how a file of bare voxels is laid out, and shows what each answer makes of it. It deletes itself when
/// it closes.
class RawDialog : public QDialog {
 public:
  /// `options` are for the preview's own previewer.
  RawDialog(std::filesystem::path path, preview::Options options, QWidget* window);
  ~RawDialog() override;

  /// The file, as it is described now.
  Input input() const;

 private:
  QLayout* makeForm(const io::RawFormat& format);
  void preview();
  void adopt(const std::shared_ptr<const io::Dataset>& dataset);

  const std::filesystem::path path_;
  RecipeDocument no_steps_;
  Viewer viewer_;
  Player player_;
  Opener opener_;
  QWidget* picture_;
  Label* verdict_;
  QPushButton* open_ = nullptr;
  QSpinBox* width_ = nullptr;
  QSpinBox* height_ = nullptr;
  QSpinBox* slices_ = nullptr;
  QSpinBox* channels_ = nullptr;
  QSpinBox* times_ = nullptr;
  QSpinBox* offset_ = nullptr;
  QComboBox* type_ = nullptr;
  QComboBox* byte_order_ = nullptr;
  QComboBox* axes_ = nullptr;
};

}  // namespace lamina::ui
