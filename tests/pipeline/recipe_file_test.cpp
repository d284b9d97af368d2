#include "pipeline/recipe_file.h"

#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <sstream>

#include "core/text.h"
#include "io/utf8_path.h"
#include "ops/operation.h"
#include "tests/support/environment.h"
#include "tests/support/refusal.h"

namespace lamina {
namespace {

using ::testing::HasSubstr;

std::string contentsOf(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

std::string withSteps(std::string_view steps) {
  return concat(R"({"lamina_recipe": 1, "steps": [)", steps, "]}");
}

Recipe recipeOfSteps(const std::vector<std::string>& steps) {
  Recipe recipe;
  for (const std::string& step : steps) recipe.steps.push_back(parseStep(step));
  return recipe;
}

Recipe addingFile(const std::filesystem::path& path) {
  return {{{.op = "math", .arguments = {{"op", "add"}, {"with", "file:" + io::toUtf8(path)}}}}};
}

// Users' recipes must open for ever: never edit this fixture to make the test pass.
TEST(RecipeFile, VersionOneAlwaysOpens) {
  EXPECT_EQ(
      loadRecipe(LAMINA_RECIPES "/version-1.json"),
      recipeOfSteps(
          {"median radius=0,1,1 shape=box channels=0,2 as=clean", "gaussian sigma=2,0.5,0.5um as=background",
           "math op=subtract with=background from=clean", "math op=multiply value=1.5 enabled=false",
           "math op=max with=source:1", "project method=max axis=z", "threshold method=otsu below=false"}));
}

// An unknown operation, key or choice is refused, so none of these can be renamed unnoticed.
TEST(RecipeFile, EveryStepOfVersionOneAlwaysOpens) {
  EXPECT_EQ(loadRecipe(LAMINA_RECIPES "/version-1-every-step.json").steps.size(), 111);
}

TEST(RecipeFile, WritesDefaultsAndPlainNumbersAndFlags) {
  EXPECT_EQ(recipeToJson(recipeOfSteps({"gaussian sigma=0,2,2 as=blur channels=1", "threshold",
                                        "math value=+1e3 from=blur enabled=no"})),
            R"({"lamina_recipe": 1, "steps": [
  {"op": "gaussian", "sigma": "0,2,2", "channels": [1], "as": "blur"},
  {"op": "threshold", "method": "otsu", "below": false},
  {"op": "math", "operator": "add", "value": 1000, "from": "blur", "enabled": false}
]}
)");
  EXPECT_EQ(recipeFromJson(recipeToJson({})), Recipe{});
}

TEST(RecipeFile, NoParameterHasAKeyThatStepsUse) {
  for (const Operation& operation : operations()) {
    for (const Parameter& parameter : operation.parameters) {
      EXPECT_THAT((std::array{"as", "from", "channels", "enabled", "operator"}),
                  ::testing::Not(::testing::Contains(parameter.name)));
    }
  }
}

TEST(RecipeFile, NumbersReadBackExactly) {
  for (const double value : {0.1, -1e-300, 1e300, 1.0 / 3, 0x1p63, 16777217.0}) {
    const Recipe recipe = recipeFromJson(recipeToJson(recipeOfSteps({concat("math value=", value)})));
    EXPECT_EQ(parseNumber(recipe.steps[0].arguments.at("value")), value);
  }
}

TEST(RecipeFile, ASizeIsANumberAStringOrAList) {
  EXPECT_EQ(recipeFromJson(withSteps(R"({"op": "gaussian", "sigma": 1.5}, {"op": "gaussian", "sigma": "2um"},
                                        {"op": "gaussian", "sigma": [0, 2, 2.0], "channels": 1})")),
            recipeOfSteps({"gaussian sigma=1.5", "gaussian sigma=2um", "gaussian sigma=0,2,2 channels=1"}));
}

TEST(RecipeFile, OpensAsAnyEditorSavesIt) {
  const Recipe expected = recipeOfSteps({"gaussian sigma=2µm as=🔬"});
  EXPECT_EQ(recipeFromJson("\xEF\xBB\xBF{\"Lamina_Recipe\": 1,\r\n// a note\r\n"
                           "\"STEPS\": [{\"Op\": \"GAUSSIAN\", \"Sigma\": \"2µm\", \"AS\": \"🔬\"}]}\r\n"),
            expected);
  const std::u16string text =
      u"\uFEFF"
      uR"({"lamina_recipe":1,"steps":[{"op":"gaussian","sigma":"2µm","as":"🔬"}]})";
  for (const int first_shift : {0, 8}) {
    std::string bytes;
    for (const char16_t unit : text) {
      bytes += {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
    }
    EXPECT_EQ(recipeFromJson(bytes), expected);
    EXPECT_EQ(recipeFromJson(bytes.substr(2)), expected);
  }
}

TEST(RecipeFile, RefusalsSayWhatWouldDo) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "not JSON"},
      {"{\"lamina_recipe\": 1,\n\"steps\": [}", "line 2"},
      {"[]", "not a Lamina recipe"},
      {R"({"lamina_recipe": 2, "stages": {}})", "newer Lamina"},
      {R"({"lamina_recipe": 0, "steps": []})", "Allowed: 1."},
      {R"({"lamina_recipe": 1})", "a list of \"steps\""},
      {R"({"lamina_recipe": 1, "step": []})", "Did you mean 'steps'?"},
      {withSteps("3"), "Step 1: A step names its operation"},
      {withSteps(R"({"op": "median"}, {"op": "gausian"})"),
       "Step 2: There is no step called 'gausian'. Did you"},
      {withSteps(R"({"op": "gaussian", "sigmas": 1})"), "Did you mean 'sigma'?"},
      {withSteps(R"({"op": "gaussian", "sigma": -1})"), "from 0 to"},
      {withSteps(R"({"op": "gaussian", "sigma": null})"), "\"sigma\" must be"},
      {withSteps(R"({"op": "gaussian", "sigma": 1e999})"), "overflow"},
      {withSteps(R"({"op": "gaussian", "sigma": 1, "sigma": 2})"), "\"sigma\" is given twice"},
      {withSteps(R"({"op": "math", "op": "add", "value": 2})"), "as \"operator\""},
      {withSteps(R"({"op": "median", "from": "nowhere"})"), "no earlier step"},
      {withSteps("{\"op\": \"gaussian\", \"sigma\": \"2\xB5m\"}"), "UTF-8"},
      {withSteps(std::string(100000, '[') + std::string(100000, ']')), "too many lists within lists"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(testing::refusalOf([&each] { recipeFromJson(each.first); }), HasSubstr(each.second));
  }
}

TEST(RecipeFile, DamageIsRefusedOrReadsAsAValidRecipe) {
  const std::string whole = contentsOf(LAMINA_RECIPES "/version-1.json");
  std::mt19937 random(2);
  for (int round = 0; round < 1000; ++round) {
    std::string bytes = whole;
    bytes[random() % bytes.size()] =
        round % 2 == 0 ? static_cast<char>(random()) : whole[random() % whole.size()];
    Recipe recipe;
    if (testing::refusalOf([&] { recipe = recipeFromJson(bytes); }) != "accepted") continue;
    const std::string json = recipeToJson(recipe);
    EXPECT_EQ(recipeToJson(recipeFromJson(json)), json);
  }
}

TEST(RecipeFile, FilesInItsFolderMoveWithIt) {
  const testing::TemporaryFolder folder;
  const std::filesystem::path top = std::filesystem::canonical(folder.path());
  std::filesystem::create_directories(top / "old" / "dark frames");
  saveRecipe(addingFile(top / "old" / "dark frames" / "a.tif"), top / "old" / "recipe.json", false);
  EXPECT_THAT(contentsOf(top / "old" / "recipe.json"), HasSubstr("\"file:dark frames/a.tif\""));

  std::filesystem::rename(top / "old", top / "new");
  EXPECT_EQ(loadRecipe(top / "new" / "recipe.json"), addingFile(top / "new" / "dark frames" / "a.tif"));
}

TEST(RecipeFile, OtherFilesAreNamedInFull) {
  const testing::TemporaryFolder folder;
  const Recipe in_full = addingFile(std::filesystem::current_path() / "a.tif");
  saveRecipe(addingFile("a.tif"), folder / "recipe.json", false);
  EXPECT_EQ(recipeFromJson(contentsOf(folder / "recipe.json")), in_full);
  EXPECT_EQ(recipeFromJson(recipeToJson(addingFile("a.tif"))), in_full);
}

TEST(RecipeFile, NothingIsReplacedUnasked) {
  const testing::TemporaryFolder folder;
  const std::filesystem::path path = folder / "recipe.json";
  saveRecipe({}, path, false);
  EXPECT_THROW(saveRecipe(recipeOfSteps({"median"}), path, false), Error);
  EXPECT_THROW(saveRecipe(recipeOfSteps({"median from=nowhere"}), path, true), UsageError);
  EXPECT_EQ(loadRecipe(path), Recipe{});
  saveRecipe(recipeOfSteps({"median"}), path, true);
  EXPECT_EQ(loadRecipe(path).steps.size(), 1);
}

TEST(RecipeFile, RefusalsNameTheFile) {
  const testing::TemporaryFolder folder;
  EXPECT_THAT(testing::refusalOf<Error>([&] { loadRecipe(folder / "missing.json"); }),
              HasSubstr("missing.json"));
  for (const char* contents : {"", "gaussian sigma=2", "{}"}) {
    std::ofstream(folder / "notes.txt") << contents;
    EXPECT_THAT(testing::refusalOf([&] { loadRecipe(folder / "notes.txt"); }), HasSubstr("notes.txt"));
  }
}

}  // namespace
}  // namespace lamina
