#include "io/arrays/raw.h"

#include "io/limits.h"
#include "io/opening.h"
#include "io/raw_source.h"

namespace lamina::io {

Dataset openRawFile(const std::shared_ptr<const File>& file, const RawFormat& format, Opening& opening) {
  const std::string text = formatRawFormat(format);
  StackInfo info{.shape = format.shape, .type = format.type};
  Shape& shape = info.shape;
  const Index stored_bytes = std::max<Index>(file->size() - format.layout.offset, 0);
  const Index slice_bytes = checkedProduct({shape.t, shape.c, shape.y, shape.x, sampleBytes(info.type)});
  if (shape.z == 0) shape.z = std::max<Index>(stored_bytes / std::max<Index>(slice_bytes, 1), 1);

  const Index needed_bytes = checkedProduct({shape.z, slice_bytes});
  if (needed_bytes > stored_bytes && !opening.allowsPartial()) {
    throw file->error("is truncated, or is not ", text, ": that takes ", needed_bytes, " bytes, and it has ",
                      stored_bytes,
                      ". Check the size and type, or give --allow-partial to open what is whole.");
  }
  if (needed_bytes < stored_bytes) {
    opening.warn(aboutFile(file->path(), stored_bytes - needed_bytes,
                           " bytes are left over when it is read as ", text,
                           ". Check the size, the type and the offset."));
  }
  return {.format = "Raw",
          .series = {{.source = openRaw(file, std::move(info), format.layout, opening)}},
          .metadata = "Read as " + text};
}

}  // namespace lamina::io
