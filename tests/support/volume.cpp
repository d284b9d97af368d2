#include "tests/support/volume.h"

#include <cmath>
#include <random>

#include "core/saturate.h"
#include "core/text.h"

namespace lamina::testing {
namespace {

/// The next float16 towards zero.
Half truncateToHalf(double value) {
  const unsigned sign = std::signbit(value) ? 0x8000U : 0U;
  unsigned magnitude = std::isnan(value) ? 0x7E00U : 0x7C00U;
  if (std::fabs(value) < 0x1p16) {
    magnitude = std::bit_cast<std::uint32_t>(static_cast<float>(std::fabs(value) * 0x1p-112)) >> 13;
  }
  return {static_cast<std::uint16_t>(sign | magnitude)};
}

/// From 0 up to 1. The standard's distributions differ between libraries, while its engines do not.
double nextFraction(std::mt19937_64& engine) {
  return static_cast<double>(engine() >> 11) * 0x1p-53;
}

template <class Agree>
::testing::AssertionResult compareVoxels(const Volume& actual, const Volume& expected, const Agree& agree) {
  const Box& box = expected.box();
  if (actual.box().origin() != box.origin() || actual.box().size() != box.size()) {
    return ::testing::AssertionFailure()
           << "The box is " << describeBox(actual.box()) << ", not " << describeBox(box);
  }
  Index wrong = 0;
  Box around;
  std::string first;
  const auto widen = [](Range& range, Index index) {
    range = {std::min(range.begin, index), std::max(range.end, index + 1)};
  };
  forEachVoxel(box, [&](Index z, Index y, Index x) {
    if (agree(z, y, x)) return;
    if (wrong++ == 0) {
      around = {0, 0, {z, z}, {y, y}, {x, x}};
      first = concat("Voxel (z ", z, ", y ", y, ", x ", x, ") is ",
                     formatSample(actual.type(), actual.sample(z, y, x)), ", not ",
                     formatSample(expected.type(), expected.sample(z, y, x)));
    }
    widen(around.z, z);
    widen(around.y, y);
    widen(around.x, x);
  });
  if (wrong == 0) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << concat(first, ". ", wrong, " of ", box.voxels(), " differ, all within ", describeBox(around),
                   " of the ", nameOf(actual.type()), " box ", describeBox(box));
}

bool equalOrBothNan(double first, double second) {
  return first == second || (std::isnan(first) && std::isnan(second));
}

}  // namespace

Volume::Volume(const Box& box, SampleType type)
    : box_(box), type_(type), bytes_(box.voxels() * sampleBytes(type)) {}

Volume Volume::random(const Box& box, SampleType type, std::uint64_t seed) {
  if (isFloat(type)) return random(box, type, seed, {-1000, 1000});
  Volume volume(box, type);
  std::mt19937_64 engine(seed);
  for (std::size_t at = 0; at < volume.bytes_.size(); at += sizeof(std::uint64_t)) {
    const std::uint64_t bits = engine();
    std::memcpy(&volume.bytes_[at], &bits, std::min(sizeof bits, volume.bytes_.size() - at));
  }
  return volume;
}

Volume Volume::random(const Box& box, SampleType type, std::uint64_t seed, Interval values) {
  Volume volume(box, type);
  std::mt19937_64 engine(seed);
  forEachVoxel(box, [&](Index z, Index y, Index x) {
    volume.set(z, y, x, std::lerp(values.low, values.high, nextFraction(engine)));
  });
  return volume;
}

Volume Volume::constant(const Box& box, SampleType type, double value) {
  Volume volume(box, type);
  forEachVoxel(box, [&](Index z, Index y, Index x) { volume.set(z, y, x, value); });
  return volume;
}

Index Volume::offsetBytes(Index z, Index y, Index x) const {
  const Index row = (z - box_.z.begin) * box_.y.size() + y - box_.y.begin;
  return (row * box_.x.size() + x - box_.x.begin) * sampleBytes(type_);
}

const std::byte* Volume::sample(Index z, Index y, Index x) const {
  return &bytes_[offsetBytes(z, y, x)];
}

PlaneView Volume::plane(Index z) const {
  return {const_cast<std::byte*>(sample(z, box_.y.begin, box_.x.begin)), box_.x.size() * sampleBytes(type_),
          box_.y.size(), box_.x.size(), type_};
}

double Volume::at(Index z, Index y, Index x) const {
  return visitType(type_, [&]<class T>(T value) {
    std::memcpy(&value, sample(z, y, x), sizeof value);
    return static_cast<double>(value);
  });
}

double Volume::nearest(Index z, Index y, Index x) const {
  const auto clamp = [](Index index, Range range) { return std::clamp(index, range.begin, range.end - 1); };
  return at(clamp(z, box_.z), clamp(y, box_.y), clamp(x, box_.x));
}

void Volume::set(Index z, Index y, Index x, double value) {
  visitType(type_, [&]<class T>(T stored) {
    if constexpr (std::is_same_v<T, Half>) {
      stored = truncateToHalf(value);
    } else {
      stored = saturate<T>(value);
    }
    std::memcpy(&bytes_[offsetBytes(z, y, x)], &stored, sizeof stored);
  });
}

void Volume::sprinkle(const std::vector<double>& values, double share, std::uint64_t seed) {
  // Not the numbers that random() draws from the same seed.
  std::mt19937_64 engine(~seed);
  forEachVoxel(box_, [&](Index z, Index y, Index x) {
    if (nextFraction(engine) < share) set(z, y, x, values[engine() % values.size()]);
  });
}

Volume Volume::crop(const Box& part) const {
  Volume cropped(part, type_);
  for (Index z = part.z.begin; z < part.z.end; ++z) {
    for (Index y = part.y.begin; y < part.y.end; ++y) {
      std::memcpy(&cropped.bytes_[cropped.offsetBytes(z, y, part.x.begin)], sample(z, y, part.x.begin),
                  part.x.size() * sampleBytes(type_));
    }
  }
  return cropped;
}

void Volume::paste(const Volume& part) {
  const Box& box = part.box();
  for (Index z = box.z.begin; z < box.z.end; ++z) {
    for (Index y = box.y.begin; y < box.y.end; ++y) {
      std::memcpy(&bytes_[offsetBytes(z, y, box.x.begin)], part.sample(z, y, box.x.begin),
                  box.x.size() * sampleBytes(type_));
    }
  }
}

std::string describeBox(const Box& box) {
  return concat("z ", box.z.begin, ":", box.z.end, ", y ", box.y.begin, ":", box.y.end, ", x ", box.x.begin,
                ":", box.x.end);
}

::testing::AssertionResult sameVoxels(const Volume& actual, const Volume& expected) {
  if (actual.type() != expected.type()) {
    return ::testing::AssertionFailure()
           << "The type is " << nameOf(actual.type()) << ", not " << nameOf(expected.type());
  }
  if (actual.box() == expected.box() && actual.bytes() == expected.bytes()) {
    return ::testing::AssertionSuccess();
  }
  return compareVoxels(actual, expected, [&](Index z, Index y, Index x) {
    if (isFloat(actual.type())) return equalOrBothNan(actual.at(z, y, x), expected.at(z, y, x));
    return std::memcmp(actual.sample(z, y, x), expected.sample(z, y, x), sampleBytes(actual.type())) == 0;
  });
}

::testing::AssertionResult closeVoxels(const Volume& actual, const Volume& expected, double absolute,
                                       double relative) {
  return compareVoxels(actual, expected, [&](Index z, Index y, Index x) {
    const double found = actual.at(z, y, x);
    const double wanted = expected.at(z, y, x);
    return equalOrBothNan(found, wanted) ||
           (std::isfinite(wanted) && std::fabs(found - wanted) <= absolute + relative * std::fabs(wanted));
  });
}

}  // namespace lamina::testing
