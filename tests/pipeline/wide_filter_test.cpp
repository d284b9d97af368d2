// The filters whose kernels have tiles or a reach that the stacks of every_operation_test.cpp are too small
// for. Their values are compared with independent references in tests/python.

#include <cmath>

#include "core/text.h"
#include "cpu/backend.h"
#include "tests/pipeline/examples.h"
#include "tests/pipeline/graphs.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

/// Uneven, and noisy enough that every ball, patch and histogram matters. Floats have holes.
Volume unevenVolume(const Box& box, SampleType type) {
  Volume volume = Volume::random(box, type, 7, {0, 30});
  const double scale = type == SampleType::UInt16 ? 200 : 1;
  const double offset = isUnsigned(type) ? 110 : -5;
  forEachVoxel(box, [&](Index z, Index y, Index x) {
    const double wave = std::sin(x * 0.021 + z) * std::cos(y * 0.033);
    volume.set(z, y, x, (volume.at(z, y, x) + 100 * wave + offset) * scale);
  });
  if (isFloat(type)) volume.sprinkle({NAN, HUGE_VAL}, 0.001, 8);
  return volume;
}

class WideFilters : public BackendTest {
 protected:
  /// The whole equals the CPU's, and boxes at a corner and inside equal the whole.
  void check(const Zyx<Index>& size, const std::vector<Example>& examples) const {
    const Box whole = boxOf(size);
    const std::array parts = {Box{0, 0, {0, 1}, {size.y / 2, size.y / 2 + 9}, {size.x / 2, size.x / 2 + 40}},
                              Box{0, 0, {size.z - 1, size.z}, {size.y - 3, size.y}, {size.x - 1, size.x}}};
    for (const SampleType type :
         {SampleType::UInt8, SampleType::UInt16, SampleType::Int16, SampleType::Float32}) {
      const auto source = std::make_shared<MemorySource>(unevenVolume(whole, type));
      for (const Example& example : examples) {
        SCOPED_TRACE(concat(example.steps, " on ", describe(source->info())));
        const NodePtr node = graphOf(source, example.steps).result();
        const Volume actual = computed(sharedBackend(), *node, whole);
        for (const Box& part : parts) {
          EXPECT_TRUE(sameVoxels(computed(sharedBackend(), *node, part), actual.crop(part)));
        }
        if (backend().name() == "cpu") continue;
        const Volume expected = computed(cpu::makeBackend(2), *node, whole);
        EXPECT_TRUE(example.exact ? sameVoxels(actual, expected)
                                  : closeVoxels(actual, expected, isFloat(actual.type()) ? 0.01 : 1));
      }
    }
  }

 private:
  static Volume computed(const std::shared_ptr<Backend>& on, const Node& node, const Box& box) {
    Evaluator evaluator(on);
    return fetchBox(evaluator, node, box);
  }
};

TEST_P(WideFilters, RollingBall) {
  check({2, 141, 1101}, {{"subtract-background radius=1"},
                         {"subtract-background radius=10 light=true"},
                         {"subtract-background radius=25"},
                         {"subtract-background radius=40 light=true"},
                         {"subtract-background radius=101"}});
  check({1, 43, 1290}, {{"subtract-background radius=2000"}});
}

TEST_P(WideFilters, NonLocalMeans) {
  check({4, 43, 141}, {{.steps = "nl-means patch=3,5,5 search=1,2,2", .exact = false},
                       {.steps = "nl-means patch=0,15,15 search=0,1,3", .exact = false},
                       {.steps = "nl-means patch=0,7,1 search=3,1,0", .exact = false}});
}

TEST_P(WideFilters, LocalContrast) {
  check({2, 150, 1101}, {{"clahe tile=100 clip=0"},
                         {"clahe tile=0,30,367 clip=900"},
                         {"clahe tile=2048"},
                         {"clahe tile=20 own-range=true"},
                         {"math op=divide value=16 | clahe tile=64"}});
}

TEST_P(WideFilters, PointwiseEndings) {
  check({2, 35, 601}, {{"remove-outliers threshold=5"},
                       {.steps = "unsharp sigma=1", .exact = false},
                       {.steps = "math op=min value=200 | gradient sigma=1", .exact = false}});
}

LAMINA_ON_EACH_BACKEND(WideFilters);

}  // namespace
}  // namespace lamina::testing
