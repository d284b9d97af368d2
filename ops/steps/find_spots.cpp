#include <cmath>

#include "ops/kernels/peaks.h"
#include "ops/segmentation/scanning.h"
#include "ops/steps/gaussian_filter.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

Parameter spotSizeParameter() {
  Parameter sigma = sigmaParameter("2");
  sigma.help =
      "The standard deviation of a spot, which is about 0.4 of its width at half height. With 0 for z, each "
      "slice is searched by itself.";
  return sigma;
}

double strengthOf(const Keyed<FindPits::Pit>& pit) {
  return -fromOrderedBits(pit.sums.maxima[0]);
}

/// Its second input is the scaled Laplacian, in which a bright spot is a pit.
class FindSpotsPlan : public BorrowingPlan {
 public:
  FindSpotsPlan(const Arguments& arguments, const StackInfo& input)
      : BorrowingPlan(input), sigma_(inPixels(spotSizeParameter(), arguments, input)) {
    if (arguments.has("threshold")) threshold_ = arguments.get<double>("threshold");
  }

  std::optional<InputBox> borrow(const Box& slice) const override { return InputBox{0, slice}; }

  SummaryScope summaryScope() const override { return SummaryScope::Volume; }
  std::vector<BlockShape> summaryScratch() const override {
    const Box volume = output().shape.volume(0, 0);
    std::vector<BlockShape> blocks = gatheringScratch<FindPits::Pit>(volume);
    blocks.push_back({volume.withZ({0, 2}), SampleType::Float32});
    return blocks;
  }

  Summary summarize(Workspace& work, Index t, Index c) const override {
    const Box volume = output().shape.volume(t, c);
    const float level = std::nextafter(static_cast<float>(-threshold_.value_or(0)), HUGE_VALF);
    std::vector<Keyed<FindPits::Pit>> pits;
    scanWithMargins(work, {1, volume}, 1, 1, [&](const Block& block, Range z) {
      work.run(FindPits{z, level, sigma_.z > 0, &pits}, {block}, {});
    });
    const double threshold = threshold_ ? *threshold_ : thresholdAboveNoise(pits);
    std::erase_if(pits, [&](const auto& pit) { return !(strengthOf(pit) > threshold); });
    mergeByKey(pits);

    Table table{{{"label"}, {"centroid_z"}, {"centroid_y"}, {"centroid_x"}, {"strength"}}};
    for (const Keyed<FindPits::Pit>& pit : pits) {
      table.columns.front().values.push_back(static_cast<double>(table.rows() + 1));
      for (int axis = 0; axis < 3; ++axis) {
        const auto voxel = static_cast<double>(voxelOfKey(pit.key, volume)[axis]);
        table.columns[1 + axis].values.push_back(voxel + fromOrderedBits(pit.sums.maxima[1 + axis]));
      }
      table.columns.back().values.push_back(strengthOf(pit));
    }
    return {{{"spots", pits.size()}, {"threshold", threshold}}, std::move(table)};
  }

 private:
  /// Noise makes a maximum every few sigma, so the weaker of that many tell its level.
  double thresholdAboveNoise(const std::vector<Keyed<FindPits::Pit>>& pits) const {
    constexpr double kSigmasApart = 7;
    constexpr double kTimesNoise = 3;
    constexpr double kShareOfStrongest = 0.05;
    std::vector<double> strengths(pits.size());
    std::ranges::transform(pits, strengths.begin(), strengthOf);
    std::erase_if(strengths, [](double strength) { return std::isinf(strength); });
    if (strengths.empty()) return 0;
    auto expected = static_cast<double>(output().shape.volume(0, 0).voxels());
    for (int axis = 0; axis < 3; ++axis) {
      expected /=
          std::clamp(kSigmasApart * sigma_[axis], 1.0, static_cast<double>(output().shape.size()[axis]));
    }
    const double floor = kShareOfStrongest * std::ranges::max(strengths);
    if (expected >= static_cast<double>(strengths.size())) return floor;
    const auto noise = strengths.begin() + static_cast<Index>(expected);
    std::ranges::nth_element(strengths, noise, std::greater());
    return std::max(floor, kTimesNoise * *noise);
  }

  Zyx<double> sigma_;
  std::optional<double> threshold_;
};

}  // namespace

Operation findSpots() {
  return {
      .name = "find-spots",
      .title = "Find spots",
      .group = "Segmentation",
      .help =
          "Finds bright spots of one size as the maxima of the negated, scaled Laplacian of Gaussian, and "
          "puts their positions "
          "in a table, to a fraction of a voxel. The image passes on unchanged.",
      .other_names = {"Find Maxima", "3D Maxima Finder", "LoG detector", "TrackMate", "blob_log",
                      "count foci", "puncta"},
      .parameters = {spotSizeParameter(),
                     {.name = "threshold",
                      .label = "Threshold",
                      .help = "A spot's strength must be above this. The strength is about half of its "
                              "height over the background. Left out, it is set above the noise.",
                      .limits = {0, std::numeric_limits<float>::max()},
                      .grey_level = true}},
      .suggest =
          [](const StackInfo& input) {
            Size sigma = parseSize(isotropicSize(2, input));
            sigma.lengths.z = std::max(sigma.lengths.z, 1.0);
            return ArgumentTexts{{"sigma", formatSize(sigma)}};
          },
      .groundwork =
          [](const Arguments& arguments) {
            return "laplacian scaled=true sigma=" + formatSize(arguments.get<Size>("sigma"));
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<FindSpotsPlan>(arguments, inputs[0]);
      },
  };
}

}  // namespace lamina::steps
