#include "ui/objects/table_link.h"

#include <algorithm>
#include <cmath>

#include "figure/look/colour_maps.h"
#include "pipeline/preview/objects.h"
#include "pipeline/views/nodes.h"
#include "ui/forms/argument_rules.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

/// A spot is drawn on the slices that are nearer to it than this.
constexpr double kSpotReachSlices = 2.5;
/// A radius, in the widget's units.
constexpr double kLeastRing = 6;

bool isMeasuring(const preview::StepReport& step) {
  return step.result && step.result != step.input && preview::onlyMeasures(*step.result);
}

/// A ring lies just outside a spot of the step's sigma. In voxels.
double spotSizeOf(const Step& step, const Calibration& calibration) {
  const Operation& operation = operationOf(step);
  const auto parameter = std::ranges::find(operation.parameters, "sigma", &Parameter::name);
  const std::optional<Size> size = parameter == operation.parameters.end()
                                       ? std::nullopt
                                       : valueAs<Size>(valueOf(*parameter, step.arguments));
  double sigma = size && !size->unit ? size->lengths.x : 0;
  if (size && size->unit && calibration.unit && calibration.spacing.x)
    sigma = convertLength(size->lengths.x, *size->unit, *calibration.unit) / *calibration.spacing.x;
  return std::max(3.0, 2 * sigma);
}

double slicesFrom(Range slab, double z) {
  return std::max({0.0, static_cast<double>(slab.begin) - z, z - static_cast<double>(slab.end - 1)});
}

QPointF placeIn(const Viewport& viewport, double y, double x) {
  return {(x + 0.5 - viewport.left) * viewport.zoom, (y + 0.5 - viewport.top) * viewport.zoomDown()};
}

}  // namespace

TableLink::TableLink(Viewer& viewer, RecipeDocument& document, SliceView& view, QObject* parent)
    : QObject(parent), viewer_(viewer), document_(document), view_(view) {
  view_.setAnnotator(this);
  connect(&viewer_, &Viewer::outlineChanged, this, &TableLink::follow);
  connect(&viewer_, &Viewer::datasetChanged, this, [this] { take({}); });
  connect(&document_, &RecipeDocument::recipeChanged, this, &TableLink::follow);
  connect(&document_, &RecipeDocument::selectionChanged, this, &TableLink::follow);
  connect(&view_, &SliceView::clicked, this, &TableLink::pick);
  for (const auto signal :
       {&ObjectTable::rowsChanged, &ObjectTable::selectionChanged, &ObjectTable::coloursChanged})
    connect(&table_, signal, &view_, &SliceView::refreshAnnotations);
}

std::optional<int> TableLink::step() const {
  const std::vector<RecipeDocument::StepId>& ids = document_.stepIds();
  const auto found = std::ranges::find(ids, step_id_.value_or(-1));
  return found == ids.end() ? std::nullopt : std::optional(static_cast<int>(found - ids.begin()));
}

bool TableLink::isCurrent() const {
  const preview::Outline* outline = viewer_.outline();
  const std::optional<int> index = step();
  if (outline == nullptr || !index || outline->request->recipe != document_.recipe()) return false;
  const preview::Findings& findings = outline->steps[*index].findings;
  return !findings.outdated && findings.table.get() == &table_.table();
}

void TableLink::follow() {
  const preview::Outline* outline = viewer_.outline();
  if (outline == nullptr) return emit changed();
  std::optional<int> chosen;
  for (int index = 0; index < std::ssize(outline->steps); ++index) {
    const preview::StepReport& report = outline->steps[index];
    if (!report.findings.table && !isMeasuring(report)) continue;
    if (!chosen || *chosen < document_.selected()) chosen = index;
  }
  step_id_ = chosen ? std::optional(document_.stepIds()[*chosen]) : std::nullopt;
  if (chosen && outline->steps[*chosen].result)
    spot_size_ = spotSizeOf(document_.step(*chosen), outline->steps[*chosen].result->info.calibration);
  take(chosen ? outline->steps[*chosen] : preview::StepReport());
  if (chosen && isMeasuring(outline->steps[*chosen]) &&
      announced_.insert(document_.stepIds()[*chosen]).second)
    emit measuringBegan();
  emit changed();
}

void TableLink::take(const preview::StepReport& report) {
  const preview::Findings& findings = report.findings;
  const bool is_new = findings.table.get() != &table_.table();
  if (findings.outdated && !is_new) return;
  node_ = findings.table && !findings.outdated ? report.result : nullptr;
  same_labels_ = node_ && report.input->info.kind == StackKind::Labels ? report.input : nullptr;
  volume_ = {.t = findings.t, .c = findings.c};
  if (report.result && !report.result->inputs.empty()) measured_ = report.result->inputs.back()->info;
  if (is_new) clicked_.clear();
  table_.setTable(findings.table);
  view_.refreshAnnotations();
}

std::optional<Zyx<Index>> TableLink::clickedVoxel(std::uint32_t row) const {
  const auto found = clicked_.find(row);
  return found == clicked_.end() ? std::nullopt : std::optional(found->second);
}

double TableLink::extentOf(std::uint32_t row) const {
  if (!table_.hasObjects()) return 2 * spot_size_;
  return std::max(table_.value("stop_y", row) - table_.value("start_y", row),
                  table_.value("stop_x", row) - table_.value("start_x", row));
}

void TableLink::goTo(std::uint32_t row, bool close_up) {
  if (!table_.hasPlaces()) {
    for (const auto& [name, axis] : {std::pair{"t", Axis::Time}, std::pair{"z", Axis::Z}}) {
      if (table_.column(name) != nullptr) viewer_.moveTo(axis, std::llround(table_.value(name, row)));
    }
    return;
  }
  const std::optional<preview::Picture>& picture = viewer_.frame().picture;
  const std::optional<int> index = step();
  if (index && (!picture || (!showsObjects(*picture) && !showsSpots(*picture)))) document_.select(*index);

  const double y = table_.value("centroid_y", row);
  const double x = table_.value("centroid_x", row);
  const Viewport viewport = view_.viewport();
  const double margin = std::min(extentOf(row) * viewport.zoom, viewport.height / 2.0) / 2;
  const bool in_sight = QRectF(0, 0, viewport.width, viewport.height)
                            .adjusted(margin, margin, -margin, -margin)
                            .contains(placeIn(viewport, y, x));
  const double close_zoom = std::min(viewport.width, viewport.height) / (3 * std::max(extentOf(row), 12.0));
  const Index z = std::llround(table_.value("centroid_z", row));
  viewer_.editView([&](ViewState& view) {
    view.position.z = z;
    view.sight.cut.y = std::llround(y);
    view.sight.cut.x = std::llround(x);
    if (close_up || (!in_sight && !view.camera.fit))
      view.camera = {false, close_up ? steppedZoom(close_zoom, -1) : viewport.zoom, y + 0.5, x + 0.5};
  });
}

bool TableLink::showsObjects(const preview::Picture& picture) const {
  if (!node_ || !picture.objects || !table_.hasObjects()) return false;
  return picture.objects->box.t == volume_.t && picture.objects->box.c == volume_.c &&
         (picture.node->key == node_->key || (same_labels_ && picture.node->key == same_labels_->key));
}

bool TableLink::showsLabels(const preview::Picture& picture) const {
  if (showsObjects(picture)) return true;
  if (!node_ || !picture.objects || !table_.hasObjects()) return false;
  Place place{static_cast<double>(picture.objects->box.t), static_cast<double>(picture.objects->box.c)};
  for (const Node* node = picture.node.get(); node->key != node_->key; node = node->inputs.front().get()) {
    if (!node->plan || node->info.kind != StackKind::Labels || operationOf({node->title}).group != "Geometry")
      return false;
    const GridMap map = node->plan->mapToInput();
    // Each time point numbers its own objects.
    if (map.nominal_along == GridMap::T) return false;
    place = map(place);
  }
  return voxelAt(place[GridMap::T]) == volume_.t && voxelAt(place[GridMap::C]) == volume_.c;
}

// They also lie on the steps before, so that those can be tuned by the spots that they give.
bool TableLink::showsSpots(const preview::Picture& picture) const {
  const std::optional<preview::Picture>& before = viewer_.frame().before;
  if (!node_ || !table_.hasPlaces() || table_.hasObjects() || (before && &picture == &*before)) return false;
  return document_.selected() != RecipeDocument::kSource && picture.position.t == volume_.t &&
         picture.node->info.shape.size() == node_->info.shape.size();
}

std::shared_ptr<const LabelStyles> TableLink::stylesFor(const preview::Picture& picture) const {
  return showsLabels(picture) ? table_.styles() : nullptr;
}

std::optional<figure::ObjectPaint> TableLink::paintFor(const preview::Picture& picture) const {
  const std::shared_ptr<const LabelStyles> on_show = stylesFor(picture);
  if (!on_show) return std::nullopt;
  auto styles = std::make_shared<LabelStyles>(*on_show);
  for (LabelStyle& style : *styles) {
    if (style.emphasis == Emphasis::Selected) style.emphasis = Emphasis::Normal;
  }
  figure::ObjectPaint paint{std::move(styles)};
  if (table_.column(table_.colourColumn()) != nullptr) {
    paint.measurement = table_.colourColumn();
    paint.shading = {.range = table_.colourRange(), .colours = measurementColours()};
  }
  return paint;
}

Range TableLink::slabOnShow(const preview::Picture& picture) const {
  return views::slabOf(picture.node->info, picture.position.z,
                       {.thickness = viewer_.view().sight.cut.thickness});
}

std::vector<Ring> TableLink::ringsFor(const preview::Picture& picture, const Viewport& viewport) const {
  if (showsSpots(picture)) return spotRings(slabOnShow(picture), viewport);
  if (!showsObjects(picture) || table_.selection().size() != 1) return {};
  // A selected object may be too small to be found by its outline.
  constexpr double kLeastSize = 12;
  const std::uint32_t row = table_.selection().front();
  const auto z = static_cast<double>(picture.position.z);
  if (extentOf(row) * viewport.zoom >= kLeastSize || z < table_.value("start_z", row) ||
      z >= table_.value("stop_z", row))
    return {};
  return {{placeIn(viewport, table_.value("centroid_y", row), table_.value("centroid_x", row)),
           kLeastSize + 2, Qt::white, true}};
}

std::vector<Ring> TableLink::spotRings(Range slab, const Viewport& viewport) const {
  const std::vector<double>& depths = table_.column("centroid_z")->values;
  const std::vector<double>& ys = table_.column("centroid_y")->values;
  const std::vector<double>& xs = table_.column("centroid_x")->values;
  const QRectF area(0, 0, viewport.width, viewport.height);
  std::vector<Ring> rings;
  for (std::uint32_t row = 0; row < depths.size(); ++row) {
    const double away = slicesFrom(slab, depths[row]) / kSpotReachSlices;
    if (away >= 1 || !table_.passes(row)) continue;
    const QPointF centre = placeIn(viewport, ys[row], xs[row]);
    if (!area.contains(centre)) continue;
    // As if a ball around the spot were cut by the slice.
    QColor colour = table_.isSelected(row) ? QColor(Qt::white) : theme::colourOf(table_.colourOf(row));
    if (away * kSpotReachSlices > 1) colour.setAlpha(130);
    rings.push_back({centre,
                     std::max(kLeastRing, spot_size_ * viewport.zoom) * std::sqrt(1 - away * away) +
                         (table_.isSelected(row) ? 2 : 0),
                     colour, table_.isSelected(row)});
  }
  return rings;
}

std::optional<std::uint32_t> TableLink::spotAt(const SliceClick& click) const {
  const std::vector<double>& depths = table_.column("centroid_z")->values;
  const std::vector<double>& ys = table_.column("centroid_y")->values;
  const std::vector<double>& xs = table_.column("centroid_x")->values;
  const double zoom = view_.viewport().zoom / view_.devicePixelRatioF();
  const double reach = (std::max(kLeastRing, spot_size_ * zoom) + 2) / zoom;
  const Range slab = slabOnShow(click.picture);
  std::optional<std::uint32_t> nearest;
  double least = HUGE_VAL;
  for (std::uint32_t row = 0; row < depths.size(); ++row) {
    const double depth = slicesFrom(slab, depths[row]);
    if (depth >= kSpotReachSlices || !table_.passes(row)) continue;
    const double across = std::hypot(ys[row] - click.y, xs[row] - click.x);
    if (across > reach || std::hypot(across, depth) >= least) continue;
    least = std::hypot(across, depth);
    nearest = row;
  }
  return nearest;
}

void TableLink::pick(const SliceClick& click) {
  const bool on_objects = showsLabels(click.picture);
  if (!on_objects && (!click.on_slice || !showsSpots(click.picture))) {
    if (!table_.hasObjects()) return;
    // What stayed selected would be taken for what was clicked, and might be deleted for it.
    table_.select({});
    if (const std::optional<int> index = step(); index && click.label != 0 && isCurrent())
      emit message(
          tr("The table lists the objects of step %1. Click its card to pick them.").arg(*index + 1));
    return;
  }
  const std::optional<std::uint32_t> row = on_objects ? table_.rowOfLabel(click.label) : spotAt(click);
  table_.select(row ? Rows{*row} : Rows(), pickFor(click.modifiers));
  if (!row) return;
  // What shows in a slab may lie in any of its slices.
  if (click.on_slice && (!on_objects || showsObjects(click.picture)) &&
      viewer_.view().sight.cut.thickness == 1)
    clicked_[*row] = {click.picture.position.z, std::llround(click.y), std::llround(click.x)};
  emit picked(*row);
}

}  // namespace lamina::ui
