#pragma once

#include <deque>
#include <map>

#include "core/box.h"

namespace lamina {

/// A map that drops its oldest entries to stay within a number of bytes. The newest always stays.
template <class Key, class Value>
class BoundedMap {
 public:
  explicit BoundedMap(Index limit_bytes) : limit_bytes_(limit_bytes) {}

  const Value* find(const Key& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : &found->second;
  }

  /// Gives the entry for `key`, which is `value` unless there is one already. `extra_bytes` is what that
  /// owns.
  Value& add(const Key& key, Value value, Index extra_bytes = 0) {
    const auto [entry, added] = values_.emplace(key, std::move(value));
    if (!added) return entry->second;
    by_age_.emplace_back(key, extra_bytes + 2 * sizeof *entry);
    bytes_ += by_age_.back().second;
    for (; bytes_ > limit_bytes_ && by_age_.size() > 1; by_age_.pop_front()) {
      values_.erase(by_age_.front().first);
      bytes_ -= by_age_.front().second;
    }
    return entry->second;
  }

  template <class Predicate>
  void eraseKeys(const Predicate& unwanted) {
    std::erase_if(values_, [&](const auto& entry) { return unwanted(entry.first); });
    std::erase_if(by_age_, [&](const auto& entry) {
      if (unwanted(entry.first)) bytes_ -= entry.second;
      return unwanted(entry.first);
    });
  }

 private:
  std::map<Key, Value> values_;
  std::deque<std::pair<Key, Index>> by_age_;
  Index bytes_ = 0;
  Index limit_bytes_;
};

}  // namespace lamina
