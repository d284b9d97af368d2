#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string_view>
#include <vector>

#include "core/box.h"
#include "core/text.h"

namespace lamina::io::tiff {

/// The children with that name, whatever their namespace prefix.
inline std::vector<pugi::xml_node> childrenOf(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view full = child.name();
    if (full.substr(full.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

/// The first of them, or an empty node.
inline pugi::xml_node childOf(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = childrenOf(parent, name);
  return found.empty() ? pugi::xml_node() : found.front();
}

// pugixml's own conversions depend on the locale.
inline std::optional<double> numberOf(pugi::xml_node node, const char* attribute) {
  return parseNumber(trim(node.attribute(attribute).value()));
}

inline Index integerOf(pugi::xml_node node, const char* attribute, Index fallback) {
  return parseInteger(trim(node.attribute(attribute).value())).value_or(fallback);
}

}  // namespace lamina::io::tiff
