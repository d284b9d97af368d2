#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "core/text.h"
#include "ops/operation.h"

namespace lamina::cli {
namespace {

constexpr std::string_view kManualPreamble = R"(# Operations

<!-- Written by `lamina-cli ops --markdown` from the declarations in ops/. Edit those, not this page. -->

A step is written `NAME KEY=VALUE ...`. A value with spaces goes in double quotes.

    lamina-cli run cells.tif -o spots.tif --step 'gaussian sigma=0,8,8 as=background' \
      --step 'math op=subtract from=source with=background' --step 'threshold method=otsu'

## Rules for all steps

| Key | Meaning |
|---|---|
| `as=NAME` | Names the step's result. |
| `from=NAME` | Works on that earlier result instead of the step before. `source` is the file. |
| `channels=0,2` | Changes only these channels, counted from 0. For steps that keep the shape and the type. One that makes float32 of grey values converts the other channels too. |
| `enabled=false` | Switches the step off: it hands its input on, and its name stands for that. |

- A step works on each channel and time point by itself.
- A **size** is one value for all axes, or `z,y,x`: `0,2,2` works slice by slice. It is in pixels, or physical
  with a unit, as in `0.5um`, which suits voxels that are not cubes. A box's radius rounds to the nearest pixel.
- An **image** is `source` or a step's name, with a channel if only one is meant (`source:1`), or `file:PATH`.
- An axis of length 1 is left alone, so a single slice is treated as 2D. Edges repeat the nearest voxel.
- The result keeps the input's type unless the operation says otherwise. It is rounded to nearest, ties to
  even, and saturated. NaN becomes 0 in an integer.
- Arithmetic is done on uint8, uint16, int16 and float32. A step converts any other type first, and says so.
- Reductions, histograms and rank filters skip NaN, and give it only where nothing else is left. The median of
  an even count is the mean of the middle two.
- A mask is uint8, with 255 for foreground and 0 for the rest. NaN is never foreground.
- On one device the result is the same bit for bit, whatever the memory budget, unless `deconvolve` says
  that it has chosen blocks. The CPU and the GPU agree
  exactly where the maths is exact, and otherwise within 1 grey level for integers and 1e-4 of the data's range
  for floats. Float32 carries seven digits, so where a result's range is under a hundredth of the input's values,
  the bound is 2e-6 of those values instead.
)";

bool isLimit(double bound) {
  return std::abs(bound) < std::numeric_limits<double>::max();
}

/// "size, 0 to 100 pixels".
std::string describeAllowed(const Parameter& parameter) {
  if (parameter.type == ParameterType::Choice) return join(parameter.choices, ", ");
  if (parameter.type == ParameterType::Flag) return "true, false";
  const auto [low, high] = parameter.limits;
  std::string text(nameOf(parameter.type));
  if (!isLimit(low) && !isLimit(high)) return text;
  text += !isLimit(high)  ? concat(", at least ", low)
          : !isLimit(low) ? concat(", at most ", high)
                          : concat(", ", low, " to ", high);
  const bool length = parameter.type == ParameterType::Size && parameter.size_meaning != SizeMeaning::Factor;
  return length ? text + " pixels" : text;
}

std::string describeMeaning(const Parameter& parameter) {
  std::string text = parameter.help;
  if (parameter.required) text += " Required.";
  if (!parameter.instead_of.empty()) text += concat(" In place of ", parameter.instead_of, ".");
  if (!parameter.depends_on.empty()) {
    text += concat(" Only where ", parameter.depends_on, " is one of ", join(parameter.only_for, ", "), ".");
  }
  return text;
}

/// As many lines as it takes, each with `indent` spaces before it.
std::string wrapText(std::string_view text, std::size_t indent) {
  constexpr std::size_t kColumns = 80;
  std::string lines;
  std::string line;
  for (const std::string_view word : split(text, ' ')) {
    if (!line.empty() && line.size() + 1 + word.size() > kColumns) lines += std::exchange(line, {}) + '\n';
    line.append(line.empty() ? indent : 1, ' ').append(word);
  }
  return lines + line + '\n';
}

std::string operationAsText(const Operation& operation) {
  std::string text = concat("\n  ", operation.name, "\n", wrapText(operation.help, 4));
  for (const Parameter& parameter : operation.parameters) {
    text += wrapText(
        concat(parameter.name, "=", parameter.default_text, "  (", describeAllowed(parameter), ")"), 4);
    text += wrapText(describeMeaning(parameter), 8);
  }
  return text;
}

std::string tableRow(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) {
    row += ' ';
    for (const char letter : cell) row += letter == '|' ? "\\|" : std::string(1, letter);
    row += " |";
  }
  return row + '\n';
}

std::string operationAsMarkdown(const Operation& operation) {
  std::string text = concat("\n### `", operation.name, "`: ", operation.title, "\n\n", operation.help, "\n");
  if (!operation.other_names.empty())
    text += concat("\nAlso known as: ", join(operation.other_names, ", "), ".\n");
  if (!operation.parameters.empty()) text += "\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n";
  for (const Parameter& parameter : operation.parameters) {
    const std::string& fallback = parameter.default_text;
    text += tableRow({concat("`", parameter.name, "`"), describeAllowed(parameter),
                      fallback.empty() ? "" : concat("`", fallback, "`"), describeMeaning(parameter)});
  }
  return text;
}

/// Every operation as `describe` has it, group by group, each after `heading_mark` and the group's name.
std::string listByGroup(std::string_view heading_mark, std::string (*describe)(const Operation&)) {
  std::vector<std::string> groups;
  std::string text;
  for (const Operation& first : operations()) {
    if (std::ranges::find(groups, first.group) != groups.end()) continue;
    groups.push_back(first.group);
    text += concat("\n", heading_mark, first.group, "\n");
    for (const Operation& operation : operations()) {
      if (operation.group == first.group) text += describe(operation);
    }
  }
  return text;
}

Json parameterAsJson(const Parameter& parameter) {
  Json json = {{"name", parameter.name},
               {"label", parameter.label},
               {"help", parameter.help},
               {"type", nameOf(parameter.type)},
               {"default", parameter.default_text.empty() ? Json() : Json(parameter.default_text)},
               {"required", parameter.required}};
  if (isLimit(parameter.limits.low)) json["minimum"] = jsonNumber(parameter.limits.low);
  if (isLimit(parameter.limits.high)) json["maximum"] = jsonNumber(parameter.limits.high);
  if (!parameter.choices.empty()) json["choices"] = parameter.choices;
  if (!parameter.instead_of.empty()) json["instead_of"] = parameter.instead_of;
  if (!parameter.depends_on.empty()) json["only_for"][parameter.depends_on] = parameter.only_for;
  return json;
}

Json operationsAsJson() {
  Json list = Json::array();
  for (const Operation& operation : operations()) {
    Json parameters = Json::array();
    for (const Parameter& parameter : operation.parameters) parameters.push_back(parameterAsJson(parameter));
    list.push_back({{"name", operation.name},
                    {"title", operation.title},
                    {"group", operation.group},
                    {"help", operation.help},
                    {"other_names", operation.other_names},
                    {"parameters", std::move(parameters)}});
  }
  return list;
}

}  // namespace

void ops(OpsFormat format, Console& console) {
  if (format == OpsFormat::Json) {
    console.print(jsonText(operationsAsJson()));
  } else if (format == OpsFormat::Markdown) {
    console.print(concat(kManualPreamble, listByGroup("## ", operationAsMarkdown)));
  } else {
    console.print(
        "A step is written NAME KEY=VALUE ...; defaults follow the '=' below.\n"
        "A size is one value or z,y,x, in pixels or with a unit: 2, 0,2,2 or 0.5um.\n"
        "Every step also takes as=NAME, from=NAME, channels=0,2 and enabled=false.\n" +
        listByGroup("", operationAsText));
  }
}

}  // namespace lamina::cli
