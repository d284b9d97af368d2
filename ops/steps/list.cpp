#include "ops/steps/list.h"

namespace lamina {

const std::vector<Operation>& operations() {
  // clang-format off
  static const std::vector<Operation> list = {
      steps::gaussian(),
      steps::mean(),
      steps::median(),
      steps::minimum(),
      steps::maximum(),
      steps::open(),
      steps::close(),
      steps::topHat(),
      steps::subtractBackground(),
      steps::removeOutliers(),
      steps::unsharp(),
      steps::dog(),
      steps::gradient(),
      steps::laplacian(),
      steps::nonLocalMeans(),
      steps::clahe(),

      steps::convert(),
      steps::math(),
      steps::clear(),
      steps::mergeChannels(),
      steps::flatField(),
      steps::bleachCorrect(),

      steps::crop(),
      steps::bin(),
      steps::resample(),
      steps::flip(),
      steps::rotate(),
      steps::reslice(),
      steps::section(),
      steps::project(),

      steps::align(),
      steps::deconvolve(),

      steps::threshold(),
      steps::localThreshold(),
      steps::fillHoles(),
      steps::label(),
      steps::distance(),
      steps::splitObjects(),
      steps::segmentNuclei(),
      steps::findSpots(),

      steps::filterObjects(),
      steps::editObjects(),
      steps::expandLabels(),
      steps::measure(),
  };
  // clang-format on
  return list;
}

}  // namespace lamina
