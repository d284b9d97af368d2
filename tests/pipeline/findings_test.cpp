#include "pipeline/findings.h"

#include <gtest/gtest.h>

#include "cpu/backend.h"
#include "pipeline/table_file.h"

namespace lamina {
namespace {

/// Its summaries have a table only if it has a name for the column, and then one row: 10 t + c.
class TablePlan : public Plan {
 public:
  TablePlan(SummaryScope scope, std::string column)
      : Plan({.shape = {.t = 2, .c = 2}}), scope_(scope), column_(std::move(column)) {}

  void compute(Workspace&, const std::vector<Block>&, const Block&) const override {}
  Needs needs(const Box&) const override { return {}; }
  SummaryScope summaryScope() const override { return scope_; }
  Summary summarize(Workspace&, Index t, Index c) const override {
    if (column_.empty()) return {};
    return {.table = {{{column_, {static_cast<double>(10 * t + c)}}}}};
  }

 private:
  SummaryScope scope_;
  std::string column_;
};

std::string lastTableOf(const std::vector<std::pair<SummaryScope, std::string>>& steps) {
  Graph graph;
  for (const auto& [scope, column] : steps) {
    const auto plan = std::make_shared<TablePlan>(scope, column);
    const Node node{.key = {graph.steps.size(), 0}, .info = plan->output(), .plan = plan};
    graph.steps.push_back({.result = std::make_shared<const Node>(node)});
  }
  Evaluator evaluator(cpu::makeBackend(1));
  const BoundStep* step = lastStepWithTable(evaluator, graph, {});
  return step != nullptr ? tableToCsv(tableOf(evaluator, *step, {})) : "none";
}

TEST(Findings, TheTableIsThatOfTheLastStepThatHasOne) {
  EXPECT_EQ(lastTableOf({{SummaryScope::Volume, "early"},
                         {SummaryScope::Volume, "late"},
                         {SummaryScope::Volume, ""},
                         {SummaryScope::None, ""}}),
            "t,c,late\n0,0,0\n0,1,1\n1,0,10\n1,1,11\n");
  EXPECT_EQ(lastTableOf({{SummaryScope::Volume, ""}}), "none");
}

TEST(Findings, ASummaryOfSeveralVolumesGivesItsRowsOnce) {
  EXPECT_EQ(lastTableOf({{SummaryScope::Channel, "x"}}), "t,c,x\n0,0,0\n0,1,1\n");
  EXPECT_EQ(lastTableOf({{SummaryScope::TimePoint, "x"}}), "t,c,x\n0,0,0\n1,0,10\n");
  EXPECT_EQ(lastTableOf({{SummaryScope::Stack, "x"}}), "t,c,x\n0,0,0\n");
}

}  // namespace
}  // namespace lamina
