#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamina::io::tiff {

/// The strings and numbers at the top of a JSON object, alone or in lists, as text.
class JsonFields {
 public:
  /// What is not an object, or is longer than any real one, has no fields.
  explicit JsonFields(std::string_view json);

  /// Empty if the key is missing.
  std::vector<std::string> list(const std::string& key) const;
  std::string text(const std::string& key) const;
  std::optional<double> number(const std::string& key) const;

 private:
  std::map<std::string, std::vector<std::string>> fields_;
};

}  // namespace lamina::io::tiff
