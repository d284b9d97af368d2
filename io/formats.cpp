#include "io/formats.h"

#include "io/arrays/metaimage.h"
#include "io/arrays/mrc.h"
#include "io/arrays/nifti.h"
#include "io/arrays/npy.h"
#include "io/arrays/nrrd.h"
#include "io/czi/czi.h"
#include "io/dicom/dicom.h"
#include "io/hdf5/hdf5.h"
#include "io/lif/lif.h"
#include "io/nd2/nd2.h"
#include "io/picture/picture.h"
#include "io/sequence/sequence.h"
#include "io/tiff/tiff.h"
#include "io/zarr/zarr.h"

namespace lamina::io {

std::span<const Reader> readers() {
  static const std::vector<Reader> kReaders = {
      // The first bytes of a DICOM file are free, and often look like a TIFF's.
      {.open_file = openMarkedDicom},
      {.patterns = "*.tif *.tiff *.btf *.tf2 *.tf8 *.lsm *.stk", .open_file = tiff::openTiff},
      {.patterns = "*.ome", .open_file = tiff::openOmeCompanion},
      {.patterns = "*.czi", .open_file = czi::openCzi},
      {.patterns = "*.lif *.lof", .open_file = lif::openLif},
      {.patterns = "*.nd2", .open_file = nd2::openNd2},
      {.patterns = "*.png *.jpg *.jpeg *.bmp *.pgm *.ppm *.webp *.jp2 *.j2k",
       .open_file = picture::openPicture},
      {.patterns = "*.h5 *.hdf5 *.hdf *.he5 *.nxs *.ims", .open_file = openHdf5},
      {.patterns = "zarr.json .zattrs .zarray", .open_file = openZarrByFile, .open_set = openZarr},
      {.patterns = "*.npy", .open_file = openNpy},
      {.patterns = "*.nrrd *.nhdr", .open_file = openNrrd},
      // These have weak signatures or none, so they come after the others.
      {.patterns = "*.dcm *.dicom *.ima DICOMDIR", .open_file = openDicom, .open_set = openDicomSet},
      {.patterns = "*.nii *.nii.gz *.hdr *.img", .open_file = openNifti},
      {.patterns = "*.mha *.mhd", .open_file = openMetaImage},
      {.patterns = "*.mrc *.mrcs *.map *.map.gz *.rec *.st *.ali *.ccp4", .open_file = openMrc},
      {.patterns = "*.raw"},
      // It takes any folder, so it comes last.
      {.open_set = sequence::openSequence},
  };
  return kReaders;
}

std::span<const Writer> writers() {
  static const std::vector<Writer> kWriters = {
      {"ImageJ TIFF", ".tif .tiff", tiff::saveTiff},
      {"OME-TIFF", ".ome.tif .ome.tiff", tiff::saveOmeTiff},
      {"OME-Zarr", ".ome.zarr .zarr", saveZarr},
      {"MRC", ".mrc .mrcs .map .rec", saveMrc},
      {"NIfTI", ".nii", saveNifti},
      {"Compressed NIfTI", ".nii.gz", saveNifti},
      {"NRRD", ".nrrd", saveNrrd},
      {"PNG", ".png", picture::savePng},
  };
  return kWriters;
}

std::optional<Dataset> openByContent(const std::shared_ptr<const File>& file, Opening& opening) {
  for (const Reader& reader : readers()) {
    if (reader.open_file == nullptr) continue;
    if (std::optional<Dataset> dataset = reader.open_file(file, opening)) return dataset;
  }
  return std::nullopt;
}

}  // namespace lamina::io
