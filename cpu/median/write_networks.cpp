// A step of the build. It writes the selection networks of the smallest footprints as straight code, for
// compiled_median.cpp to include.

#include <fstream>

#include "core/text.h"
#include "cpu/median/compiled_median.h"
#include "ops/kernels/network_code.h"

namespace lamina {
namespace {

/// The compiler drops the halves of exchanges that nothing reads.
std::string plainExchanges(const MedianNetwork& network) {
  const auto name = std::bind_front(placeAsCode, std::cref(network));
  std::string code = concat("Word slots[", network.slots, "];\n");
  for (const auto& [first, second, lesser, greater] : network.exchanges)
    code += concat("exchange(", join({name(first), name(second), name(lesser), name(greater)}, ", "), ");\n");
  for (int row = 0; const std::uint32_t median : network.medians)
    code += concat("medians[", row++, "] = ", name(median), ";\n");
  return code;
}

}  // namespace
}  // namespace lamina

int main(int argc, char** argv) {
  using namespace lamina;
  if (argc != 2) return 2;
  std::vector<NetworkChoice> choices;
  for (const Footprint& footprint : {Footprint::box({0, 1, 1}), Footprint::box({0, 2, 2}),
                                     Footprint::ball({0, 2, 2}), Footprint::box({1, 1, 1})}) {
    choices.push_back({footprint, cpu::CompiledMedian::kRows});
  }
  std::ofstream file(argv[1]);
  file << networksAsCode(choices, "HWY_INLINE", plainExchanges);
  return file.flush() ? 0 : 1;
}
