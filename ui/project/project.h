#pragma once

#include "regions/region.h"
#include "ui/files/input.h"
#include "ui/view/view_state.h"

namespace lamina::ui {

/// All that it takes to go on with a stack where the user left off. It holds no voxels.
struct Project {
  /// The paths are absolute. That of a folder ends with a separator.
  Input source{};
  /// Of the source's series, to tell whether it is still the same stack.
  std::optional<Shape> shape{};
  Recipe recipe{};
  /// How many of the steps the picture has been through. Without it, all.
  std::optional<Index> steps_shown{};
  /// Without one, the stack opens as it would by itself.
  std::optional<ViewState> view{};
  regions::Regions regions{};
  /// For an autosave: the project whose unsaved work it is, if that has a file.
  std::filesystem::path autosave_of{};
};

inline constexpr std::string_view kProjectSuffix = ".lamina";

bool isProjectName(const std::filesystem::path& path);

/// The text of a project file in `folder`. With no folder, all paths are written in full. Throws UsageError
/// if the recipe could not run.
std::string projectToJson(const Project& project, const std::filesystem::path& folder);
/// Throws Error, which names the file and what is wrong with it. It does not look for the source.
Project loadProject(const std::filesystem::path& path);
/// Replaces the file if there is one. Throws Error.
void saveProject(const Project& project, const std::filesystem::path& path);

}  // namespace lamina::ui
