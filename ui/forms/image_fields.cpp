#include "ui/forms/image_fields.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <algorithm>

#include "core/text.h"
#include "ui/forms/argument_rules.h"

#include "io/utf8_path.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/files/preferences.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

// Entries that are not steps. No step's name has a colon.
constexpr const char* kCurrentFileEntry = ":file";
constexpr const char* kBrowseEntry = ":browse";

void askForImage(Field& field, const std::string& current_path,
                 const std::function<void(const Value&)>& chosen) {
  const QString title = QObject::tr("Choose a File: %1").arg(field.accessibleName());
  askForFile(&field, {title, current_path.empty() ? recentFolder() : qString(current_path)},
             [chosen](const std::filesystem::path& path) { chosen(ImageName{.path = io::toUtf8(path)}); });
}

}  // namespace

ImageField::ImageField(const Setup& setup)
    : Field(setup), images_(new Picker("value", this)), channels_(new Picker("channel", this)) {
  images_->setAccessibleName(accessibleName());
  channels_->setToolTip(tr("Use all of that image, or one of its channels"));
  auto* pickers = new QVBoxLayout;
  pickers->addWidget(images_);
  pickers->addWidget(channels_);
  QWidget* label = firstLine().itemAt(0)->widget();
  label->setFixedHeight(images_->sizeHint().height());
  firstLine().setAlignment(label, Qt::AlignTop);
  firstLine().addLayout(pickers, 1);
  connect(images_, &QComboBox::activated, this, &ImageField::pickImage);
  connect(channels_, &QComboBox::activated, this,
          [this] { offer(ImageName{.step = image_.step, .channel = parseInteger(channels_->value())}); });
}

void ImageField::pickImage() {
  const std::string picked = images_->value();
  if (picked == kBrowseEntry) {
    images_->setCurrentIndex(shown_entry_);
    askForImage(*this, image_.path, [this](const Value& image) { offer(image); });
  } else if (picked.empty()) {
    submit({});
  } else if (picked != kCurrentFileEntry && picked != image_.step) {
    offer(ImageName{.step = picked});
  }
}

void ImageField::presentValue(const std::optional<Value>& value, const FormContext& context) {
  image_ = valueAs<ImageName>(value).value_or(ImageName());
  const QString path = QString::fromStdString(image_.path);
  Picker::Entries images = entriesFor(context.earlier, image_.step);
  if (parameter().defaults_to_grey) images.emplaceFront(tr("The grey image"), QString());
  if (!path.isEmpty()) images.emplace_back(QFileInfo(path).fileName(), kCurrentFileEntry);
  images.emplace_back(tr("Choose a file…"), kBrowseEntry);
  images_->present(images, path.isEmpty() ? QString::fromStdString(image_.step) : kCurrentFileEntry);
  images_->setToolTip(plainTip(path));
  shown_entry_ = images_->currentIndex();

  const auto result = std::ranges::find(context.earlier, image_.step, &EarlierResult::name);
  const StackInfo info = result == context.earlier.end() ? StackInfo() : result->info.value_or(StackInfo());
  Picker::Entries channels = {{tr("All channels"), ""}};
  for (Index c = 0; c < info.shape.c; ++c) channels.emplace_back(channelTitle(info, c), QString::number(c));
  const QString channel = image_.channel ? QString::number(*image_.channel) : "";
  if (image_.channel >= info.shape.c) channels.emplace_back(channelTitle({}, *image_.channel), channel);
  channels_->present(channels, channel);
  channels_->setVisible(info.shape.c > 1 || image_.channel);
}

FileField::FileField(const Setup& setup)
    : Field(setup), edit_(new ValueEdit("value", *this, [this](const std::string& text) { submit(text); })) {
  edit_->setPlaceholderText(tr("No file"));
  edit_->setAccessibleName(accessibleName());
  QToolButton* button = flatButton("browse", theme::Icon::Open, tr("Choose a file"), this);
  firstLine().addWidget(edit_, 1);
  firstLine().addWidget(button);
  connect(button, &QAbstractButton::clicked, this, &FileField::browse);
}

void FileField::browse() {
  askForImage(*this, path_, [this](const Value& image) { offer(image); });
}

void FileField::presentValue(const std::optional<Value>& value, const FormContext& /*context*/) {
  path_ = valueAs<ImageName>(value).value_or(ImageName()).path;
  edit_->present(path_);
  edit_->setToolTip(plainTip(QString::fromStdString(path_)));
  // The end of a path says more than its start.
  if (!edit_->hasFocus()) edit_->end(false);
}

}  // namespace lamina::ui
