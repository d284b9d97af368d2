#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/interpolate.h"
#include "ops/restoration/registration.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

class AlignPlan : public Plan {
 public:
  AlignPlan(StackInfo input, bool along_time, bool to_first, Index channel)
      : Plan(std::move(input)), along_time_(along_time), to_first_(to_first), channel_(channel) {}

  bool keepsPlaces() const override { return frames() == 1; }
  GridMap mapToInput() const override {
    return frames() > 1 ? GridMap{.nominal_along = along_time_ ? GridMap::T : GridMap::Z} : GridMap{};
  }

  std::vector<std::string> notes() const override {
    if (frames() > 1) return {};
    return {concat("The stack has one ", along_time_ ? "time point" : "slice", ", so nothing is aligned.")};
  }

  SummaryScope summaryScope() const override {
    return along_time_ ? SummaryScope::Stack : SummaryScope::TimePoint;
  }
  std::vector<BlockShape> summaryScratch() const override {
    return frames() > 1 ? Registration::scratchFor(frameBox(0, 0).size()) : std::vector<BlockShape>{};
  }

  Summary summarize(Workspace& work, Index t, Index /*c*/) const override {
    const std::vector<Zyx<double>> shifts =
        frames() > 1 ? measureShifts(work, t) : std::vector<Zyx<double>>(1);
    Table table{{{along_time_ ? "t" : "z"}, {"c"}, {"shift_z"}, {"shift_y"}, {"shift_x"}}};
    double largest = 0;
    for (Index frame = 0; frame < frames(); ++frame) {
      const auto [z, y, x] = shifts[frame];
      const std::array<double, 5> row = {static_cast<double>(frame), static_cast<double>(channel_), z, y, x};
      for (std::size_t column = 0; column < row.size(); ++column)
        table.columns[column].values.push_back(row[column]);
      largest = std::max(largest, std::hypot(z, y, x));
    }
    return {{{"largest_shift", inHundredths(largest)}}, table};
  }

  /// Which voxels a box comes from is known only with the summary.
  Needs needs(const Box& box) const override {
    const Box slices = output().shape.volume(box.t, box.c).withZ(box.z);
    return {.scratch = {{slices.slice(0), output().type}}, .scanned = {{0, slices}}};
  }

  void compute(Workspace& work, const std::vector<Block>& /*inputs*/, const Block& result) const override {
    if (along_time_) return moveVolume(work, result);
    const Box& box = result.box;
    work.scan({0, output().shape.volume(box.t, box.c).withZ(box.z)}, [&](const Block& part) {
      for (Index z = part.box.z.begin; z < part.box.z.end; ++z) {
        work.run(translation(work.summary(), z), {part.withZ({z, z + 1})}, {result.withZ({z, z + 1})});
      }
    });
  }

 private:
  /// No finer than it can be measured, so a frame that moves by whole pixels is not blurred. Never -0.
  static double inHundredths(double pixels) { return std::round(pixels * 100) / 100 + 0.0; }

  Index frames() const { return along_time_ ? output().shape.t : output().shape.z; }

  Box frameBox(Index t, Index frame) const {
    return along_time_ ? output().shape.volume(frame, channel_)
                       : output().shape.volume(t, channel_).slice(frame);
  }

  /// A blank frame gets the shift of the one before it, and is nobody's reference.
  std::vector<Zyx<double>> measureShifts(Workspace& work, Index t) const {
    Registration registration(work, frameBox(t, 0).size());
    Registration::Frame reference;
    Zyx<double> reference_drift;
    Zyx<double> drift;
    std::vector<Zyx<double>> shifts;
    for (Index number = 0; number < frames(); ++number) {
      work.report(static_cast<double>(number) / static_cast<double>(frames()));
      const Registration::Frame frame = registration.frameAt(frameBox(t, number));
      if (!frame.blank() && !reference.blank()) {
        drift = registration.displacement(reference, frame);
        for (int axis = 0; axis < 3; ++axis) drift[axis] += reference_drift[axis];
      }
      if (!frame.blank() && (!to_first_ || reference.blank())) {
        reference = frame;
        reference_drift = drift;
      }
      shifts.push_back({inHundredths(-drift.z), inHundredths(-drift.y), inHundredths(-drift.x)});
    }
    return shifts;
  }

  Resample translation(const Summary& summary, Index frame) const {
    constexpr int kFirstShiftColumn = 2;
    Resample kernel;
    for (int axis = 0; axis < 3; ++axis) {
      kernel.axes[axis] = {.length = output().shape.size()[axis],
                           .nearest = output().kind != StackKind::Intensity,
                           .shift = summary.table.columns[kFirstShiftColumn + axis].values[frame]};
    }
    return kernel;
  }

  /// A slice lies between two of the input's, so the last one of each part is kept for the next.
  void moveVolume(Workspace& work, const Block& result) const {
    const Box& box = result.box;
    const Resample kernel = translation(work.summary(), box.t);
    const Resample::Axis& depth = kernel.axes.z;
    Block held;
    Range ready{box.z.begin, box.z.begin};
    work.scan({0, output().shape.volume(box.t, box.c).withZ(depth.reach(box.z))}, [&](const Block& part) {
      held.append(part);
      ready.begin = ready.end;
      while (ready.end < box.z.end && depth.source(ready.end).upper < part.box.z.end) ++ready.end;
      if (!ready.empty()) work.run(kernel, {held}, {result.withZ(ready)});
      held = part.withZ({part.box.z.end - 1, part.box.z.end});
    });
  }

  bool along_time_;
  bool to_first_;
  Index channel_;
};

/// The frames of a plain TIFF are its z.
bool driftsInTime(const Shape& shape) {
  return shape.t > 1 || shape.z == 1;
}

std::unique_ptr<Plan> planAlign(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const auto channel = static_cast<Index>(arguments.get<double>("channel"));
  if (channel >= inputs[0].shape.c) {
    throw UsageError(concat("There is no channel ", channel, ": the stack has channels 0 to ",
                            inputs[0].shape.c - 1, "."));
  }
  const bool along_time =
      arguments.has("axis") ? arguments.get<std::string>("axis") == "t" : driftsInTime(inputs[0].shape);
  return std::make_unique<AlignPlan>(inputs[0], along_time,
                                     arguments.get<std::string>("reference") == "first", channel);
}

}  // namespace

Operation align() {
  return {
      .name = "align",
      .title = "Correct drift",
      .group = "Restoration",
      .help =
          "Moves each frame onto the first, by cross-correlation, to a tenth of a pixel or better. The table "
          "has the shifts that were applied, in pixels. Interpolation is linear and edges repeat. Masks and "
          "labels move by whole pixels, and a blank frame moves as the one before it. Frames of more than "
          "16.8 million voxels are compared binned, and then in full around their brightest place.",
      .other_names = {"Correct 3D Drift", "StackReg", "TurboReg", "Linear Stack Alignment",
                      "Image Stabilizer", "Template Matching", "register", "phase cross correlation"},
      .parameters =
          {{.name = "axis",
            .label = "Along",
            .help = "t aligns time points, in 3D if they are volumes. z aligns the slices of each volume. "
                    "Without it, t if the stack has several time points, and otherwise z.",
            .type = ParameterType::Choice,
            .choices = {"t", "z"}},
           {.name = "reference",
            .label = "Compare with",
            .help = "previous follows a sample that changes. With first, errors do not add up. A frame must "
                    "be less than half of its size away from its reference.",
            .type = ParameterType::Choice,
            .default_text = "previous",
            .choices = {"previous", "first"}},
           {.name = "channel",
            .label = "Measure on channel",
            .help = "The drift is measured on this channel, counted from 0, and all channels move with it.",
            .type = ParameterType::Integer,
            .default_text = "0",
            .limits = {0, 65535},
            .slider = Interval{0, 7},
            .picks_channel = true}},
      .any_type = true,
      .plan = planAlign,
  };
}

}  // namespace lamina::steps
