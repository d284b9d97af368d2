#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/calibration.h"
#include "core/sample_type.h"

namespace lamina {

enum class ParameterType : std::uint8_t {
  Number,
  Integer,
  /// One length or z,y,x, in pixels or with a unit. Or one of Parameter::choices, which gives a string.
  Size,
  /// One of Parameter::choices.
  Choice,
  /// true or false.
  Flag,
  /// A second image: "source", a step's name or "file:PATH". A name may have a channel, as in "source:1".
  Image,
  /// The path of an image file.
  File,
  /// LOW,HIGH.
  Interval,
  /// START:STOP[:STEP] as in NumPy, or one index.
  Indices,
  /// In a form of its own: see Parameter::spell.
  Text,
};

std::string_view nameOf(ParameterType type);

/// What a size stands for, which decides the controls that the window gives it.
enum class SizeMeaning : std::uint8_t {
  /// How far a step reaches, in 3D or slice by slice.
  Reach,
  /// Its z is ignored.
  WithinSlice,
  /// Lengths for which slice by slice has no meaning.
  Extent,
  /// It has no unit.
  Factor,
};

/// One argument of an operation. Its field in the window, its syntax, its validation and its entry in the
/// manual all come from this.
struct Parameter {
  std::string name{};
  std::string label{};
  /// One or two sentences.
  std::string help{};
  ParameterType type = ParameterType::Number;
  /// As a user would type it. Without one, the parameter may be left out unless it is `required`.
  std::string default_text{};
  bool required = false;
  /// What is accepted of a number, or of each length of a size in pixels.
  Interval limits{-std::numeric_limits<double>::max(), std::numeric_limits<double>::max()};
  /// What a slider covers, in pixels for a size. Typing can go beyond it.
  std::optional<Interval> slider{};
  /// A number is a length in this unit, unless it is typed with another, as in "0.5um".
  std::optional<Unit> unit{};
  /// The value is a grey level, so its slider covers the values of the step's input.
  bool grey_level = false;
  /// The value is a channel of the step's input, so its slider covers those.
  bool picks_channel = false;
  std::vector<std::string> choices{};
  /// The parameter that this one is an alternative to. Giving this one drops the other's default, and giving
  /// both is an error.
  std::string instead_of{};
  /// If set, the parameter has a meaning only while the choice named here has one of the values `only_for`.
  std::string depends_on{};
  std::vector<std::string> only_for{};
  SizeMeaning size_meaning = SizeMeaning::Reach;
  /// For Text: the one spelling of what was typed. Throws UsageError.
  std::string (*spell)(std::string_view text) = nullptr;
  /// For the last Image: left out, it is the grey image that the step's input was made from, if there is one.
  bool defaults_to_grey = false;
};

struct ImageName {
  /// "source" or a step's name; empty for a file.
  std::string step{};
  /// In UTF-8.
  std::string path{};
  std::optional<Index> channel{};

  bool operator==(const ImageName&) const = default;
};

struct Indices {
  std::optional<Index> start{};
  std::optional<Index> stop{};
  Index step = 1;
  /// `start` alone is meant.
  bool single = false;

  bool operator==(const Indices&) const = default;
};

/// Number and Integer give a double, Choice and Text a string, and Image and File an ImageName.
using Value = std::variant<double, bool, std::string, Size, ImageName, Interval, Indices>;

/// Throws UsageError, which names the parameter and says what it allows.
Value parseValue(const Parameter& parameter, std::string_view text);
/// The one spelling of a value, which parseValue reads back.
std::string formatValue(const Parameter& parameter, const Value& value);

/// Arguments as they are typed, by the names of their parameters.
using ArgumentTexts = std::map<std::string, std::string, std::less<>>;

/// The checked arguments of a step, defaults included.
struct Arguments {
  std::map<std::string, Value, std::less<>> values{};

  bool has(std::string_view name) const { return values.contains(name); }
  template <class T>
  const T& get(const std::string& name) const {
    return std::get<T>(values.at(name));
  }
  /// Of a Choice or a Text. Empty if it is left out.
  std::string text(const std::string& name) const { return has(name) ? get<std::string>(name) : ""; }
  /// A choice as an enumerator, where `choices` are in the order of the enumeration.
  template <class Enum>
  Enum choice(const std::string& name, const std::vector<std::string>& choices) const {
    return static_cast<Enum>(std::find(choices.begin(), choices.end(), get<std::string>(name)) -
                             choices.begin());
  }
};

}  // namespace lamina
