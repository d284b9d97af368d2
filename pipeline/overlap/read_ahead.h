#pragma once

#include <future>

#include "pipeline/request.h"

namespace lamina {

/// Reads slices of a source on another thread while the evaluator computes, and then puts them in its cache.
/// It has to guess what will be needed, and a wrong guess costs only time.
class ReadAhead {
 public:
  /// It holds no more than `most_bytes` at a time.
  ReadAhead(Holdings& holdings, Index most_bytes, std::stop_token stop);

  /// Begins to read what the piece `next` of `node` needs, and the piece `now` does not.
  void begin(const Node& node, const Box& now, const Box& next);
  /// Waits for what was begun, and caches it. Throws what the source or the back end threw.
  void collect();

 private:
  /// A box of a source's node.
  struct Reading {
    const Node* node = nullptr;
    Box box{};
  };

  std::optional<Reading> readingFor(const Node& node, const Box& box) const;
  /// The first slices of a reading that are not cached.
  Range missingOf(const Reading& reading) const;

  Holdings& holdings_;
  Index most_bytes_;
  std::stop_token stop_;
  const Node* source_ = nullptr;
  Block block_;
  /// How long the reading took. Its destructor waits for the thread, which uses the members above.
  std::future<double> seconds_;
};

}  // namespace lamina
