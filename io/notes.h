#pragma once

#include <string>

#include "core/stack_info.h"
#include "io/key_values.h"

namespace lamina::io {

/// What few formats have fields for: the kind, the recipe, and each channel's name, colours and display
/// range. A writer keeps these wherever its format has room for free text. Keys are plain words that begin
/// with "lamina_"; values are any UTF-8.
KeyValues notesOn(const StackInfo& info, const std::string& recipe);

/// Puts back what notesOn() kept, if `notes` has it and `info` does not contradict it. Other keys are passed
/// over.
void applyNotes(const KeyValues& notes, StackInfo& info, std::string& recipe);

}  // namespace lamina::io
