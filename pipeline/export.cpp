#include "pipeline/export.h"

namespace lamina {

void exportStack(Evaluator& evaluator, const Node& node, const std::filesystem::path& path,
                 const io::SaveOptions& options, const Job& job) {
  const Shape& shape = node.info.shape;
  Index planes_done = 0;
  const io::VolumeFeed feed = [&](Index t, Index c, const PlaneVisitor& write) {
    const auto visit = [&](Index z, const PlaneView& plane) {
      write(z, plane);
      job.report("save", static_cast<double>(++planes_done) / static_cast<double>(shape.planes()));
    };
    evaluator.read(node, shape.volume(t, c), visit, job.silent());
  };
  job.report("save", 0);
  io::save(path, node.info, feed, options);
}

}  // namespace lamina
