#pragma once

namespace lamina::ui {

/// Throws Error where Qt would end the program rather than fail to make an OpenGL context.
void checkOpenGlCanBeTried();

}  // namespace lamina::ui
