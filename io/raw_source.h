#pragma once

#include <memory>
#include <string>

#include "io/raw_format.h"
#include "io/source.h"

namespace lamina::io {

class File;
class Opening;

/// The bytes from one index to the next along each axis of an array without gaps. `axes` is as in RawLayout.
Shape stepsOf(Shape shape, SampleType type, std::string_view axes);

/// `axes` without Y and X.
std::string planeOrderOf(std::string axes);

/// How many planes of such an array lie within its first `bytes`.
Index countWholePlanes(const StackInfo& info, const std::string& axes, Index bytes);

/// For an array that should end its file: warns if a plane or more would fit in what follows it.
void warnOfSurplus(const File& file, const StackInfo& info, Index offset, Opening& opening);

/// A source for such an array. A file that ends too soon is dealt with by Opening::keepWhole.
std::shared_ptr<const Source> openRaw(const std::shared_ptr<const File>& file, StackInfo info,
                                      const RawLayout& layout, Opening& opening);

}  // namespace lamina::io
