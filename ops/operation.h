#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/stack_info.h"
#include "ops/parameter.h"

namespace lamina {

class Plan;
struct Trail;

/// In a preset, for the value that the parameter would start with in a form.
inline constexpr const char* kStartingValue = "?";

/// The declaration of an operation: all that the window, the command line and the manual know of it.
struct Operation {
  /// In recipes. It never changes.
  std::string name{};
  /// In menus, under `group`.
  std::string title{};
  std::string group{};
  /// What it does, in a sentence or two.
  std::string help{};
  /// What Fiji and other programs call it, for searching.
  std::vector<std::string> other_names{};
  /// The arguments that some of those names stand for. An empty text leaves one out.
  std::map<std::string, ArgumentTexts> presets{};
  std::vector<Parameter> parameters{};
  /// Its kernels take every sample type, so inputs are not converted to a kernel type first.
  bool any_type = false;
  /// What its own input is made into first, in place of a kernel type: a uint8 mask in which all but 0 is
  /// foreground, or uint32 labels.
  StackKind takes = StackKind::Intensity;

  /// Refuses, with UsageError, arguments that are wrong together whatever the stack. May be null.
  void (*check)(const Arguments& arguments) = nullptr;
  /// Starting values that suit a stack better than the defaults do. May be null.
  ArgumentTexts (*suggest)(const StackInfo& input) = nullptr;
  /// Set if what `suggest` gives the required arguments is a guess. It is shown after the labels of those
  /// that still have that value.
  std::string guess_note{};
  /// A step, as text, whose result on the same input is the plan's last input. It is cached by itself, so
  /// an argument that it does not depend on is cheap to change. May be null.
  std::string (*groundwork)(const Arguments& arguments) = nullptr;
  /// For an operation that points at voxels: the arguments that plan() is to get, in the voxels of an input
  /// of this trail and shape. It adds notes for the user, or throws UsageError. May be null.
  Arguments (*follow)(const Arguments& arguments, const Trail& trail, const Shape& shape,
                      std::vector<std::string>& notes) = nullptr;
  /// With that, the arguments to change so that it points at the same voxels whatever the trail becomes.
  ArgumentTexts (*anchor)(const Arguments& arguments, const Trail& trail) = nullptr;
  /// Fits the operation to its inputs: the step's own, then one for each Image or File argument, in the order
  /// of `parameters`. Throws UsageError if they do not suit each other.
  std::unique_ptr<Plan> (*plan)(const Arguments& arguments, std::span<const StackInfo> inputs) = nullptr;

  /// In any letter case. Throws UsageError, with the nearest match and what is allowed.
  const Parameter& parameter(std::string_view key) const;
  /// Parses and checks what was typed, and adds the defaults. Throws UsageError.
  Arguments parse(const ArgumentTexts& texts) const;
  /// Every argument in its one spelling.
  ArgumentTexts format(const Arguments& arguments) const;
  /// Whether a step that makes `output` of `input` can be limited to some channels. Where it makes float32 of
  /// grey values, the others are converted. They cannot be where it takes a mask or labels, as `distance`
  /// does.
  bool canLimitChannels(const StackInfo& input, const StackInfo& output) const;
};

/// Every operation, in the order of the menus.
const std::vector<Operation>& operations();
/// In any letter case. Throws UsageError, with the nearest match and what is allowed.
const Operation& findOperation(std::string_view name);

}  // namespace lamina
