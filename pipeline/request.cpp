#include "pipeline/request.h"

#include <chrono>
#include <utility>

#include "core/text.h"
#include "pipeline/spill_file.h"

namespace lamina {
namespace {

Box wholeSlices(const Node& node, const Box& box) {
  return node.info.shape.volume(box.t, box.c).withZ(box.z);
}

std::string adviceOnMemory(const Node& node) {
  for (const Node* at = &node; at->plan; at = at->inputs.front().get()) {
    if (const std::string_view advice = at->plan->adviceOnMemory(); !advice.empty())
      return concat(" ", advice);
  }
  return {};
}

}  // namespace

void checkInside(const Node& node, const Box& box) {
  if (!node.info.shape.contains(box)) {
    throw std::logic_error("A box outside the stack was asked of " + node.title);
  }
}

OutOfMemory budgetTooSmall(Index needed_bytes, const Node& node) {
  constexpr Index kMebibyte = Index{1} << 20;
  const std::string amount = needed_bytes < 8 * kMebibyte ? concat(divideUp(needed_bytes, 1024), "K")
                                                          : concat(divideUp(needed_bytes, kMebibyte), "M");
  return OutOfMemory(
      concat("The memory budget is too small for the least piece of this work. Give it --memory ", amount,
             " or more.", adviceOnMemory(node)));
}

class Request::StepWorkspace : public Workspace {
 public:
  StepWorkspace(Request& request, const Node& node, Scope scope, const Box& box,
                const Summary* summary = nullptr)
      : request_(request), node_(node), scope_(std::move(scope)), box_(box), summary_(summary) {
    scope_.title = node.title;
  }

  void run(const Kernel& kernel, const std::vector<Block>& inputs,
           const std::vector<Block>& outputs) override {
    scope_.job.throwIfStopped();
    request_.holdings_.backend->run(kernel, {inputs, outputs, request_.holdings_.pool, scope_.job});
  }
  Block scratch(const BlockShape& shape) override { return request_.holdings_.pool.allocate(shape); }
  bool reserve(const BlockShape& shape) override {
    scope_.room_bytes += std::exchange(reserved_bytes_, 0);
    const Index bytes = request_.holdings_.pool.bytesFor(shape);
    const Index spare = scope_.room_bytes - request_.demand_.toCompute(node_, box_);
    if (request_.frugal_ || bytes > spare / 2) return false;
    reserved_bytes_ = bytes;
    scope_.room_bytes -= bytes;
    return true;
  }
  bool affords(const std::vector<BlockShape>& shapes) const override {
    const auto bytes = [&](const std::vector<BlockShape>& some) {
      return request_.demand_.heldFor(node_, {.scratch = some});
    };
    // The room is what the least pieces leave.
    const Index spare = request_.frugal_ ? 0 : scope_.room_bytes;
    return bytes(shapes) <= bytes(node_.plan->spilling().value().least) + spare;
  }
  std::shared_ptr<Spill> spill(const BlockShape& shape) override { return makeSpillFile(shape); }
  void upload(const Block& block, const PlaneVisitor& fill) override {
    request_.holdings_.backend->upload(block, fill);
  }
  void download(const Block& block, const PlaneVisitor& read) override {
    request_.holdings_.backend->download(block, read);
  }
  void scan(const InputBox& source, const BlockVisitor& visit) override {
    const Node& input = *node_.inputs.at(source.input);
    const Scope outer = scope_;
    request_.scan(input, source.box, outer, [&](const Block& block) {
      // `visit` may scan in its turn.
      scope_.room_bytes = outer.room_bytes - request_.demand_.toHold(input, source.box.withZ(block.box.z));
      visit(block);
    });
    scope_.room_bytes = outer.room_bytes;
  }
  Histogram histogram(const InputBox& source) override {
    return request_.histogram(*node_.inputs.at(source.input), source.box, 256, scope_);
  }
  const Summary& summary() const override { return *summary_; }
  void note(Summary summary) override { noted_ = std::move(summary); }
  std::optional<Summary>& noted() { return noted_; }
  void report(double fraction) override {
    request_.holdings_.backend->finish();
    // The scans of a plan that reports by itself are only parts of its work.
    scope_.job = scope_.job.silent();
    request_.job_.report(node_.title, (box_.z.begin + fraction * box_.z.size()) / node_.info.shape.z);
  }

 private:
  Request& request_;
  const Node& node_;
  Scope scope_;
  /// The share of the volume that this work is.
  Box box_;
  Index reserved_bytes_ = 0;
  const Summary* summary_;
  std::optional<Summary> noted_;
};

Request::Scope Request::admit(const Node& node, Index c, const std::function<Index(Demand&, Index)>& least,
                              const Job& job) {
  job_ = job;
  const Index budget = holdings_.pool.use().budget_bytes - holdings_.limits.set_aside_bytes;
  Index needed = least(demand_, c);
  for (const Thrift thrift : {Thrift::Exact, Thrift::All}) {
    if (needed <= budget) break;
    exact_bytes_ = needed;
    demand_ = Demand(holdings_.pool, thrift);
    needed = least(demand_, c);
  }
  if (needed > budget) {
    const auto for_all_channels = [&](Demand& demand) {
      Index most = 0;
      for (Index other = 0; other < node.info.shape.c; ++other) most = std::max(most, least(demand, other));
      return most;
    };
    throw budgetTooSmall(leastByAnyThrift(holdings_.pool, for_all_channels), node);
  }
  // A block can keep part of a slab alive beyond each of its ends. A quarter of what is spare is left for
  // that.
  const Index reserve = (budget - needed) / 4;
  holdings_.pool.limitSlabs(reserve / (2 * demand_.blocksSeen() + 2));
  return {budget - reserve, job, node.title};
}

bool Request::holds(const Node& node, const Box& box) const {
  if (!node.borrow(box.slice(box.z.begin))) {
    return holdings_.slices.holds({node, wholeSlices(node, box)}, box.z) ||
           holdings_.slices.holds({node, alignColumns(node, box)}, box.z);
  }
  for (Index z = box.z.begin; z < box.z.end; ++z) {
    const InputBox lender = node.borrow(box.slice(z)).value();
    if (!holds(*node.inputs[lender.input], lender.box)) return false;
  }
  return true;
}

Block Request::fetch(const Node& node, const Box& box, const Scope& scope) {
  checkInside(node, box);
  const Box whole = wholeSlices(node, box);
  return fetchExactly(node, holds(node, whole) ? whole : alignColumns(node, box), scope);
}

void Request::persist(const std::function<void()>& work) {
  try {
    return work();
  } catch (const OutOfMemory&) {
    becomeFrugal();
  }
  work();
}

void Request::becomeFrugal() {
  frugal_ = true;
  demand_ = Demand(holdings_.pool, std::max(demand_.thrift(), Thrift::Exact));
  holdings_.slices.clear();
  holdings_.pool.limitSlabs(0);
}

Block Request::fetchExactly(const Node& node, const Box& box, const Scope& scope) {
  if (node.borrow(box.slice(box.z.begin))) return borrow(node, box, scope);
  const SheafKey key(node, box);
  std::shared_ptr<const Spill> spill;
  if (node.grainOf(box) && !(demand_.spills(node, box.c) && holdings_.slices.holds(key, box.z))) {
    const std::optional<SpilledResult> result = spilled(node, box, scope);
    if (!result) return fetchFromGrains(node, box, scope);
    spill = result->voxels;
  }

  Block result;
  // All that is cached is leased first, so that computing the rest cannot evict it.
  for (const SliceCache::Stretch& stretch : holdings_.slices.take(key, box.z)) {
    if (stretch.block) {
      result.append(*stretch.block);
      continue;
    }
    inPieces(
        box.withZ(stretch.z), scope, [&](const Box& piece) { return demand_.toCompute(node, piece); },
        [&](const Box& piece, const Scope& inner) {
          const Block block =
              spill         ? loadPiece(node, piece, inner, std::bind_front(&Spill::read, spill))
              : node.source ? loadPiece(node, piece, inner, std::bind_front(&io::Source::read, node.source))
                            : computePiece(node, piece, inner);
          holdings_.slices.add(key, block);
          result.append(block);
        });
  }
  return result;
}

Block Request::borrow(const Node& node, const Box& box, const Scope& scope) {
  Block result;
  for (Index z = box.z.begin; z < box.z.end;) {
    // Slices that lie side by side in the input, in either order, are fetched together.
    InputBox run = node.borrow(box.slice(z)).value();
    std::vector<Index> order = {run.box.z.begin};
    for (++z; z < box.z.end; ++z) {
      const InputBox next = node.borrow(box.slice(z)).value();
      const Index slice = next.box.z.begin;
      if (next.input != run.input || next.box != run.box.slice(slice) || !run.box.z.grown(1).contains(slice))
        break;
      run.box.z = {std::min(run.box.z.begin, slice), std::max(run.box.z.end, slice + 1)};
      order.push_back(slice);
    }
    const Block lent = fetchExactly(*node.inputs[run.input], run.box, scope);
    for (const Index slice : order) result.append(lent.withZ({slice, slice + 1}));
  }
  result.box = box;
  return result;
}

Block Request::fetchFromGrains(const Node& node, const Box& box, const Scope& scope) {
  SliceCache& cache = holdings_.slices;
  Block result;
  for (Index z = box.z.begin; z < box.z.end; z = result.box.z.end) {
    const Box grain = node.grainOf(box.slice(z)).value();
    const SheafKey key(node, grain);
    const Range wanted = grain.z.within(box.z);
    if (!cache.holds(key, wanted)) {
      cache.forget(key, grain.z);
      cache.add(key, computePiece(node, grain, scope));
    }
    // All of the grain counts as used, since any slice that is evicted costs as much as the whole.
    cache.take(key, grain.z);
    for (const SliceCache::Stretch& stretch : cache.take(key, wanted)) result.append(stretch.block.value());
  }
  return result.withY(box.y).withX(box.x);
}

std::optional<SpilledResult> Request::spilled(const Node& node, const Box& box, const Scope& scope) {
  std::optional<SpilledResult> result = holdings_.spills.find(node, box.t, box.c);
  if (result || !demand_.spills(node, box.c)) return result;

  holdings_.spills.makeRoom();
  const Box volume = node.info.shape.volume(box.t, box.c);
  const Index least_bytes = demand_.heldFor(node, {.scratch = node.plan->spilling().value().least});
  StepWorkspace work(*this, node, {scope.room_bytes - least_bytes, scope.job}, volume);
  Spilled made;
  charge(node, [&] { made = node.plan->computeSpilled(work, volume); }).summaries += 1;
  if (!made.remark.empty()) {
    holdings_.remarks.insert(made.remark);
    holdings_.exact_budget_bytes =
        std::min(exact_bytes_, holdings_.exact_budget_bytes.value_or(exact_bytes_));
  }
  result = {node.key, box.t, box.c, made.voxels};
  if (std::optional<Summary>& noted = work.noted())
    result->summary = keep({node.key, {box.t, box.c}}, std::move(*noted));
  holdings_.spills.add(*result);
  return result;
}

Block Request::loadPiece(const Node& node, const Box& box, const Scope& scope,
                         const std::function<void(const Box&, const PlaneView&)>& read) {
  Block output = holdings_.pool.allocate({box, node.info.type});
  charge(node, [&] {
    holdings_.backend->upload(output, [&](Index z, const PlaneView& plane) {
      scope.job.throwIfStopped();
      read(box.slice(z), plane);
    });
  }).slices += box.z.size();
  return output;
}

Block Request::computePiece(const Node& node, const Box& box, const Scope& scope) {
  const std::shared_ptr<const Summary> found =
      node.plan->notesSummary() ? nullptr : summary(node, box.t, box.c, scope);
  const Needs needs = node.plan->needs(box);
  const Scope inner{scope.room_bytes - demand_.heldFor(node, needs), scope.job, scope.title};
  std::vector<Block> inputs;
  inputs.reserve(needs.inputs.size());
  for (const InputBox& input : needs.inputs)
    inputs.push_back(fetch(*node.inputs[input.input], input.box, inner));

  Block output = holdings_.pool.allocate({box, node.info.type});
  StepWorkspace work(*this, node, inner, box, found.get());
  charge(node, [&] { node.plan->compute(work, inputs, output); }).slices += box.z.size();
  if (std::optional<Summary>& noted = work.noted()) keep({node.key, {box.t, box.c}}, std::move(*noted));
  return output;
}

void Request::scan(const Node& node, const Box& box, const Scope& scope, const BlockVisitor& visit) {
  inPieces(
      box, scope,
      [&](const Box& piece) { return demand_.toHold(node, piece) + demand_.toCompute(node, piece); },
      [&](const Box& piece, Scope inner) {
        inner.room_bytes -= demand_.toHold(node, piece);
        // What has been visited is not shown again, so only the fetch is tried twice.
        for (Index z = piece.z.begin; z < piece.z.end;) {
          Block block;
          persist([&] { block = fetch(node, frugal_ ? piece.slice(z) : piece, inner); });
          z = block.box.z.end;
          visit(block);
        }
      });
}

Histogram Request::histogram(const Node& node, const Box& box, int bins, const Scope& scope) {
  if (box != wholeSlices(node, box)) throw std::logic_error("A histogram covers whole slices");
  const Holdings::Key key{
      node.key, {box.t, box.c, box.z.begin, box.z.end, isCountedPerValue(node.info.type) ? 0 : bins}};
  if (const Histogram* known = holdings_.histograms.find(key)) return *known;

  const Histogram gathered = gatherHistogram(node.info.type, bins, [&](const Kernel& kernel) {
    scan(node, box, scope, [&](const Block& block) {
      scope.job.throwIfStopped();
      holdings_.backend->run(kernel, {{&block, 1}, {}, holdings_.pool, scope.job});
    });
  });
  return holdings_.histograms.add(key, gathered, std::ssize(gathered.counts) * sizeof(std::uint64_t));
}

std::shared_ptr<const Summary> Request::summary(const Node& node, Index t, Index c, const Scope& scope) {
  const SummaryScope covers = node.plan ? node.plan->summaryScope() : SummaryScope::None;
  if (covers == SummaryScope::None || !node.appliesTo(c)) return nullptr;
  if (covers == SummaryScope::Channel || covers == SummaryScope::Stack) t = 0;
  if (covers == SummaryScope::TimePoint || covers == SummaryScope::Stack) c = 0;
  const Holdings::Key key{node.key, {t, c}};
  if (const auto* known = holdings_.summaries.find(key)) return *known;
  if (const auto* known = holdings_.large_summaries.find(key)) return *known;

  if (node.plan->notesSummary()) {
    const Box volume = node.info.shape.volume(t, c);
    if (const std::optional<SpilledResult> result = spilled(node, volume, scope)) return result->summary;
    holdings_.slices.forget({node, volume}, volume.z);
    fetchFromGrains(node, volume, scope);
    return summary(node, t, c, scope);
  }
  const Index scratch_bytes = demand_.heldFor(node, {.scratch = node.plan->summaryScratch()});
  StepWorkspace work(*this, node, {scope.room_bytes - scratch_bytes, scope.job},
                     node.info.shape.volume(t, c));
  Summary made;
  charge(node, [&] { made = node.plan->summarize(work, t, c); }).summaries += 1;
  return keep(key, std::move(made));
}

std::shared_ptr<const Summary> Request::keep(const Holdings::Key& key, Summary summary) {
  const auto bytes = static_cast<Index>(summary.bytes());
  auto& shelf = bytes > Holdings::kHostBytes / 64 ? holdings_.large_summaries : holdings_.summaries;
  return shelf.add(key, std::make_shared<const Summary>(std::move(summary)), bytes);
}

void Request::inPieces(const Box& box, const Scope& scope, const std::function<Index(const Box&)>& bytes,
                       const std::function<void(const Box&, const Scope&)>& work) {
  const Index voxels = std::min(holdings_.backend->pieceVoxels(), holdings_.limits.piece_voxels);
  const Index deepest = std::max<Index>(1, voxels / box.slice(0).voxels());
  for (Index z = box.z.begin; z < box.z.end;) {
    scope.job.throwIfStopped();
    Box piece = box.withZ(Range{z, z + (frugal_ ? 1 : deepest)}.within(box.z));
    if (piece.z.size() > 1) {
      // Half of the room that one slice would leave goes to a deeper piece, and half to the steps upstream.
      const Index limit = (bytes(box.slice(z)) + scope.room_bytes) / 2;
      while (piece.z.size() > 1 && bytes(piece) > limit) piece.z.end = z + divideUp(piece.z.size(), 2);
    }
    if (piece == box) return work(piece, scope);
    scope.job.report(scope.title, static_cast<double>(z - box.z.begin) / static_cast<double>(box.z.size()));
    work(piece, {scope.room_bytes, scope.job.silent(), scope.title});
    z = piece.z.end;
  }
}

Effort& Request::charge(const Node& node, const std::function<void()>& work) {
  const double charged_before = charged_seconds_;
  const auto start = std::chrono::steady_clock::now();
  work();
  holdings_.backend->finish();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  Effort& effort = holdings_.efforts.add(node.key, {});
  effort.seconds += seconds - (charged_seconds_ - charged_before);
  charged_seconds_ = charged_before + seconds;
  return effort;
}

}  // namespace lamina
