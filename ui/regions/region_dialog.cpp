#include "ui/regions/region_dialog.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "regions/editing.h"
#include "regions/geometry.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

/// A number of pixels. It gives back what it began with unless that is edited, though it shows fewer digits.
class PixelField : public QDoubleSpinBox {
 public:
  PixelField(const QString& name, double value, Interval range, bool whole) : exact_(value) {
    setObjectName(name);
    setLocale(QLocale::c());
    setDecimals(whole ? 0 : 2);
    setRange(range.low, range.high);
    setSuffix(" px");
    setValue(value);
    shown_ = this->value();
  }

  double pixels() const { return value() == shown_ ? exact_ : value(); }

 private:
  double exact_;
  double shown_ = 0;
};

}  // namespace

void askAboutRegion(QWidget* owner, const regions::Region& region,
                    const std::function<void(const regions::Region&)>& accepted) {
  auto* dialog = new QDialog(owner);
  dialog->setObjectName("region-properties");
  dialog->setWindowTitle(QDialog::tr("Region"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* form = new QFormLayout(dialog);
  auto* name = new QLineEdit(qString(region.name));
  name->setObjectName("name");
  name->setMinimumWidth(200);
  name->selectAll();
  form->addRow(QDialog::tr("&Name"), name);

  const regions::Bounds bounds = regions::boundsOf(region);
  const regions::Point size{bounds.high.y - bounds.low.y, bounds.high.x - bounds.low.x};
  const auto add = [&](const QString& label, const char* id, double value, double least) {
    auto* field = new PixelField(id, value, {least, kFurthestInSlice}, region.isBoxed());
    form->addRow(label, field);
    return field;
  };
  const PixelField* left = add(QDialog::tr("&Left"), "left", bounds.low.x, -kFurthestInSlice);
  const PixelField* top = add(QDialog::tr("&Top"), "top", bounds.low.y, -kFurthestInSlice);
  PixelField* width = add(QDialog::tr("&Width"), "width", size.x, region.isArea() ? 1 : 0);
  PixelField* height = add(QDialog::tr("&Height"), "height", size.y, region.isArea() ? 1 : 0);
  width->setEnabled(size.x > 0);
  height->setEnabled(size.y > 0);
  auto* across = new PixelField("across", region.width, {1, regions::kWidestLine}, true);
  across->setToolTip(QDialog::tr("The profile is the mean of so many pixels across the line"));
  form->addRow(QDialog::tr("L&ine width"), across);
  form->setRowVisible(across, region.kind == regions::Kind::Line);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, owner, [=] {
    const regions::Point new_low{top->pixels(), left->pixels()};
    const regions::Point new_size{height->pixels(), width->pixels()};
    regions::Region edited = region;
    if (new_low != bounds.low || new_size != size) edited = regions::fittedTo(region, new_low, new_size);
    if (!name->text().trimmed().isEmpty()) edited.name = name->text().trimmed().toStdString();
    edited.width = static_cast<int>(across->pixels());
    accepted(edited);
  });
  dialog->open();
}

}  // namespace lamina::ui
