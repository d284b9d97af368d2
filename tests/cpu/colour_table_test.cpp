#include "cpu/colour_table.h"

#include <numeric>

#include "tests/support/volume.h"

namespace lamina::testing {
namespace {

TEST(ColourTable, GivesExactlyTheColoursOfContrast) {
  std::vector<Index> columns(100'000);
  std::iota(columns.begin(), columns.end(), 0);
  std::vector<std::uint32_t> pixels(columns.size());
  for (const SampleType type : kSampleTypes) {
    const Volume row = Volume::random(boxOf({1, 1, std::ssize(columns)}), type, 1, {-30, 130});
    for (const double gamma : {1.0, 0.2, 3.0}) {
      const Shading shading{{-7.3, 111}, gamma, colourRamp({255, 255, 255})};
      cpu::ColourTable(shading, type).shade(row.bytes().data(), columns, pixels.data());
      for (const Index x : columns) {
        ASSERT_EQ(pixels[x], packPixel(shading.colours[Contrast::of(shading).entryFor(row.at(0, 0, x))]))
            << nameOf(type) << " " << row.at(0, 0, x) << ", gamma " << gamma;
      }
    }
  }
}

}  // namespace
}  // namespace lamina::testing
