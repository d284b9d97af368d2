#include "io/hdf5/worker/checksum.h"

#include <array>
#include <bit>

namespace lamina::io::hdf5 {

// Each round of the two mixings does the same to the three words in turn.
std::uint32_t checksumOf(std::string_view bytes) {
  constexpr std::size_t kBlockBytes = 12;
  std::array<std::uint32_t, 3> state{};
  state.fill(0xDEADBEEF + static_cast<std::uint32_t>(bytes.size()));
  if (bytes.empty()) return state[2];
  for (;; bytes.remove_prefix(kBlockBytes)) {
    for (std::size_t i = 0; i < std::min(bytes.size(), kBlockBytes); ++i)
      state[i / 4] += std::uint32_t{static_cast<std::uint8_t>(bytes[i])} << 8 * (i % 4);
    if (bytes.size() <= kBlockBytes) break;
    for (int round = 0; const int bits : {4, 6, 8, 16, 19, 4}) {
      std::uint32_t& before = state[(round + 2) % 3];
      state[round % 3] = (state[round % 3] - before) ^ std::rotl(before, bits);
      before += state[++round % 3];
    }
  }
  for (int round = 2; const int bits : {14, 11, 25, 16, 4, 14, 24}) {
    const std::uint32_t before = state[(round + 2) % 3];
    state[round % 3] = (state[round % 3] ^ before) - std::rotl(before, bits);
    ++round;
  }
  return state[2];
}

}  // namespace lamina::io::hdf5
