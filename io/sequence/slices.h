#pragma once

#include <filesystem>

#include "io/save.h"

namespace lamina::io {
class AtomicFile;
}

namespace lamina::io::sequence {

/// Writes a stack, which may be one plane, into a file. Several threads may call it at once.
using FileWriter = void (*)(AtomicFile& file, const StackInfo& info, const VolumeFeed& feed,
                            const SaveOptions& options);

/// Whether the name has a place for a number, as slice_%04d.png has.
bool numbersSlices(const std::filesystem::path& path);

/// `path` with the number in that place, if it has one.
std::filesystem::path numberedPath(const std::filesystem::path& path, Index number);

/// Saves one file, or one for each plane if the name numbers slices. Those count z from 0, have _c0 and _t0
/// before the suffix where needed, and get their names together, when all are written.
void saveFileOrSlices(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
                      const SaveOptions& options, FileWriter write);

}  // namespace lamina::io::sequence
