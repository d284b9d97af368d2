#pragma once

#include "io/notes.h"

namespace lamina::io {

/// notesOn(), and what a header that must state a voxel size cannot say: that it is unknown, or has no unit.
/// A writer then states a size of 1, or 0.
KeyValues arrayNotesOn(const StackInfo& info, const std::string& recipe);
/// Other programs copy notes along with a header, so those that contradict `info` are passed over.
void applyArrayNotes(const KeyValues& notes, StackInfo& info, std::string& recipe);

/// Any text as printable ASCII without '&', with "%XX" for the rest.
std::string escapeNote(std::string_view text);
std::string unescapeNote(std::string_view text);

/// One line of ASCII: "key=value&key=value".
std::string packNotes(const KeyValues& notes);
KeyValues unpackNotes(std::string_view text);

}  // namespace lamina::io
