#pragma once

#include <functional>

#include "regions/region.h"

class QWidget;

namespace lamina::ui {

/// Asks for a region's name, place and size, and a line's width. It returns at once.
void askAboutRegion(QWidget* owner, const regions::Region& region,
                    const std::function<void(const regions::Region&)>& accepted);

}  // namespace lamina::ui
