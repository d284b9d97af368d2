#include "pipeline/preview/locate.h"

#include <cmath>
#include <unordered_map>

namespace lamina::preview {

std::vector<Zyx<Index>> locateObjects(Evaluator& evaluator, const Node& labels,
                                      const std::vector<SoughtObject>& objects, const Job& job) {
  if (objects.empty()) return {};
  if (labels.info.type != SampleType::UInt32) throw Error("Only the objects of labels can be corrected.");
  Box area = objects.front().bounds;
  std::unordered_map<std::uint32_t, std::size_t> places;
  for (std::size_t place = 0; place < objects.size(); ++place) {
    places.emplace(objects[place].label, place);
    for (Range Box::*axis : {&Box::z, &Box::y, &Box::x}) {
      const Range more = objects[place].bounds.*axis;
      area.*axis = {std::min((area.*axis).begin, more.begin), std::max((area.*axis).end, more.end)};
    }
  }

  std::vector<Zyx<Index>> nearest(objects.size());
  std::vector<double> distances(objects.size(), HUGE_VAL);
  const auto search = [&](Index z, const PlaneView& plane) {
    for (Index y = area.y.begin; y < area.y.end; ++y) {
      const auto* row = plane.row<std::uint32_t>(y - area.y.begin);
      for (Index x = area.x.begin; x < area.x.end; ++x) {
        const std::uint32_t label = row[x - area.x.begin];
        const auto found = label == 0 ? places.end() : places.find(label);
        if (found == places.end()) continue;
        const Zyx<double>& centre = objects[found->second].centroid;
        const double distance = std::hypot(z - centre.z, y - centre.y, x - centre.x);
        if (distance >= distances[found->second]) continue;
        distances[found->second] = distance;
        nearest[found->second] = {z, y, x};
      }
    }
  };
  evaluator.read(labels, area, search, job);

  std::vector<Zyx<Index>> voxels;
  for (std::size_t place = 0; place < objects.size(); ++place) {
    if (std::isfinite(distances[place])) voxels.push_back(nearest[place]);
  }
  return voxels;
}

}  // namespace lamina::preview
