#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace lamina::bench {

inline double medianOf(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// The median time of `work` by the host's clock, after one run to warm up. `work` waits for its result.
/// `prepare` runs before each, and is not timed.
inline double medianMilliseconds(
    const std::function<void()>& work, const std::function<void()>& prepare = [] {}) {
  constexpr std::size_t kMostRuns = 11;
  constexpr double kEnoughMilliseconds = 1000;
  std::vector<double> times;
  for (double total = 0; times.size() <= kMostRuns && (times.size() < 2 || total < kEnoughMilliseconds);) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    work();
    total += times.emplace_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return medianOf({times.begin() + 1, times.end()});
}

}  // namespace lamina::bench
