#include "pipeline/preview/objects.h"

namespace lamina::preview {

bool hasObjects(const NodePtr& node) {
  return node->info.kind == StackKind::Labels || shadedOf(node) != node;
}

NodePtr shadedOf(const NodePtr& node) {
  if (node->info.kind == StackKind::Intensity) return node;
  NodePtr grey = greyImageOf(node, true);
  if (!grey && node->info.shape.c == 1) grey = greyImageOf(node);
  return grey ? grey : node;
}

bool onlyMeasures(const Node& node) {
  return node.plan && node.plan->summaryScope() != SummaryScope::None &&
         node.plan->borrow(node.info.shape.volume(0, 0).slice(0));
}

}  // namespace lamina::preview
