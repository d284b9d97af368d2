#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "core/stack_info.h"
#include "pipeline/json_values.h"

// What the commands' --json results have in common.
namespace lamina::cli {

using Json = nlohmann::ordered_json;

inline Json stackToJson(const StackInfo& info) {
  const Shape& shape = info.shape;
  const auto& [spacing, unit, frame_interval_s] = info.calibration;
  Json json;
  json["shape"] = {shape.t, shape.c, shape.z, shape.y, shape.x};
  json["dtype"] = nameOf(info.type);
  json["spacing"] = spacing.z || spacing.y || spacing.x
                        ? Json{valueOrNull(spacing.z), valueOrNull(spacing.y), valueOrNull(spacing.x)}
                        : Json();
  json["unit"] = unit ? Json(nameOf(*unit)) : Json();
  json["frame_interval_s"] = valueOrNull(frame_interval_s);
  json["kind"] = nameOf(info.kind);
  return json;
}

}  // namespace lamina::cli
