#include "io/arrays/array_notes.h"

#include <charconv>

#include "core/text.h"

namespace lamina::io {
namespace {

constexpr Zyx<std::string_view> kUnknownSizeKeys = {"lamina_depth", "lamina_height", "lamina_width"};

}  // namespace

KeyValues arrayNotesOn(const StackInfo& info, const std::string& recipe) {
  KeyValues notes = notesOn(info, recipe);
  const auto& [spacing, unit, frame_interval_s] = info.calibration;
  for (int axis = 0; axis < 3; ++axis) {
    if (!spacing[axis]) notes.entries.emplace(kUnknownSizeKeys[axis], "unknown");
  }
  if (!unit) notes.entries["lamina_unit"] = "unknown";
  if (frame_interval_s) notes.entries["lamina_interval_s"] = formatNumber(*frame_interval_s);
  return notes;
}

void applyArrayNotes(const KeyValues& notes, StackInfo& info, std::string& recipe) {
  if (!notes.has("lamina_kind")) return;
  Calibration calibration = info.calibration;
  applyNotes(notes, info, recipe);
  if (isFloat(info.type)) info.kind = StackKind::Intensity;
  // Once another program has set one of the sizes, the 1s beside it are meant too.
  const bool as_written = std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    const double size = calibration.spacing[axis].value_or(0);
    return !notes.has(kUnknownSizeKeys[axis]) || size == 0 || size == 1;
  });
  const bool unit_as_written =
      !notes.has("lamina_unit") || calibration.unit.value_or(Unit::Angstrom) == Unit::Angstrom;
  if (as_written && unit_as_written) {
    for (int axis = 0; axis < 3; ++axis) {
      if (notes.has(kUnknownSizeKeys[axis])) calibration.spacing[axis].reset();
    }
    if (notes.has("lamina_unit")) calibration.unit.reset();
  }
  if (!calibration.frame_interval_s) calibration.frame_interval_s = notes.number("lamina_interval_s");
  info.calibration = calibration;
}

std::string escapeNote(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto code = static_cast<unsigned char>(text[i]);
    const bool outer_space = code == ' ' && (i == 0 || i + 1 == text.size());
    if (code < ' ' || code > '~' || code == '%' || code == '&' || code == '\\' || outer_space) {
      escaped += {'%', kDigits[code / 16], kDigits[code % 16]};
    } else {
      escaped += text[i];
    }
  }
  return escaped;
}

std::string unescapeNote(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto code = static_cast<unsigned char>(text[i]);
    if (code == '%' && i + 2 < text.size()) {
      std::from_chars(text.data() + i + 1, text.data() + i + 3, code, 16);
      i += 2;
    }
    plain += static_cast<char>(code);
  }
  return plain;
}

std::string packNotes(const KeyValues& notes) {
  std::string text;
  for (const auto& [key, value] : notes.entries)
    text += concat(text.empty() ? "" : "&", key, "=", escapeNote(value));
  return text;
}

KeyValues unpackNotes(std::string_view text) {
  KeyValues notes;
  for (const std::string_view note : split(trim(text), '&')) {
    const std::size_t middle = note.find('=');
    if (middle == std::string_view::npos) continue;
    notes.entries.emplace(note.substr(0, middle), unescapeNote(note.substr(middle + 1)));
  }
  return notes;
}

}  // namespace lamina::io
