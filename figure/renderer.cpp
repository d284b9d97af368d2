#include "figure/renderer.h"

#include <cmath>
#include <utility>

#include "core/text.h"
#include "figure/fitting.h"
#include "figure/look/colour_maps.h"
#include "figure/stickers.h"
#include "pipeline/job_part.h"
#include "pipeline/preview/objects.h"
#include "pipeline/views/sighting.h"

namespace lamina::figure {
namespace {

NodePtr partOfNode(const NodePtr& node, const std::optional<preview::Region>& region) {
  if (!region) return node;
  const Step crop = parseStep(
      concat("crop y=", region->y.begin, ":", region->y.end, " x=", region->x.begin, ":", region->x.end));
  return bindRecipe({{crop}}, node).result();
}

/// Of several panels, each has what sets it apart, and the last has what they share.
Marks marksOfPanel(const Figure& figure, const Layout& layout, const Panel& panel) {
  const bool first_stop = panel.stop == layout.panels.front().stop;
  const bool last_stop = panel.stop == layout.panels.back().stop;
  const bool leads_stop = panel.channel == layout.panels.front().channel;
  Marks marks = figure.marks;
  marks.scale_bar = marks.scale_bar && last_stop && !panel.channel;
  marks.colour_bar = marks.colour_bar && last_stop && (panel.channel || leads_stop);
  marks.time_stamp = marks.time_stamp && leads_stop &&
                     (first_stop || (figure.montage && figure.montage->course == Course::Time));
  marks.captions = marks.captions && first_stop && (panel.channel || leads_stop);
  return marks;
}

}  // namespace

Renderer::Renderer(Evaluator& evaluator, NodePtr node, Figure figure, const Job& job)
    : evaluator_(evaluator),
      node_(std::move(node)),
      shaded_(preview::shadedOf(node_)),
      figure_(std::move(figure)),
      layout_(layOut(figure_, shaded_->info)),
      shown_objects_(preview::hasObjects(node_) ? partOfNode(node_, layout_.region) : nullptr),
      shown_shaded_(partOfNode(shaded_, layout_.region)),
      presenter_(evaluator.backend().makePresenter()) {
  figure_.appearance = withLimits(figure_, layout_, shaded_, evaluator_, job);
  for (const std::optional<Sweep>& sweep : {figure_.montage, figure_.movie}) {
    if (sweep && sweep->course == Course::Time) figure_.paint.reset();
  }
}

Raster Renderer::draw(std::size_t frame, const Job& job) {
  Shot shot = layout_.shot;
  if (figure_.movie) shot = shot.movedTo(figure_.movie->course, layout_.frames.at(frame), shaded_->info);
  // The angle of a turning picture is plain to see.
  if (figure_.movie && figure_.movie->course == Course::Turn) shot.stamps.clear();

  const std::size_t count = layout_.panels.size() * layout_.facets.size();
  Raster page = Raster::blank(layout_.width, layout_.height);
  page.fill({0, 0, page.width, page.height}, count > 1 ? Rgb{255, 255, 255} : Rgb{});
  std::size_t done = 0;
  for (const Panel& panel : layout_.panels) {
    const Shot here =
        figure_.montage ? shot.movedTo(figure_.montage->course, panel.stop, shaded_->info) : shot;
    if (layout_.facets.size() == 3) {
      // The corner that orthogonal views leave empty.
      const Area& beside = layout_.facets[1].area;
      const Area& below = layout_.facets[2].area;
      page.fill({panel.x + beside.x, panel.y + below.y, beside.width, below.height}, {});
    }
    for (const Facet& facet : layout_.facets) {
      const Job part = partOf(job, done++, count);
      drawFacet(page, here, panel, facet, part);
      part.report("draw", 1);
    }
  }
  return page;
}

void Renderer::drawFacet(Raster& page, const Shot& shot, const Panel& panel, const Facet& facet,
                         const Job& job) {
  const Appearance& appearance = figure_.appearance;
  const std::vector<Index> channels = panel.channel ? std::vector{*panel.channel} : layout_.channels;
  std::vector<views::Seen> seen;
  seen.reserve(channels.size() + 1);
  for (const Index c : channels)
    seen.push_back({shown_shaded_, c, appearance.styleOf(shaded_->info, c).colour_map == kLabelColours});
  if (shown_objects_) seen.push_back({shown_objects_, shot.position.within(node_->info.shape).c, true});
  views::Cut cut = shot.sight.cut;
  cut.view = facet.view;
  const Area& area = facet.area;
  const Shape& shape = shown_shaded_->info.shape;
  const Index coarseness = std::max<Index>(1, std::min(shape.y / area.height, shape.x / area.width));
  const views::Sighting sighting =
      views::takeSighting(evaluator_, seen, shot.position.t, shot.position.z, cut, job, coarseness);
  if (note_.empty()) note_ = sighting.note;

  preview::Picture picture{node_, shot.position, shaded_};
  for (std::size_t i = 0; i < channels.size(); ++i) {
    picture.slices.push_back({sighting.blocks[i]});
    picture.slices.back().block.box.c = channels[i];
  }
  if (shown_objects_) picture.objects = sighting.blocks.back();

  const double line_width = std::max(1.0, layout_.text_size / 20.0);
  Scene scene{.viewport = sighting.fitted(area.width, area.height, shot.sight)};
  if (figure_.paint) scene.styles = figure_.paint->styles;
  // An outline that is wider than a voxel would fill small objects.
  appearance.addToScene(
      picture, static_cast<int>(std::clamp(scene.viewport.zoom, 1.0, std::round(line_width))), scene);
  sighting.finish(scene, shot.sight, line_width);
  const Viewport viewport = std::exchange(scene.viewport, sighting.sampling().appliedTo(scene.viewport));
  Raster drawn = Raster::blank(area.width, area.height);
  presenter_->draw(scene, drawn.pixels);

  if (&facet == &layout_.facets.front()) {
    const Marks marks = marksOfPanel(figure_, layout_, panel);
    Legend legend =
        legendFor(picture, appearance, marks, {viewport.zoom, sighting.pixelLength(viewport), area.width},
                  panel.channel.has_value());
    if (figure_.paint && !figure_.paint->measurement.empty()) {
      if (marks.colour_bar) legend.colour_bars.push_back(figure_.paint->shading);
      if (marks.captions) legend.names.push_back({"Colour: " + figure_.paint->measurement});
    }
    legend.leaves_room_for_axes = facet.view == views::View::Volume && shot.sight.look.axes;
    if (figure_.marks.captions && panel.channel == layout_.panels.front().channel) {
      for (const std::string& stamp : shot.stamps) legend.stamps.push_back({stamp});
    }
    for (const Sticker& sticker : drawLegend(legend, {0, 0, area.width, area.height}, layout_.text_size))
      drawn.paste(sticker.raster, sticker.x, sticker.y);
  }
  page.paste(drawn, panel.x + area.x, panel.y + area.y);
}

}  // namespace lamina::figure
