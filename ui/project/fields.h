#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/box.h"

namespace lamina::ui {

/// Carries the members of a JSON object to variables or from them, so that a format is described once.
///
/// In reading, keys and names may be in any letter case and numbers in quotes. A member that is missing or
/// null leaves its variable alone. All else that does not fit, an unknown key too, is a UsageError that
/// names the member.
class Fields {
 public:
  using Description = std::function<void(Fields& fields)>;

  /// `place` is what messages call the object, such as "view.camera".
  static void read(const nlohmann::json& object, const std::string& place, const Description& description);
  static nlohmann::json write(const Description& description);

  bool reading() const { return from_ != nullptr; }

  void flag(const char* key, bool& value);
  void number(const char* key, double& value, double least, double most);
  void number(const char* key, std::optional<double>& value, double least, double most);
  /// From `least` on.
  void index(const char* key, Index& value, Index least = 0);
  void index(const char* key, std::optional<Index>& value);
  /// Empty ones are not written. One item may stand for a list of one.
  void text(const char* key, std::string& value);
  void texts(const char* key, std::vector<std::string>& values);
  void indices(const char* key, std::vector<Index>& values);
  /// `names` are in the order of the enumeration.
  template <class Enum>
  void choice(const char* key, Enum& value, std::span<const std::string_view> names) {
    value = static_cast<Enum>(choose(key, static_cast<std::size_t>(value), names));
  }
  /// Says whether it is there.
  bool object(const char* key, const Description& description);
  template <class Item>
  void list(const char* key, std::vector<Item>& items, const std::function<void(Fields&, Item&)>& describe) {
    objects(
        key, items.size(), [&](std::size_t count) { items.assign(count, {}); },
        [&](Fields& fields, std::size_t i) { describe(fields, items[i]); });
  }
  /// For reading a member by other means. Null if it is not there.
  const nlohmann::json* take(const char* key);

  /// `what` follows the member's name: "must be more than low".
  [[noreturn]] void refuse(const char* key, const std::string& what) const;

 private:
  std::size_t choose(const char* key, std::size_t chosen, std::span<const std::string_view> names);
  void objects(const char* key, std::size_t count, const std::function<void(std::size_t)>& resize,
               const std::function<void(Fields&, std::size_t)>& describe);
  Index indexIn(const nlohmann::json& member, const char* key, Index least) const;
  std::string placeOf(std::string_view key) const;

  /// One of these two is null.
  const nlohmann::json* from_ = nullptr;
  nlohmann::json* to_ = nullptr;
  std::string place_;
  std::vector<std::string> known_;
};

}  // namespace lamina::ui
