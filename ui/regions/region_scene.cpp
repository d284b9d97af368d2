#include "ui/regions/region_scene.h"

#include <algorithm>

#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

/// ImageJ's yellow comes first. All are light, to stand out from dark images.
constexpr std::array<Rgb, 8> kRegionColours = {{{255, 214, 64},
                                                {150, 230, 120},
                                                {255, 128, 112},
                                                {200, 160, 255},
                                                {96, 228, 200},
                                                {255, 168, 72},
                                                {84, 208, 255},
                                                {255, 150, 210}}};

Rgb rarestColour(const regions::Regions& all) {
  return std::ranges::min(kRegionColours, {}, [&](const Rgb& colour) {
    return std::ranges::count_if(all, [&](const regions::Region& region) { return region.colour == colour; });
  });
}

}  // namespace

RegionScene::RegionScene(const Viewer& viewer, RegionDocument& document, QObject* parent)
    : QObject(parent), viewer_(viewer), document_(document), placed_(document.shared()) {
  connect(&viewer_, &Viewer::changed, this, &RegionScene::followViewer);
  connect(&document_, &RegionDocument::regionsChanged, this, [this] {
    placeAll();
    emit changed();
  });
  connect(&document_, &RegionDocument::selectionChanged, this, &RegionScene::changed);
}

NodePtr RegionScene::objects() const {
  return node_ && node_->info.kind != StackKind::Intensity ? node_ : nullptr;
}

void RegionScene::followViewer() {
  const std::optional<preview::Picture>& picture = viewer_.frame().picture;
  const NodePtr node = picture ? picture->node : nullptr;
  const NodePtr measured =
      picture && viewer_.view().object_look != ObjectLook::Alone ? picture->shaded : node;
  const preview::Position position =
      picture ? picture->position.within(measured->info.shape) : preview::Position();
  if (node == node_ && measured == measured_ && position == position_) return;
  measured_ = measured;
  position_ = position;
  if (std::exchange(node_, node) != node && node) {
    const regions::Placement placement(*node);
    if (std::exchange(placement_, placement) != placement) placeAll();
  }
  emit changed();
}

void RegionScene::placeAll() {
  placed_ = placement_ == regions::Placement()
                ? document_.shared()
                : std::make_shared<const regions::Regions>(placement_.place(document_.regions()));
}

regions::Regions RegionScene::selected() const {
  regions::Regions chosen;
  for (const std::uint32_t index : selection()) chosen.push_back(placed()[index]);
  return chosen;
}

bool RegionScene::shows(const regions::Region& region) const {
  return node_ && region.z.value_or(position_.z) == position_.z &&
         region.t.value_or(position_.t) == position_.t;
}

const regions::Region* RegionScene::single() const {
  return selection().size() == 1 && shows(placed()[selection()[0]]) ? &placed()[selection()[0]] : nullptr;
}

QColor RegionScene::colourOf(std::uint32_t index) const {
  return theme::colourOf(placed().at(index).colour.value_or(kRegionColours[index % kRegionColours.size()]));
}

QColor RegionScene::nextColour() const {
  return theme::colourOf(rarestColour(placed()));
}

void RegionScene::add(const regions::Regions& added, const QString& description) {
  regions::Regions all = document_.regions();
  Selection chosen;
  for (regions::Region region : added) {
    if (region.name.empty()) {
      region.name = regions::freshName(region.kind, all);
      region.colour = rarestColour(all);
    }
    chosen.push_back(all.size());
    all.push_back(placement_.unplace(std::move(region)));
  }
  document_.change(std::move(all), std::move(chosen), description);
}

void RegionScene::reshape(const regions::Regions& shapes, const QString& description) {
  regions::Regions all = document_.regions();
  for (std::size_t i = 0; i < shapes.size(); ++i)
    all[selection().at(i)].paths = placement_.unplace(shapes[i]).paths;
  if (description.isEmpty()) return document_.draft(std::move(all), selection());
  document_.change(std::move(all), selection(), description);
}

// The way back to the source may lose something, so what has not been edited does not take it.
void RegionScene::replace(const regions::Regions& edited, const QString& description) {
  regions::Regions all = document_.regions();
  for (std::size_t i = 0; i < edited.size(); ++i) {
    const regions::Region& shown = placed()[selection().at(i)];
    regions::Region& kept = all[selection()[i]];
    regions::Region region = placement_.unplace(edited[i]);
    if (edited[i].paths == shown.paths) region.paths = kept.paths;
    if (edited[i].z == shown.z) region.z = kept.z;
    if (edited[i].t == shown.t) region.t = kept.t;
    kept = std::move(region);
  }
  document_.change(std::move(all), selection(), description);
}

void RegionScene::removeSelected() {
  regions::Regions kept;
  for (std::uint32_t index = 0; index < placed().size(); ++index) {
    if (!std::ranges::binary_search(selection(), index)) kept.push_back(document_.regions()[index]);
  }
  document_.change(std::move(kept), {}, selection().size() == 1 ? tr("Delete Region") : tr("Delete Regions"));
}

}  // namespace lamina::ui
