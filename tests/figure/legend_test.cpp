#include "figure/legend.h"

#include <gtest/gtest.h>

#include "figure/font.h"

namespace lamina::figure {
namespace {

TEST(Legend, AScaleBarIsRoundAndInAUnitThatSuits) {
  const auto bar = [](double pixel, Unit unit) {
    const ScaleBar chosen = scaleBarFor({1, pixel, 1000}, unit);
    return chosen.text + ", " + std::to_string(chosen.pixels);
  };
  EXPECT_EQ(bar(0.1, Unit::Micrometre), "20 µm, 200");
  EXPECT_EQ(bar(0.2, Unit::Micrometre), "50 µm, 250");
  EXPECT_EQ(bar(0.199, Unit::Micrometre), "20 µm, 101");
  EXPECT_EQ(bar(0.003, Unit::Micrometre), "500 nm, 167");
  EXPECT_EQ(bar(4, Unit::Micrometre), "1 mm, 250");
  EXPECT_EQ(bar(5, Unit::Angstrom), "100 nm, 200");
  EXPECT_EQ(bar(1e-9, Unit::Metre), "200 nm, 200");
  EXPECT_EQ(bar(1e-5, Unit::Centimetre), "20 µm, 200");
  EXPECT_EQ(scaleBarFor({4, std::nullopt, 1000}, Unit::Micrometre), (ScaleBar{200, "50 px"}));
}

TEST(Legend, TimeHasOneFormThroughAStack) {
  const auto stamp = [](std::optional<double> interval_s, Index count, Index t) {
    return timeStamp({.shape = {.t = count}, .calibration = {.frame_interval_s = interval_s}}, t);
  };
  EXPECT_EQ(stamp({}, 9, 3), "t = 3");
  EXPECT_EQ(stamp(0.02, 10, 3), "60 ms");
  EXPECT_EQ(stamp(0.25, 100, 0), "0.00 s");
  EXPECT_EQ(stamp(0.25, 100, 6), "1.50 s");
  EXPECT_EQ(stamp(1.0 / 30, 100, 31), "1.033 s");
  EXPECT_EQ(stamp(15, 100, 5), "1 min 15 s");
  EXPECT_EQ(stamp(300, 10, 3), "15 min");
  EXPECT_EQ(stamp(300, 100, 13), "1 h 05 min");
  EXPECT_EQ(stamp(90, 100, 45), "1:07:30");
  EXPECT_EQ(stamp(7200, 30, 13), "26 h");
}

TEST(Legend, DepthIsInTheStacksUnit) {
  StackInfo info{.shape = {.z = 40}};
  EXPECT_EQ(depthStamp(info, 0, 15), "z = 15");
  info.calibration = {{0.5, 0.1, 0.1}, Unit::Micrometre};
  EXPECT_EQ(depthStamp(info, 0, 14), "z = 7.0 µm");
}

TEST(Font, ReadsLatin1AndKeepsWithinAWidth) {
  constexpr Rgb kRed{255, 0, 0};
  Font font(20);
  EXPECT_EQ(font.write("\xB5m", kRed, 100).pixels, font.write("µm", kRed, 100).pixels);
  EXPECT_NE(font.write("um", kRed, 100).pixels, font.write("µm", kRed, 100).pixels);
  EXPECT_EQ(font.write("mmmmmmmm", kRed, 65).pixels, font.write("mm…", kRed, 100).pixels);
}

}  // namespace
}  // namespace lamina::figure
