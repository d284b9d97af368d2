#include <gmock/gmock.h>

#include <set>

#include "ops/operation.h"
#include "ops/steps/sizes.h"
#include "tests/support/refusal.h"

namespace lamina::testing {
namespace {

using ::testing::HasSubstr;
using Type = ParameterType;

Parameter parameterOf(Type type) {
  return {.name = "key", .type = type, .limits = {0, 10}, .choices = {"box", "ball"}};
}

TEST(Parameter, EachValueHasOneSpelling) {
  const std::vector<std::tuple<Type, std::string, std::string>> cases = {
      {Type::Number, " +1.50 ", "1.5"},
      {Type::Integer, "1e1", "10"},
      {Type::Size, "2, 2, 2.0px", "2"},
      {Type::Size, "1,0.5,0.5 µm", "1,0.5,0.5um"},
      {Type::Choice, "BALL", "ball"},
      {Type::Flag, "Yes", "true"},
      {Type::Flag, "0", "false"},
      {Type::Image, "SOURCE:1", "source:1"},
      {Type::Image, "FILE:C:\\a.tif", "file:C:\\a.tif"},
      {Type::File, "file:a.tif", "a.tif"},
      {Type::Interval, "-1, 2e3", "-1,2000"},
      {Type::Indices, "-1", "-1"},
      {Type::Indices, "::1", ":"},
      {Type::Indices, "5::-2", "5::-2"}};
  for (const auto& [type, typed, spelling] : cases) {
    const Parameter parameter = parameterOf(type);
    EXPECT_EQ(formatValue(parameter, parseValue(parameter, typed)), spelling);
    EXPECT_TRUE(parseValue(parameter, spelling) == parseValue(parameter, typed)) << typed;
  }
}

TEST(Parameter, ANumberWithAUnitMayBeTypedInAnother) {
  const Parameter wavelength{.name = "key", .limits = {100, 2000}, .unit = Unit::Nanometre};
  for (const char* typed : {"520", "520nm", "5.2e2 nm", "0.52um"})
    EXPECT_EQ(formatValue(wavelength, parseValue(wavelength, typed)), "520") << typed;
  for (const char* typed : {"0.52", "520um", "520kg", "nm", ""})
    EXPECT_THAT(refusalOf([&] { parseValue(wavelength, typed); }), HasSubstr("100 to 2000 nm")) << typed;
}

TEST(Parameter, ARefusalNamesTheKeyAndWhatIsAllowed) {
  const std::vector<std::tuple<Type, std::string, std::string>> cases = {
      {Type::Number, "11", "from 0 to 10"},
      {Type::Number, "nan", "from 0 to 10"},
      {Type::Number, "1,5", "decimal mark"},
      {Type::Integer, "1.5", "whole number"},
      {Type::Size, "1,11,1", "0 to 10 pixels"},
      {Type::Size, "-1um", "from 0"},
      {Type::Size, "1,5", "z,y,x"},
      {Type::Choice, "bal", "Did you mean 'ball'? Allowed: box, ball."},
      {Type::Flag, "", "true, false"},
      {Type::Image, "a:b", "source:1"},
      {Type::Image, "file:", "path"},
      {Type::Interval, "2,1", "LOW below HIGH"},
      {Type::Indices, "::0", "other than 0"},
      {Type::Indices, "1:2:3:4", "START:STOP"},
      {Type::Indices, "", "one index"}};
  for (const auto& each : cases) {
    const std::string message =
        refusalOf([&] { parseValue(parameterOf(std::get<0>(each)), std::get<1>(each)); });
    EXPECT_THAT(message, ::testing::AllOf(HasSubstr("key"), HasSubstr(std::get<2>(each))));
  }
}

TEST(Operation, DefaultsYieldToAlternativesAndFollowChoices) {
  const Operation operation{
      .parameters = {{.name = "mode", .type = Type::Choice, .default_text = "a", .choices = {"a", "b"}},
                     {.name = "level", .default_text = "1", .depends_on = "mode", .only_for = {"a"}},
                     {.name = "share", .instead_of = "level"},
                     {.name = "count", .required = true, .depends_on = "mode", .only_for = {"b"}}}};
  const auto complete = [&](const ArgumentTexts& given) { return operation.format(operation.parse(given)); };
  EXPECT_EQ(complete({}), (ArgumentTexts{{"mode", "a"}, {"level", "1"}}));
  EXPECT_EQ(complete({{"Share", "2"}}), (ArgumentTexts{{"mode", "a"}, {"share", "2"}}));
  EXPECT_EQ(complete({{"mode", "b"}, {"count", "3"}}), (ArgumentTexts{{"mode", "b"}, {"count", "3"}}));
  EXPECT_THAT(refusalOf([&] { complete({{"level", "1"}, {"share", "2"}}); }), HasSubstr("not both"));
  EXPECT_THAT(refusalOf([&] { complete({{"mode", "b"}}); }), HasSubstr("count is missing"));
  EXPECT_THAT(refusalOf([&] { complete({{"count", "1"}}); }), HasSubstr("only where mode"));
  EXPECT_THAT(refusalOf([&] { complete({{"mode", "a"}, {"MODE", "a"}}); }), HasSubstr("twice"));
}

TEST(Operation, EveryDeclarationIsComplete) {
  std::set<std::string> names;
  for (const Operation& operation : operations()) {
    SCOPED_TRACE(operation.name);
    EXPECT_TRUE(names.insert(operation.name).second);
    EXPECT_TRUE(!operation.title.empty() && !operation.group.empty() && operation.plan != nullptr);
    EXPECT_TRUE(operation.help.ends_with('.'));
    for (const Parameter& parameter : operation.parameters) {
      EXPECT_TRUE(!parameter.label.empty() && parameter.help.ends_with('.')) << parameter.name;
      EXPECT_NO_THROW({
        if (!parameter.default_text.empty()) parseValue(parameter, parameter.default_text);
        if (!parameter.instead_of.empty()) operation.parameter(parameter.instead_of);
        for (const std::string& choice : parameter.only_for) {
          parseValue(operation.parameter(parameter.depends_on), choice);
        }
      }) << parameter.name;
    }
  }
}

TEST(Sizes, PhysicalLengthsBecomePixelsOnEachLongAxis) {
  const Parameter parameter = parameterOf(Type::Size);
  const auto pixels = [&](std::string_view text, const Shape& shape, const Calibration& calibration) {
    return steps::inPixels(parameter, {{{"key", parseValue(parameter, text)}}},
                           {.shape = shape, .calibration = calibration});
  };
  const Calibration flat{{std::nullopt, 0.1, 0.2}, Unit::Micrometre};
  EXPECT_EQ(pixels("300nm", {1, 1, 1, 9, 9}, flat), (Zyx<double>{0, 3, 1.5}));
  EXPECT_EQ(pixels("0,0.3,0.3um", {1, 1, 9, 9, 9}, flat), (Zyx<double>{0, 3, 1.5}));
  EXPECT_EQ(pixels("2", {1, 1, 9, 1, 9}, {}), (Zyx<double>{2, 0, 2}));
  EXPECT_THAT(refusalOf([&] {
                pixels("1um", {1, 1, 9, 9, 9}, flat);
              }),
              HasSubstr("spacing in z is not known"));
  EXPECT_THAT(refusalOf([&] { pixels("2um", {1, 1, 1, 9, 9}, flat); }), HasSubstr("20 pixels in y"));
}

}  // namespace
}  // namespace lamina::testing
