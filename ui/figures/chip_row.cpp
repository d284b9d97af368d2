#include "ui/figures/chip_row.h"

#include <QBoxLayout>

#include "ui/widgets/buttons.h"

namespace lamina::ui {

ChipRow::ChipRow(const std::vector<Entry>& entries, const std::function<void(int)>& chosen) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(3);
  for (const Entry& entry : entries) {
    auto* chip = new Chip(entry.text, entry.tip, this);
    chip->setObjectName(entry.name);
    connect(chip, &Chip::clicked, this, [chosen, index = static_cast<int>(chips_.size())] { chosen(index); });
    row->addWidget(chip, chip->sizeHint().width());
    chips_.push_back(chip);
  }
}

void ChipRow::setCurrent(int index) {
  for (int i = 0; i < std::ssize(chips_); ++i) chips_[i]->setChecked(i == index);
}

void ChipRow::setAvailable(int index, bool available) {
  chips_.at(index)->setHidden(!available);
}

}  // namespace lamina::ui
