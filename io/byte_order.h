#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>

#include "core/plane_view.h"

namespace lamina::io {

/// The number whose bytes are at `bytes`, which need not be aligned.
template <class T>
T loadNumber(const void* bytes, std::endian order) {
  std::array<std::byte, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

template <class T>
void storeNumber(void* bytes, T value, std::endian order) {
  const T ordered = loadNumber<T>(&value, order);
  std::memcpy(bytes, &ordered, sizeof(T));
}

template <class T>
void appendNumber(std::string& bytes, T value, std::endian order = std::endian::native) {
  bytes.resize(bytes.size() + sizeof(T));
  storeNumber(&bytes[bytes.size() - sizeof(T)], value, order);
}

/// Turns samples from `order` to the host's order, or back.
void convertByteOrder(const PlaneView& plane, std::endian order);

}  // namespace lamina::io
