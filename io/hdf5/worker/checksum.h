#pragma once

#include <cstdint>
#include <string_view>

namespace lamina::io::hdf5 {

/// What HDF5 ends its structures with: Bob Jenkins' lookup3, which the library keeps to itself.
std::uint32_t checksumOf(std::string_view bytes);

}  // namespace lamina::io::hdf5
