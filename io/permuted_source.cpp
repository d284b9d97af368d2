#include "io/permuted_source.h"

#include <cstring>

#include "io/plane_order.h"
#include "io/planes.h"
#include "io/raw_source.h"
#include "io/stored_source.h"

namespace lamina::io {
namespace {

constexpr std::string_view kAllAxes = "TCZYX";

class PermutedSource final : public StoredSource {
 public:
  /// `names` has the new letter for each of kAllAxes.
  PermutedSource(const std::filesystem::path& path, StackInfo info, std::string order,
                 std::shared_ptr<const Source> stored, std::string names)
      : StoredSource(path, std::move(info), std::move(order)),
        stored_(std::move(stored)),
        names_(std::move(names)) {}

 private:
  /// What a slice takes of one stored axis, and the bytes from one index to the next where it is put.
  struct Span {
    Range range{};
    Index step_bytes = 0;
  };

  static Span spanOf(char name, const Box& slice, const PlaneView& into) {
    if (name == 'Y') return {slice.y, into.pitch_bytes};
    if (name == 'X') return {slice.x, sampleBytes(into.type)};
    const Index index = PlanePosition{slice.t, slice.c, slice.z.begin}[name];
    return {{index, index + 1}};
  }

  void readSlice(const Box& slice, const PlaneView& into) const override {
    std::array<Span, kAllAxes.size()> spans;
    for (std::size_t i = 0; i < spans.size(); ++i) spans[i] = spanOf(names_[i], slice, into);
    const auto& [t, c, z, y, x] = spans;
    const Shape counts{t.range.size(), c.range.size(), z.range.size()};
    const int bytes = sampleBytes(into.type);
    Buffer buffer;
    const PlaneView part = buffer.takePlane(y.range.size(), x.range.size(), into.type);
    for (Index i = 0; i < counts.planes(); ++i) {
      const PlanePosition at = planePosition("TCZ", counts, i);
      const Box volume{t.range.begin + at.t, c.range.begin + at.c, {}, y.range, x.range};
      stored_->read(volume.slice(z.range.begin + at.z), part);
      std::byte* const first = into.data + at.t * t.step_bytes + at.c * c.step_bytes + at.z * z.step_bytes;
      for (Index row = 0; row < part.height; ++row) {
        for (Index column = 0; column < part.width; ++column) {
          std::memcpy(first + row * y.step_bytes + column * x.step_bytes, part.row(row) + column * bytes,
                      bytes);
        }
      }
    }
  }

  std::shared_ptr<const Source> stored_;
  std::string names_;
};

/// Sizes follow their axes if those only change places. Otherwise the file gave them for the true axes.
Calibration permutedCalibration(const Calibration& stored, std::string_view names) {
  constexpr std::string_view kSpace = "ZYX";
  if (names.substr(2).find_first_not_of(kSpace) != std::string_view::npos) return stored;
  Calibration calibration = stored;
  for (int axis = 0; axis < 3; ++axis) {
    calibration.spacing[static_cast<int>(kSpace.find(names[2 + axis]))] = stored.spacing[axis];
  }
  return calibration;
}

}  // namespace

std::shared_ptr<const Source> permute(const std::filesystem::path& path, std::shared_ptr<const Source> stored,
                                      const std::string& order, const std::string& names) {
  StackInfo info = stored->info();
  Shape had = info.shape;
  std::string unnamed(kAllAxes);
  for (const char name : names) std::erase(unnamed, name);

  // The slowest axes of length 1 are those that the user does not count.
  std::string renamed(kAllAxes);
  std::string all_names;
  std::size_t used = 0;
  for (const char axis : order + "YX") {
    if (!unnamed.empty() && lengthOf(had, axis) == 1) {
      all_names += unnamed.find(axis) != std::string::npos ? axis : unnamed.front();
      std::erase(unnamed, all_names.back());
    } else if (used < names.size()) {
      all_names += names[used++];
    } else {
      return nullptr;
    }
    renamed[kAllAxes.find(axis)] = all_names.back();
    lengthOf(info.shape, all_names.back()) = lengthOf(had, axis);
  }
  if (renamed[1] != 'C') info.channels.clear();
  info.calibration = permutedCalibration(info.calibration, renamed);
  return std::make_shared<PermutedSource>(path, std::move(info), planeOrderOf(all_names), std::move(stored),
                                          renamed);
}

}  // namespace lamina::io
