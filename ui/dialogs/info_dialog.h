#pragma once

#include <QDialog>

#include "io/dataset.h"

namespace lamina::ui {

/// What a file says about itself, with a search. It deletes itself when it closes.
class InfoDialog : public QDialog {
 public:
  InfoDialog(const io::Dataset& dataset, Index series, QWidget* window);
};

}  // namespace lamina::ui
