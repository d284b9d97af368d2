#pragma once

#include <pugixml.hpp>

#include "io/lif/images.h"

namespace lamina::io::lif {

/// Image::channels for an <Image>.
std::vector<StoredChannel> readChannels(const File& file, pugi::xml_node image);

}  // namespace lamina::io::lif
