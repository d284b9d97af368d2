#include "io/arrays/piece_cache.h"

namespace lamina::io {

Piece PieceCache::get(Index key, const std::function<Piece()>& make) {
  std::unique_lock lock(mutex_);
  made_.wait(lock, [&] { return !being_made_.contains(key); });
  if (const auto place = places_.find(key); place != places_.end()) {
    entries_.splice(entries_.begin(), entries_, place->second);
    return place->second->second;
  }

  being_made_.insert(key);
  const auto finish = [&] {
    lock.lock();
    being_made_.erase(key);
    made_.notify_all();
  };
  lock.unlock();
  Piece piece;
  try {
    piece = make();
  } catch (...) {
    finish();
    throw;
  }
  finish();

  entries_.emplace_front(key, piece);
  places_[key] = entries_.begin();
  if (std::ssize(entries_) > capacity_) {
    places_.erase(entries_.back().first);
    entries_.pop_back();
  }
  return piece;
}

bool PieceCache::busy(Index key) {
  const std::scoped_lock lock(mutex_);
  return being_made_.contains(key);
}

}  // namespace lamina::io
