#pragma once

#include "io/arrays/array_header.h"
#include "io/dataset.h"
#include "io/hdf5/archive.h"

namespace lamina::io::hdf5 {

/// How a dataset is stored. Lists have a value for each dimension, slowest first.
struct Storage {
  std::vector<Index> lengths{};
  /// Empty unless it is stored in chunks. None is longer than the dataset.
  std::vector<Index> chunk{};
  /// Nothing unless it holds plain numbers.
  std::optional<TypeCode> code{};
  /// Where it lies, if that is in one piece and as `code` says.
  std::optional<Index> offset{};
};

Storage storageOf(const Archive& archive, const std::string& path);

/// A series, before it has a source.
struct Image {
  std::string name{};
  /// One dataset; or one of z, y and x for each channel of each time point, all stored alike.
  std::vector<std::string> paths{};
  /// As for ArrayAxes.
  std::string letters{};
  /// Its lengths may be less than the dataset's.
  StackInfo info{};
};

std::vector<Series> seriesOf(const std::shared_ptr<const Archive>& archive, const std::vector<Image>& images,
                             Opening& opening);

/// What these programs keep in several datasets. Empty for the files of others.
std::vector<Image> imarisImages(const Archive& archive, const std::vector<std::string>& datasets,
                                Opening& opening);
std::vector<Image> bigDataViewerImages(const Archive& archive, const std::vector<std::string>& datasets,
                                       Opening& opening);

}  // namespace lamina::io::hdf5
