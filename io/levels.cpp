#include "io/levels.h"

#include "io/stored_source.h"

namespace lamina::io {
namespace {

class SourceWithLevels final : public StoredSource {
 public:
  SourceWithLevels(const std::filesystem::path& path, std::shared_ptr<const Source> finest,
                   std::vector<Level> levels)
      : StoredSource(path, finest->info(), storedOrderOf(*finest)),
        finest_(std::move(finest)),
        levels_(std::move(levels)) {}

  std::span<const Level> levels() const { return levels_; }

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override { finest_->read(slice, into); }

  std::shared_ptr<const Source> finest_;
  std::vector<Level> levels_;
};

/// What turns `length` into `reduced`, rounded either way. Short lengths suit many factors, so it goes by the
/// factor of the level before. 0 if there is none.
Index factorOfLevel(Index length, Index reduced, Index factor_before) {
  const Index rounded = (length / factor_before + reduced / 2) / reduced;
  for (const Index step : {Index{1}, Index{2}, rounded}) {
    const Index factor = std::min(step * factor_before, length);
    if (step > 0 && (reduced == length / factor || reduced == divideUp(length, factor))) return factor;
  }
  return 0;
}

}  // namespace

std::shared_ptr<const Source> withLevels(const std::filesystem::path& path,
                                         std::shared_ptr<const Source> finest,
                                         const std::vector<std::shared_ptr<const Source>>& coarser) {
  const StackInfo& stack = finest->info();
  std::vector<Level> levels;
  for (const std::shared_ptr<const Source>& source : coarser) {
    const StackInfo& info = source->info();
    if (info.type != stack.type || info.shape.t != stack.shape.t || info.shape.c != stack.shape.c) continue;
    const Zyx<Index> before = levels.empty() ? Zyx<Index>{1, 1, 1} : levels.back().factor;
    Zyx<Index> factor;
    for (int axis = 0; axis < 3; ++axis)
      factor[axis] = factorOfLevel(stack.shape.size()[axis], info.shape.size()[axis], before[axis]);
    if (std::min({factor.z, factor.y, factor.x}) > 0 && factor != before) levels.push_back({factor, source});
  }
  if (levels.empty()) return finest;
  return std::make_shared<SourceWithLevels>(path, std::move(finest), std::move(levels));
}

std::string storedOrderOf(const Source& source) {
  const auto* stored = dynamic_cast<const StoredSource*>(&source);
  return stored != nullptr ? stored->order() : "TZC";
}

std::span<const Level> levelsOf(const Source& source) {
  const auto* own = dynamic_cast<const SourceWithLevels*>(&source);
  return own != nullptr ? own->levels() : std::span<const Level>();
}

}  // namespace lamina::io
