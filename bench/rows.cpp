#include "bench/rows.h"

#include <set>

#include "core/text.h"

namespace lamina::bench {

std::vector<StepRow> targetRows() {
  return {
      {"Gaussian 2D, sigma 2", "gaussian sigma=0,2,2", {2, 1.1}},
      {"Gaussian 3D, sigma 2", "gaussian sigma=2", {4, 2}},
      {"Gaussian 3D, sigma 8", "gaussian sigma=8", {11, 5.5}},
      {"Median 3x3", "median radius=0,1,1", {1.25, 0.85}},
      {"Median 5x5", "median radius=0,2,2", {4, 1.8}},
      {"Median 7x7", "median radius=0,3,3", {10, 4}},
      {"Median 15x15", "median radius=0,7,7", {150, 20}},
      {"Median 3x3x3", "median radius=1", {7, 3}},
      {"Median 5x5x5", "median radius=2", {100, 22}},
      {"Maximum 3x3x3", "maximum radius=1", {1.5, 0.85}},
      {"Top-hat 51x51", "top-hat radius=0,25,25", {7, 2.5}},
      {"Rolling ball, radius 25", "subtract-background radius=25"},
      {"Maximum projection", "project method=max", {0.45, 0.37}},
      {"Label, 26-connected", "threshold value=600 | label", {9, 4}},
      {"Measure objects", "threshold value=600 | label | measure", {8, 2}},
      {"Distance transform", "threshold value=600 | distance", {18, 8}},
      // With its margins, the transform is 128 x 1024 x 1024.
      {"Richardson-Lucy x10, 128 slices",
       "crop z=:120 y=:1008 x=:1008 | deconvolve psf=psf iterations=10",
       {85, 50}},
  };
}

std::vector<StepRow> scalingRows() {
  const std::set<std::string> names = {"Gaussian 3D, sigma 2", "Median 3x3x3",    "Maximum projection",
                                       "Label, 26-connected",  "Measure objects", "Distance transform"};
  std::vector<StepRow> rows = targetRows();
  std::erase_if(rows, [&](const StepRow& row) { return !names.contains(row.name); });
  return rows;
}

std::vector<StepRow> sweepRows() {
  std::vector<StepRow> rows;
  const auto add = [&](const std::string& steps) { rows.push_back({"Sweep: " + steps, steps}); };
  for (const char* before : {"convert dtype=uint8 range=0,3500", "convert dtype=int16",
                             "convert dtype=float32", "crop x=0:1021"}) {
    for (const char* step : {"gaussian sigma=2", "median radius=0,1,1", "median radius=0,3,3",
                             "median radius=0,7,7", "top-hat radius=0,25,25", "mean radius=1"}) {
      add(concat(before, " | ", step));
    }
  }
  for (const char* steps : {
           "gaussian sigma=0,1,1",
           "gaussian sigma=0,30,30",
           "median radius=0,4,4",
           "median radius=0,5,5",
           "median radius=0,6,6",
           "median radius=0,8,8",
           "median radius=1,2,2",
           "median radius=3",
           "median radius=0,2,2 shape=ball",
           "median radius=0,4,4 shape=ball",
           "median radius=0,7,7 shape=ball",
           "median radius=2 shape=ball",
           "mean radius=0,5,5 shape=ball",
           "maximum radius=5",
           "maximum radius=3 shape=ball",
           "top-hat radius=0,100,100",
           "top-hat radius=0,25,25 shape=ball",
           "math op=add value=5",
           "math op=sqrt",
           "threshold value=600",
           "project method=std",
           "unsharp sigma=2",
           "laplacian sigma=2",
           "clahe",
           "crop z=:32 | nl-means",
           "rotate angle=30",
           "threshold value=200 | label",
           "threshold value=600 below=true | label",
           "threshold value=600 below=true | label | measure",
           "threshold value=600 below=true | distance",
           "threshold value=3370 below=true | distance",
           "threshold value=600 | fill-holes",
           "threshold value=600 | split",
           "threshold value=600 | label | expand-labels distance=5",
       }) {
    add(steps);
  }
  return rows;
}

}  // namespace lamina::bench
