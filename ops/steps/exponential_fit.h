#pragma once

#include <vector>

namespace lamina::steps {

/// The curve a exp(-b i) + c that is nearest to `values` by least squares, at each index i. Values that are
/// not finite play no part. With fewer than three others, `values` themselves are the answer.
std::vector<double> fitExponential(const std::vector<double>& values);

}  // namespace lamina::steps
