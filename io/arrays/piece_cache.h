#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "core/box.h"

namespace lamina::io {

/// Decoded bytes, which stay alive for a reader while a cache drops them.
using Piece = std::shared_ptr<std::byte[]>;

/// The bytes are not cleared, so those never written cost no memory.
inline Piece newPiece(Index bytes) {
  return std::make_unique_for_overwrite<std::byte[]>(bytes);
}

/// The pieces that were used last, for any number of threads.
class PieceCache {
 public:
  explicit PieceCache(Index capacity) : capacity_(capacity) {}

  /// Calls `make` unless the piece is held. While one thread makes it, others that want it wait.
  Piece get(Index key, const std::function<Piece()>& make);
  /// Whether get() would wait for another thread.
  bool busy(Index key);

 private:
  using Entries = std::list<std::pair<Index, Piece>>;

  Index capacity_;
  std::mutex mutex_;
  std::condition_variable made_;
  /// The one used last comes first.
  Entries entries_;
  std::unordered_map<Index, Entries::iterator> places_;
  std::unordered_set<Index> being_made_;
};

}  // namespace lamina::io
