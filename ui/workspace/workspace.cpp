#include "ui/workspace/workspace.h"

#include <algorithm>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace lamina::ui {
namespace {

constexpr std::ptrdiff_t kMostPagesOnShow = 4;
/// Of the budget, for all stacks that are out of sight.
constexpr double kShareOutOfSight = 0.25;
constexpr double kShareBesideBatch = 0.25;

/// glibc keeps what is freed in the middle of its heap.
void returnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

Workspace::Workspace(preview::Options options, bool try_interop, QWidget* stage)
    : options_(std::move(options)), try_interop_(try_interop), stage_(stage) {
  addPage();
}

// Also those that are closed and wait to be deleted.
Workspace::~Workspace() {
  pages_.clear();
  linked_ = false;
  for (StackPage* page : stage_->findChildren<StackPage*>()) {
    page->disconnect(this);
    delete page;
  }
}

bool Workspace::isOnShow(const StackPage& page) const {
  return std::ranges::find(by_recency_, &page) - by_recency_.begin() < (side_by_side_ ? kMostPagesOnShow : 1);
}

StackPage& Workspace::addPage() {
  auto* page = new StackPage(options_, try_interop_ ? &surfaces_ : nullptr, stage_);
  if (make_gpu_) page->viewer().startGpu(make_gpu_);
  pages_.push_back(page);
  by_recency_.insert(by_recency_.begin(), page);
  connect(page, &StackPage::titleChanged, this, &Workspace::changed);
  connect(page, &QObject::destroyed, this, &returnFreedMemory);
  connect(&page->viewer(), &Viewer::changed, this, [this, page] {
    if (linked_ && page == &current()) lead();
  });
  emit pageAdded(*page);
  announce();
  return *page;
}

void Workspace::setCurrent(StackPage& page) {
  const auto place = std::ranges::find(by_recency_, &page);
  if (place == by_recency_.begin() || place == by_recency_.end()) return;
  std::rotate(by_recency_.begin(), place, place + 1);
  announce();
}

void Workspace::turnPages(int steps) {
  const std::ptrdiff_t count = std::ssize(pages_);
  const std::ptrdiff_t index = std::ranges::find(pages_, &current()) - pages_.begin();
  setCurrent(*pages_[((index + steps) % count + count) % count]);
}

void Workspace::movePage(int from, int to) {
  StackPage* page = pages_.at(from);
  pages_.erase(pages_.begin() + from);
  pages_.insert(pages_.begin() + to, page);
  announce();
}

void Workspace::closePage(StackPage& page) {
  if (std::ranges::find(pages_, &page) == pages_.end()) return;
  if (pages_.size() == 1) addPage();
  std::erase(pages_, &page);
  std::erase(by_recency_, &page);
  page.setCurrent(false);
  page.deleteLater();
  announce();
  page.hide();
}

void Workspace::setSideBySide(bool side_by_side) {
  side_by_side_ = side_by_side;
  announce();
}

void Workspace::setLinked(bool linked) {
  linked_ = linked;
  lead();
  emit changed();
}

void Workspace::setLeavingRoom(bool leaving) {
  leaving_room_ = leaving;
  shareBudget();
}

void Workspace::setBudget(std::optional<Index> budget_bytes) {
  options_.budget_bytes = budget_bytes;
  for (StackPage* page : pages_) page->viewer().setBudget(budget_bytes);
}

void Workspace::startGpu(preview::BackendFactory factory) {
  make_gpu_ = std::move(factory);
  for (StackPage* page : pages_) page->viewer().startGpu(make_gpu_);
}

void Workspace::announce() {
  shareBudget();
  emit changed();
}

void Workspace::shareBudget() {
  const auto shown = static_cast<double>(
      std::ranges::count_if(pages_, [this](const StackPage* page) { return isOnShow(*page); }));
  const double hidden = static_cast<double>(pages_.size()) - shown;
  for (StackPage* page : pages_) {
    const double share =
        isOnShow(*page) ? (hidden > 0 ? 1 - kShareOutOfSight : 1) / shown : kShareOutOfSight / hidden;
    page->viewer().setBudgetShare(leaving_room_ ? share * kShareBesideBatch : share);
  }
}

void Workspace::lead() {
  const Viewer& leader = current().viewer();
  if (!linked_ || leader.dataset() == nullptr) return;
  for (StackPage* page : pages_) {
    if (page == &current()) continue;
    page->viewer().editView([&leader](ViewState& view) {
      view.position.t = leader.view().position.t;
      view.position.z = leader.view().position.z;
      view.camera = leader.view().camera;
      view.sight = leader.view().sight;
    });
  }
}

}  // namespace lamina::ui
