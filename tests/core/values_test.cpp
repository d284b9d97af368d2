#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/error.h"
#include "core/saturate.h"
#include "core/stack_info.h"
#include "core/text.h"

namespace lamina {
namespace {

TEST(Text, AnyFiniteNumberReadsBackExactly) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    const double value = round % 2 == 0 ? std::bit_cast<double>(random()) : std::ldexp(random(), -round % 90);
    EXPECT_EQ(parseNumber(formatNumber(value)), std::isfinite(value) ? std::optional(value) : std::nullopt);
  }
  EXPECT_EQ(concat(100000.0, " ", 0.1F, " ", 1e-7, " ", NAN, ' ', -3), "100000 0.1 1e-07 NaN -3");
  EXPECT_EQ(formatNumber(2.0 / 3, 3), "0.667");
}

TEST(Text, OnlyAWholeTextIsANumber) {
  for (const char* text : {"", "+", "+-1", "1,5", "1.5x", "0x10", "inf", "nan", "1e999", "1 2"}) {
    EXPECT_EQ(parseNumber(text), std::nullopt) << text;
    EXPECT_EQ(parseInteger(text), std::nullopt) << text;
  }
  EXPECT_EQ(parseInteger(" +12\r\n"), 12);
  EXPECT_EQ(parseInteger("9223372036854775808"), std::nullopt);
}

TEST(Text, AmountsOfMemoryArePowersOf1024) {
  EXPECT_EQ(parseBytes("512M"), 512 << 20);
  EXPECT_EQ(parseBytes("1.5 GiB"), 3 << 29);
  EXPECT_EQ(parseBytes("256kb"), 256 << 10);
  EXPECT_EQ(parseBytes("100"), 100);
  for (const char* text : {"", "M", "0", "-1G", "1X", "1e30"})
    EXPECT_EQ(parseBytes(text), std::nullopt) << text;
  EXPECT_EQ(formatBytes(1023), "1023 bytes");
  EXPECT_EQ(formatBytes(3 << 29), "1.5 GiB");
}

TEST(Text, OnlyWhatIsCloseIsSuggested) {
  const std::vector<std::string> words = {"mean", "median", "minimum"};
  EXPECT_EQ(nearestMatch("MEDAIN", words), "median");
  EXPECT_EQ(nearestMatch("min", words), "minimum");
  EXPECT_EQ(suggestAmong("blur", words), "Allowed: mean, median, minimum.");
}

TEST(Calibration, UnitsAreKnownByTheirUsualSpellings) {
  for (const char* text : {"um", "µm", "\u03BCm", "\\u00B5m", "Micron", "microns", " micrometer "}) {
    EXPECT_EQ(parseUnit(text), Unit::Micrometre) << text;
  }
  for (int i = 0; i <= static_cast<int>(Unit::Inch); ++i) {
    const auto unit = static_cast<Unit>(i);
    EXPECT_EQ(parseUnit(nameOf(unit)), unit);
    EXPECT_EQ(parseUnit(symbolOf(unit)), unit);
  }
  EXPECT_EQ(parseUnit("pixel"), std::nullopt);
  EXPECT_EQ(parseUnit(""), std::nullopt);
  EXPECT_EQ(convertLength(300, Unit::Nanometre, Unit::Micrometre), 0.3);
  EXPECT_EQ(convertLength(1, Unit::Inch, Unit::Millimetre), 25.4);
}

TEST(Calibration, TheLastUnitOfASizeServesForAllAxes) {
  EXPECT_EQ(parseSize("2"), (Size{{2, 2, 2}}));
  EXPECT_EQ(parseSize("2,0.5,1e-1um"), (Size{{2, 0.5, 0.1}, Unit::Micrometre}));
  EXPECT_EQ(parseSize("2um, 500, 500 nm"), (Size{{2000, 500, 500}, Unit::Nanometre}));
  for (const char* text : {"", "um", "1,2", "1,,2", "1,2,3,4", "2 miles", "1um,2,2", "1px,2,2um"}) {
    EXPECT_THROW(parseSize(text), UsageError) << text;
  }
}

TEST(Saturate, RoundsTiesToEvenAndStopsAtTheLimits) {
  EXPECT_EQ(saturate<std::uint8_t>(0.5), 0);
  EXPECT_EQ(saturate<std::uint8_t>(1.5F), 2);
  EXPECT_EQ(saturate<std::uint8_t>(254.6), 255);
  EXPECT_EQ(saturate<std::uint8_t>(-HUGE_VAL), 0);
  EXPECT_EQ(saturate<std::int16_t>(-2.5), -2);
  EXPECT_EQ(saturate<std::int16_t>(-1e9), -32768);
  EXPECT_EQ(saturate<std::int16_t>(NAN), 0);
  EXPECT_EQ(saturate<std::uint32_t>(0x1p32F), UINT32_MAX);
  EXPECT_EQ(saturate<std::int64_t>(0x1p63), INT64_MAX);
}

TEST(SampleType, EveryHalfHasItsValue) {
  for (int bits = 0; bits < 0x7C00; ++bits) {
    const int exponent = bits >> 10;
    const double value = std::ldexp(bits % 1024 + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    ASSERT_EQ(static_cast<double>(Half{static_cast<std::uint16_t>(bits)}), value);
    ASSERT_EQ(static_cast<double>(Half{static_cast<std::uint16_t>(bits | 0x8000)}), -value);
  }
  EXPECT_EQ(static_cast<float>(Half{0xFC00}), -HUGE_VALF);
  EXPECT_TRUE(std::isnan(static_cast<float>(Half{0x7E00})));
}

TEST(SampleType, NamesSizesAndSamplesFitTheTypes) {
  for (const SampleType type : kSampleTypes) {
    EXPECT_EQ(parseSampleType(nameOf(type)), type);
    EXPECT_EQ(visitType(type, [](auto sample) { return static_cast<int>(sizeof sample); }),
              sampleBytes(type));
    EXPECT_EQ(limitsOf(type).low == 0, isUnsigned(type));
  }
  const std::uint64_t ones = UINT64_MAX;
  EXPECT_EQ(formatSample(SampleType::UInt64, &ones), "18446744073709551615");
  EXPECT_EQ(formatSample(SampleType::Int8, &ones), "-1");
}

TEST(Shape, ABoxGrowsAsFarAsTheStackGoes) {
  const Shape shape{2, 3, 4, 5, 6};
  EXPECT_EQ(shape.grow({1, 2, {0, 1}, {2, 3}, {5, 6}}, {2, 1, 9}), (Box{1, 2, {0, 3}, {1, 4}, {0, 6}}));
  EXPECT_TRUE(shape.contains(shape.volume(1, 2)));
  EXPECT_FALSE(shape.contains(shape.volume(2, 0)));
  EXPECT_FALSE(shape.contains(shape.volume(0, 0).withZ({1, 1})));
}

TEST(StackInfo, DescribesItselfWidthFirstAndCountsIn64Bits) {
  const StackInfo info{.shape = {1, 2, 2049, 1024, 4096},
                       .type = SampleType::UInt16,
                       .calibration = {{1.0, 0.5, 0.25}, Unit::Micrometre}};
  EXPECT_EQ(describe(info), "4096 x 1024 x 2049, 2 channels, uint16, 0.25 x 0.5 x 1 µm");
  EXPECT_EQ(info.bytes(), Index{2049} << 24);
  EXPECT_EQ(info.channel(1), Channel{});
}

}  // namespace
}  // namespace lamina
