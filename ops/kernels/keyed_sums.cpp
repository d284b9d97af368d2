#include "ops/kernels/keyed_sums.h"

#include <array>
#include <numeric>

namespace lamina {

// By digits, since comparing the keys of a volume's objects takes as long as a GPU does to measure them.
void sortByKey(std::vector<KeyPlace>& places) {
  constexpr int kDigitBits = 11;
  constexpr std::uint64_t kDigit = (1 << kDigitBits) - 1;
  std::uint64_t used_bits = 0;
  for (const KeyPlace& one : places) used_bits |= one.key;
  std::vector<KeyPlace> sorted(places.size());
  for (int shift = 0; shift < 64; shift += kDigitBits) {
    if ((used_bits >> shift & kDigit) == 0) continue;
    std::array<std::size_t, kDigit + 1> next{};
    for (const KeyPlace& one : places) ++next[one.key >> shift & kDigit];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const KeyPlace& one : places) sorted[next[one.key >> shift & kDigit]++] = one;
    places.swap(sorted);
  }
}

}  // namespace lamina
