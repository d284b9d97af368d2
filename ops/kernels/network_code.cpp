#include "ops/kernels/network_code.h"

#include "core/text.h"

namespace lamina {
namespace {

std::string networkStruct(const std::string& name, const NetworkChoice& choice, std::string_view qualifiers,
                          const NetworkWriter& body) {
  const auto& [footprint, rows] = choice;
  const MedianNetwork network = buildMedianNetwork(footprint, rows);
  std::vector<std::string> runs;
  runs.reserve(footprint.runs.size());
  for (const auto& [dz, dy, half_width] : footprint.runs)
    runs.push_back(concat("{", dz, ", ", dy, ", ", half_width, "}"));
  // clang-format off
  return concat(
      "struct ", name, " {\n",
      "  static constexpr int kRadiusZ = ", footprint.radius.z, ";\n",
      "  static constexpr int kRadiusY = ", footprint.radius.y, ";\n",
      "  static constexpr int kRows = ", rows, ";\n",
      "  static constexpr int kExchanges = ", network.exchanges.size(), ";\n",
      "  static std::vector<Footprint::Run> runs() { return {", join(runs, ", "), "}; }\n",
      "  template <class Taps, class Word>\n",
      "  ", qualifiers, " static void select(const Taps& taps, Word (&medians)[kRows]) {\n",
      body(network),
      "  }\n",
      "};\n\n");
  // clang-format on
}

}  // namespace

std::string placeAsCode(const MedianNetwork& network, std::uint32_t place) {
  if (place >= network.taps.size()) return concat("slots[", place - network.taps.size(), "]");
  const auto [dz, dy, dx] = network.taps[place];
  return concat("taps.template at<", dz, ", ", dy, ", ", dx, ">()");
}

std::string networksAsCode(const std::vector<NetworkChoice>& choices, std::string_view qualifiers,
                           const NetworkWriter& body) {
  std::string code;
  std::vector<std::string> names;
  for (const NetworkChoice& choice : choices)
    code += networkStruct(names.emplace_back(concat("Network", names.size())), choice, qualifiers, body);
  return concat(code, "using Networks = std::tuple<", join(names, ", "), ">;\n");
}

}  // namespace lamina
