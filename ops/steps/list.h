#pragma once

#include "ops/operation.h"

// The declaration of every operation. Each is defined in a file of this folder, and listed in list.cpp.
namespace lamina::steps {

Operation gaussian();
Operation mean();
Operation median();
Operation minimum();
Operation maximum();
Operation open();
Operation close();
Operation topHat();
Operation subtractBackground();
Operation removeOutliers();
Operation unsharp();
Operation dog();
Operation gradient();
Operation laplacian();
Operation nonLocalMeans();
Operation clahe();

Operation clear();
Operation convert();
Operation math();
Operation mergeChannels();
Operation flatField();
Operation bleachCorrect();

Operation crop();
Operation bin();
Operation resample();
Operation flip();
Operation rotate();
Operation reslice();
Operation section();
Operation project();

Operation align();
Operation deconvolve();

Operation threshold();
Operation localThreshold();
Operation fillHoles();
Operation label();
Operation distance();
Operation splitObjects();
Operation segmentNuclei();
Operation findSpots();

Operation filterObjects();
Operation editObjects();
Operation expandLabels();
Operation measure();

}  // namespace lamina::steps
