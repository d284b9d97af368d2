#include "pipeline/evaluator.h"

#include <utility>

#include "pipeline/request.h"

namespace lamina {
namespace {

Request::Scope admitScan(Request& request, const Node& node, const Box& box, const Job& job) {
  checkInside(node, box);
  const auto least = [&](Demand& demand, Index c) {
    return demand.leastToScan(node, {box.t, c, box.z, box.y, box.x});
  };
  return request.admit(node, box.c, least, job);
}

}  // namespace

Evaluator::Evaluator(std::shared_ptr<Backend> backend, std::optional<Index> budget_bytes) {
  const Index budget = budget_bytes ? *budget_bytes : backend->defaultBudgetBytes();
  holdings_ = std::make_unique<Holdings>(std::move(backend), budget);
}

Evaluator::~Evaluator() = default;

Backend& Evaluator::backend() const {
  return *holdings_->backend;
}

MemoryUse Evaluator::memory() const {
  return holdings_->pool.use();
}

void Evaluator::setBudget(Index budget_bytes) {
  if (holdings_->exact_budget_bytes && budget_bytes >= holdings_->exact_budget_bytes) clear();
  holdings_->pool.setBudget(budget_bytes);
}

Block Evaluator::fetch(const Node& node, const Box& box, const Job& job) {
  checkInside(node, box);
  Request request(*holdings_);
  const auto least = [&](Demand& demand, Index c) {
    return demand.toHold(node, box) + demand.leastToCompute(node, {box.t, c, box.z, box.y, box.x});
  };
  Request::Scope scope = request.admit(node, box.c, least, job);
  scope.room_bytes -= request.demand().toHold(node, box);
  Block block;
  request.persist([&] { block = request.fetch(node, box, scope); });
  return block;
}

void Evaluator::scan(const Node& node, const Box& box, const std::function<void(const Block&)>& visit,
                     const Job& job) {
  Request request(*holdings_);
  request.scan(node, box, admitScan(request, node, box, job), visit);
}

void Evaluator::read(const Node& node, const Box& box, const PlaneVisitor& visit, const Job& job) {
  const auto download = [&](const Block& block) {
    const Range columns{box.x.begin - block.box.x.begin, box.x.end - block.box.x.begin};
    backend().download(block.withY(box.y), [&](Index z, const PlaneView& plane) {
      job.throwIfStopped();
      visit(z, plane.region({0, plane.height}, columns));
    });
  };
  scan(node, box, download, job);
}

Histogram Evaluator::histogram(const Node& node, Index t, Index c, Range z, int bins, const Job& job) {
  Request request(*holdings_);
  const Box box = node.info.shape.volume(t, c).withZ(z);
  return request.histogram(node, box, bins, admitScan(request, node, box, job));
}

std::shared_ptr<const Summary> Evaluator::summary(const Node& node, Index t, Index c, const Job& job) {
  Request request(*holdings_);
  const auto least = [&](Demand& demand, Index) { return demand.leastToSummarize(node); };
  const Request::Scope scope = request.admit(node, c, least, job);
  std::shared_ptr<const Summary> summary;
  request.persist([&] { summary = request.summary(node, t, c, scope); });
  return summary;
}

bool Evaluator::holds(const Node& node, const Box& box) const {
  return Request(*holdings_).holds(node, box);
}

void Evaluator::touch(const Node& node, const Box& slices) {
  holdings_->slices.take({node, slices}, slices.z);
}

Effort Evaluator::effort(const Node& node) const {
  const Effort* known = holdings_->efforts.find(node.key);
  return known != nullptr ? *known : Effort{};
}

std::vector<std::string> Evaluator::takeRemarks() {
  const std::set<std::string> remarks = std::exchange(holdings_->remarks, {});
  return {remarks.begin(), remarks.end()};
}

void Evaluator::forget(const Node& node) {
  const auto its_own = [&](const Holdings::Key& key) { return key.first == node.key; };
  holdings_->slices.forget(node.key);
  holdings_->spills.forget(node.key);
  holdings_->histograms.eraseKeys(its_own);
  holdings_->summaries.eraseKeys(its_own);
  holdings_->large_summaries.eraseKeys(its_own);
}

void Evaluator::forget(const Node& node, const Box& box) {
  holdings_->slices.forget({node, alignColumns(node, box)}, box.z);
}

void Evaluator::favour(const Node& node) {
  holdings_->slices.favour(node.key, memory().budget_bytes / 2);
}

void Evaluator::clear() {
  const auto all = [](const Holdings::Key&) { return true; };
  holdings_->slices.clear();
  holdings_->spills.clear();
  holdings_->exact_budget_bytes.reset();
  holdings_->histograms.eraseKeys(all);
  holdings_->summaries.eraseKeys(all);
  holdings_->large_summaries.eraseKeys(all);
  holdings_->pool.trim();
}

}  // namespace lamina
