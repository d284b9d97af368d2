#pragma once

#include <string>

#include "core/error.h"

namespace lamina::testing {

/// The message of the exception that `action` throws, or "accepted".
template <class Exception = UsageError, class Action>
std::string refusalOf(const Action& action) {
  try {
    action();
  } catch (const Exception& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace lamina::testing
