#pragma once

#include "figure/layout.h"
#include "pipeline/evaluator.h"

namespace lamina::figure {

/// Draws the frames of a figure of one stack, with an evaluator's back end. All of it throws as the evaluator
/// does, and UsageError if the figure cannot be made of the stack.
class Renderer {
 public:
  /// Counts the stack's values if the figure lacks limits.
  Renderer(Evaluator& evaluator, NodePtr node, Figure figure, const Job& job = {});

  const Layout& layout() const { return layout_; }
  /// `frame` counts within layout().frames.
  Raster draw(std::size_t frame, const Job& job = {});
  /// What the user should know about the frames so far. May be empty.
  const std::string& note() const { return note_; }

 private:
  void drawFacet(Raster& page, const Shot& shot, const Panel& panel, const Facet& facet, const Job& job);

  Evaluator& evaluator_;
  NodePtr node_;
  NodePtr shaded_;
  Figure figure_;
  Layout layout_;
  /// The parts of those two that are shown. The first is null unless the stack has objects.
  NodePtr shown_objects_;
  NodePtr shown_shaded_;
  std::unique_ptr<Presenter> presenter_;
  std::string note_;
};

}  // namespace lamina::figure
