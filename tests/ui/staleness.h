#pragma once

#include <gtest/gtest.h>

#include "pipeline/preview/reports.h"

// Whether a viewer that has been through many changes has what one without a past works out. Both are at
// rest.
namespace lamina::testing {

/// Every voxel of the pictures, or else that both have failed.
::testing::AssertionResult sameFrames(const preview::Frame& actual, const preview::Frame& fresh);
/// What the steps have found, and their tables. With `may_be_outdated`, what is marked so is passed over.
::testing::AssertionResult sameFindings(const preview::Outline& actual, const preview::Outline& fresh,
                                        bool may_be_outdated);

}  // namespace lamina::testing
