#include "pipeline/recipe.h"

#include <gmock/gmock.h>

#include <random>

#include "tests/support/refusal.h"

namespace lamina {
namespace {

using ::testing::HasSubstr;

std::string verdictOn(const std::vector<std::string>& steps) {
  return testing::refusalOf([&steps] {
    Recipe recipe;
    for (const std::string& step : steps) recipe.steps.push_back(parseStep(step));
    checkRecipe(recipe);
  });
}

TEST(StepText, TellsArgumentsFromTheKeysOfEveryStep) {
  EXPECT_EQ(parseStep(" Gaussian\tSIGMA=0,2,2  As=Blur from=SOURCE channels=0,2 enabled=false\r\n"),
            (Step{"gaussian", {{"sigma", "0,2,2"}}, "Blur", "source", {0, 2}, false}));
  EXPECT_EQ(parseStep("threshold"), Step{.op = "threshold"});
}

TEST(StepText, QuotesKeepSpacesAndBackslashesMeanNothing) {
  for (const char* text :
       {R"(math with="file:C:\my data\a=b.tif")", R"(math with=file:"C:\my data\a=b.tif")"}) {
    EXPECT_EQ(parseStep(text).arguments.at("with"), R"(file:C:\my data\a=b.tif)");
  }
  EXPECT_EQ(parseStep(R"(math with="file:2"" disc.tif")").arguments.at("with"), R"(file:2" disc.tif)");
}

TEST(StepText, AnyValueReadsBack) {
  constexpr std::string_view kLetters = "a=\"\" \t\\,:\xC2";
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string value(random() % 7, ' ');
    for (char& letter : value) letter = kLetters[random() % kLetters.size()];
    const Step step{"math", {{"op", "add"}, {"with", value}}, "a b", "c", {1}, round % 2 == 0};
    EXPECT_EQ(parseStep(formatStep(step)), step) << formatStep(step);
  }
}

TEST(StepText, RefusalsSayWhatWouldDo) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" ", "NAME KEY=VALUE"},
      {"gausian sigma=2", "Did you mean 'gaussian'?"},
      {"gaussian sgima=2", "'sgima'. Did you mean 'sigma'? Allowed: sigma, as, from, channels, enabled."},
      {"gaussian channel=0", "Did you mean 'channels'?"},
      {"gaussian sigma = 2", "'sigma' is not KEY=VALUE"},
      {"gaussian sigma=1 Sigma=2", "sigma is given twice"},
      {"gaussian sigma=-1", "from 0 to"},
      {"gaussian channels=0,x", "channels=0,2"},
      {"gaussian channels=-1", "channels=0,2"},
      {"gaussian enabled=maybe", "true, false"},
      {"math with=\"file:a b", "not closed"},
      {"project method=maen", "Did you mean 'mean'?"},
  };
  for (const auto& [step, advice] : cases) EXPECT_THAT(verdictOn({step}), HasSubstr(advice)) << step;
}

TEST(RecipeCheck, NamesReferBackwardsOnly) {
  EXPECT_EQ(verdictOn({"gaussian as=blur", "math op=subtract from=source with=blur:0"}), "accepted");
  EXPECT_THAT(verdictOn({"gaussian as=blur", "median from=blurr"}),
              ::testing::AllOf(HasSubstr("Step 2 (median)"), HasSubstr("Did you mean 'blur'?")));
  EXPECT_THAT(verdictOn({"math with=later", "gaussian as=later"}), HasSubstr("no earlier step has as=later"));
  EXPECT_THAT(verdictOn({"gaussian as=self from=self"}), HasSubstr("no earlier step has as=self"));
}

TEST(RecipeCheck, ANameMeansOneThing) {
  EXPECT_THAT(verdictOn({"gaussian as=a", "median as=a"}), HasSubstr("already has as=a"));
  for (const std::string name : {"source", "Source", "file", "a:1"}) {
    EXPECT_THAT(verdictOn({"gaussian as=" + name}), HasSubstr("as cannot be '" + name + "'"));
  }
}

TEST(RecipeCheck, AStepThatIsOffIsCheckedAndKeepsItsName) {
  EXPECT_EQ(verdictOn({"gaussian as=blur enabled=false", "median from=blur"}), "accepted");
  EXPECT_THAT(verdictOn({"gaussian sigma=wide enabled=false"}), HasSubstr("Step 1 (gaussian)"));
}

}  // namespace
}  // namespace lamina
