#include "pipeline/passes.h"

#include <utility>

#include "pipeline/demand.h"

namespace lamina {

Passes::Passes(Evaluator& evaluator, const Node& result, const Job& job)
    : evaluator_(evaluator), result_(result), job_(job) {
  const Shape& shape = result.info.shape;
  for (Index c = 0; c < shape.c; ++c) total_ += shape.t * (1 + std::ssize(passesBefore(0, c)));
}

Job Passes::prepare(Index t, Index c) {
  for (const Pass& pass : passesBefore(t, c)) {
    const Node& node = *pass.node;
    if (!pass.loads && !summarised_.insert({node.key, pass.t, pass.c}).second) continue;
    const Job share = nextShare(pass.volumes);
    share.report(node.title, 0);
    if (pass.loads) {
      evaluator_.scan(
          node, node.info.shape.volume(pass.t, pass.c), [](const Block&) {}, share);
    } else {
      evaluator_.summary(node, pass.t, pass.c, share);
    }
  }
  return nextShare(1);
}

std::vector<Passes::Pass> Passes::passesBefore(Index t, Index c) const {
  std::set<Place> visited;
  std::vector<Pass> passes;
  collect(result_, t, c, false, visited, passes);
  return passes;
}

void Passes::collect(const Node& node, Index t, Index c, bool cropped, std::set<Place>& visited,
                     std::vector<Pass>& passes) const {
  if (!node.plan || !visited.insert({node.key, t, c}).second) return;
  const Shape& shape = node.info.shape;
  const Node& first = *node.inputs.front();
  const Box slice = shape.volume(t, c).slice(shape.z / 2);
  const bool crops =
      !node.plan->keepsPlaces() && shape.volume(0, 0).voxels() < first.info.shape.volume(0, 0).voxels();
  const auto follow = [&](const InputBox& part) {
    collect(*node.inputs[part.input], part.box.t, part.box.c, cropped || crops, visited, passes);
  };
  if (const std::optional<InputBox> lender = node.borrow(slice)) return follow(*lender);

  const std::optional<Box> grain = node.grainOf(slice);
  const Needs needs = node.plan->needs(grain.value_or(slice));
  std::ranges::for_each(needs.inputs, follow);
  std::ranges::for_each(needs.scanned, follow);
  if (node.plan->summaryScope() != SummaryScope::None && !node.plan->notesSummary()) {
    passes.push_back(summaryOf(node, t, c));
  }

  // A reslice asks for each slice in many bands, and a compressed one is decoded whole for every band.
  if (grain || cropped || crops || shape.z == 1 || needs.scanned.empty()) return;
  const auto& [input, box] = needs.scanned.front();
  if (input == 0 && box.z.size() == first.info.shape.z && fitsInCache(first, box.c)) {
    passes.push_back({.node = &first, .t = box.t, .c = box.c, .loads = true});
  }
}

Passes::Pass Passes::summaryOf(const Node& node, Index t, Index c) const {
  const SummaryScope scope = node.plan->summaryScope();
  Pass pass{&node, t, c};
  if (scope == SummaryScope::Channel || scope == SummaryScope::Stack) {
    pass.t = 0;
    pass.volumes *= result_.info.shape.t;
  }
  if (scope == SummaryScope::TimePoint || scope == SummaryScope::Stack) {
    // The summary is asked of a channel that the step applies to.
    pass.c = node.channels.empty() ? 0 : node.channels.front();
    pass.volumes *= node.channels.empty() ? result_.info.shape.c : std::ssize(node.channels);
  }
  return pass;
}

bool Passes::fitsInCache(const Node& node, Index c) const {
  const SlabPool pool(evaluator_.backend(), 0);
  const Box volume = node.info.shape.volume(0, c);
  // It takes a third of the room at most. The rest is for the pieces of the result and the later steps.
  return 3 * pool.bytesFor({volume, node.info.type}) + Demand(pool).leastToScan(node, volume) <=
         evaluator_.memory().budget_bytes;
}

Job Passes::nextShare(Index volumes) {
  const Index before = std::exchange(done_, done_ + volumes);
  // A global step does all its work before its first slice is written, and then the writing begins at 0.
  return {job_.stop, [this, before, volumes, furthest = std::make_shared<double>()](std::string_view what,
                                                                                    double fraction) {
            *furthest = std::max(*furthest, fraction);
            const double passes = static_cast<double>(before) + *furthest * static_cast<double>(volumes);
            job_.report(what, std::min(passes / static_cast<double>(total_), 1.0));
          }};
}

}  // namespace lamina
