#pragma once

#include "ui/forms/field.h"

namespace lamina::ui {

/// A second image: an earlier result or one of its channels, or a file.
class ImageField : public Field {
 public:
  explicit ImageField(const Setup& setup);

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;
  void pickImage();

  Picker* images_;
  Picker* channels_;
  ImageName image_;
  int shown_entry_ = -1;
};

/// A path, typed or browsed for.
class FileField : public Field {
 public:
  explicit FileField(const Setup& setup);

 private:
  void presentValue(const std::optional<Value>& value, const FormContext& context) override;
  void include() override { browse(); }
  void browse();

  ValueEdit* edit_;
  std::string path_;
};

}  // namespace lamina::ui
