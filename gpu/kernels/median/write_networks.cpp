// A step of the build. It writes the selection networks of the commonest footprints as straight CUDA code,
// for network.cu to include.

#include <fstream>

#include "core/text.h"
#include "ops/kernels/network_code.h"

namespace lamina {
namespace {

std::vector<NetworkChoice> networkChoices() {
  return {{Footprint::box({0, 2, 2}), 8},  {Footprint::box({0, 3, 3}), 8},  {Footprint::box({0, 4, 4}), 4},
          {Footprint::box({1, 1, 1}), 8},  {Footprint::box({1, 2, 2}), 4},  {Footprint::box({2, 2, 2}), 4},
          {Footprint::ball({0, 2, 2}), 4}, {Footprint::ball({0, 3, 3}), 4}, {Footprint::ball({1, 1, 1}), 4},
          {Footprint::ball({2, 2, 2}), 4}, {Footprint::box({0, 5, 5}), 4},  {Footprint::ball({0, 4, 4}), 4},
          {Footprint::ball({0, 5, 5}), 4}, {Footprint::box({0, 6, 6}), 8},  {Footprint::box({0, 7, 7}), 8}};
}

/// Sums make the code a third longer, and a network that outgrows the 128 KiB of the instruction cache takes
/// twice as long.
constexpr std::size_t kMostExchangesWithSums = 2500;

std::string networkBody(const MedianNetwork& network) {
  // A tap is read where it is needed. The compiler keeps it in a register if it is needed again.
  const auto place = std::bind_front(placeAsCode, std::cref(network));
  std::string code = concat("    Word slots[", network.slots, "];\n");
  // The first slot takes the results that nothing reads.
  const std::size_t unread = network.taps.size();
  // The two kinds of instruction run side by side, and equally fast.
  Index comparisons = 0;
  Index multiplications = 0;
  for (const auto& [first, second, lesser, greater] : network.exchanges) {
    const std::string pair = concat(place(first), ", ", place(second));
    ++comparisons;
    if (lesser == unread) {
      code += concat("    ", place(greater), " = greatest(", pair, ");\n");
    } else if (greater == unread) {
      code += concat("    ", place(lesser), " = least(", pair, ");\n");
    } else {
      const bool by_sum = multiplications < comparisons && network.exchanges.size() <= kMostExchangesWithSums;
      by_sum ? multiplications += 2 : ++comparisons;
      code += concat(by_sum ? "    exchangeBySum(" : "    exchange(", pair, ", ", place(lesser), ", ",
                     place(greater), ");\n");
    }
  }
  for (std::size_t row = 0; row < network.medians.size(); ++row)
    code += concat("    medians[", row, "] = ", place(network.medians[row]), ";\n");
  return code;
}

}  // namespace
}  // namespace lamina

int main(int argc, char** argv) {
  using namespace lamina;
  if (argc != 2) return 2;
  std::ofstream file(argv[1]);
  file << networksAsCode(networkChoices(), "__device__ __forceinline__", networkBody);
  return file.flush() ? 0 : 1;
}
