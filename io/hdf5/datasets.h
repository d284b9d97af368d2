#pragma once

#include "io/dataset.h"
#include "io/hdf5/archive.h"

namespace lamina::io::hdf5 {

/// A series, before it has a source.
struct Image {
  std::string name{};
  /// One dataset; or one of z, y and x for each channel of each time point, all stored alike.
  std::vector<std::string> paths{};
  /// As for ArrayAxes.
  std::string letters{};
  /// Its lengths may be less than the dataset's.
  StackInfo info{};
  /// Its pyramid, from fine to coarse.
  std::vector<Image> levels{};
};

std::vector<Series> seriesOf(const std::shared_ptr<const Archive>& archive, const std::vector<Image>& images,
                             Opening& opening);

/// What these programs keep in several datasets. Empty for the files of others.
std::vector<Image> imarisImages(const Archive& archive, const std::vector<std::string>& datasets,
                                Opening& opening);
std::vector<Image> bigDataViewerImages(const Archive& archive, const std::vector<std::string>& datasets,
                                       Opening& opening);

}  // namespace lamina::io::hdf5
