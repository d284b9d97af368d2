#pragma once

#include "ui/project/fields.h"
#include "ui/view/view_state.h"

namespace lamina::ui {

/// A view as a project file has it. The series is the source's to give.
void describeView(Fields& fields, ViewState& view);

}  // namespace lamina::ui
