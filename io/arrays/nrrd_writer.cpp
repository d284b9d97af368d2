#include "io/arrays/array_notes.h"
#include "io/arrays/array_output.h"
#include "io/arrays/nrrd.h"
#include "io/file_error.h"

namespace lamina::io {
namespace {

struct SavedNrrdAxis {
  Index length = 1;
  std::string_view kind{};
  std::string_view label{};
  std::optional<double> step{};
  std::string_view unit{};
};

std::string nrrdAxisFields(const StackInfo& info) {
  const auto& [spacing, unit, frame_interval_s] = info.calibration;
  const std::string_view length_unit = unit ? nameOf(*unit) : "";
  std::vector<SavedNrrdAxis> axes = {{info.shape.x, "domain", "x", spacing.x, length_unit},
                                     {info.shape.y, "domain", "y", spacing.y, length_unit},
                                     {info.shape.z, "domain", "z", spacing.z, length_unit}};
  if (info.shape.c > 1) axes.push_back({info.shape.c, "list", "c"});
  if (info.shape.t > 1)
    axes.push_back({info.shape.t, "time", "t", frame_interval_s, frame_interval_s ? "s" : ""});

  std::string sizes, kinds, labels, spacings, units;
  for (const SavedNrrdAxis& axis : axes) {
    sizes += concat(" ", axis.length);
    kinds += concat(" ", axis.kind);
    labels += concat(" \"", axis.label, "\"");
    spacings += concat(" ", axis.step ? formatNumber(*axis.step) : "nan");
    units += concat(" \"", axis.unit, "\"");
  }
  std::string text =
      concat("dimension: ", axes.size(), "\nsizes:", sizes, "\nkinds:", kinds, "\nlabels:", labels, "\n");
  // Directions are what medical viewers prefer, but they can say nothing of time or of an unknown size.
  if (!spacing.x || !spacing.y || !spacing.z || info.shape.t > 1) {
    return concat(text, "spacings:", spacings, "\nunits:", units, "\n");
  }
  text += concat("space dimension: 3\nspace directions: (", *spacing.x, ",0,0) (0,", *spacing.y, ",0) (0,0,",
                 *spacing.z, ")", info.shape.c > 1 ? " none" : "", "\nspace origin: (0,0,0)\n");
  if (unit)
    text += concat("space units: \"", length_unit, "\" \"", length_unit, "\" \"", length_unit, "\"\n");
  return text;
}

}  // namespace

void saveNrrd(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
              const SaveOptions& options) {
  if (info.type == SampleType::Float16) {
    throw fileError(path, "NRRD cannot hold float16. Save it as .ome.zarr, or end the recipe with ",
                    "'convert dtype=float32'.");
  }
  const std::string_view type = !isFloat(info.type)                ? nameOf(info.type)
                                : info.type == SampleType::Float32 ? "float"
                                                                   : "double";
  std::string header = concat("NRRD0004\ntype: ", type, "\n", nrrdAxisFields(info),
                              "endian: ", std::endian::native == std::endian::big ? "big" : "little",
                              "\nencoding: ", options.compress ? "gzip" : "raw", "\n");
  for (const auto& [key, value] : arrayNotesOn(info, options.recipe).entries) {
    header += concat(key, ":=", escapeNote(value), "\n");
  }
  AtomicFile file(path, options.overwrite);
  file.append(header + "\n");
  appendArray(file, info, feed, {.gzip = options.compress});
  file.commit();
}

}  // namespace lamina::io
