#pragma once

#include <QObject>
#include <vector>

#include "ui/canvas/gl_surface_pool.h"
#include "ui/workspace/stack_page.h"

namespace lamina::ui {

/// The open stacks: which is current, which are on show, how they share the memory budget, and whether they
/// move together. There is always one, which may be empty.
class Workspace : public QObject {
  Q_OBJECT

 public:
  /// The pages are children of `stage`, which has to outlive this.
  Workspace(preview::Options options, bool try_interop, QWidget* stage);
  ~Workspace() override;

  /// In the order of their tabs.
  const std::vector<StackPage*>& pages() const { return pages_; }
  StackPage& current() const { return *by_recency_.front(); }
  /// Side by side, these are the four that were last current.
  bool isOnShow(const StackPage& page) const;

  /// It becomes the current one.
  StackPage& addPage();
  void setCurrent(StackPage& page);
  /// So many tabs to the right, round and round.
  void turnPages(int steps);
  void movePage(int from, int to);
  /// Asks nothing. Its memory goes back once the event that is being handled has ended.
  void closePage(StackPage& page);

  bool isSideBySide() const { return side_by_side_; }
  void setSideBySide(bool side_by_side);
  /// The others follow the position, zoom and pan of the current stack.
  bool isLinked() const { return linked_; }
  void setLinked(bool linked);

  /// While a batch runs, the stacks leave most of the memory to it.
  void setLeavingRoom(bool leaving);
  /// Of all the stacks together. Without one, it comes from what is free.
  std::optional<Index> budgetBytes() const { return options_.budget_bytes; }
  void setBudget(std::optional<Index> budget_bytes);

  /// For every page, also those to come. Call it once.
  void startGpu(preview::BackendFactory factory);

 signals:
  /// Not for the first.
  void pageAdded(lamina::ui::StackPage& page);
  /// The pages, their order or titles, the current one, or a setting.
  void changed();

 private:
  void announce();
  void shareBudget();
  void lead();

  preview::Options options_;
  const bool try_interop_;
  QWidget* stage_;
  GlSurfacePool surfaces_{*stage_};
  preview::BackendFactory make_gpu_;
  std::vector<StackPage*> pages_;
  std::vector<StackPage*> by_recency_;
  bool side_by_side_ = false;
  bool linked_ = false;
  bool leaving_room_ = false;
};

}  // namespace lamina::ui
