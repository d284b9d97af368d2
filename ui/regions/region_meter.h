#pragma once

#include "regions/tables.h"
#include "ui/regions/region_scene.h"

namespace lamina::ui {

/// Keeps the statistics of a scene's regions and the curves of the selected ones up to date. The work is done
/// on the viewer's thread between its pictures, and what is here may be outdated meanwhile.
class RegionMeter : public QObject {
  Q_OBJECT

 public:
  struct Numbers {
    /// Null if there is nothing to measure, or it has failed.
    std::shared_ptr<const Table> table{};
    std::string failure{};
    bool current = true;
  };

  struct Plot : Numbers {
    struct Curve {
      /// Its place in the scene, when the plot was asked for.
      std::uint32_t region = 0;
      Index c = 0;
      std::size_t rows = 0;
    };

    /// Their rows follow each other in the table.
    std::vector<Curve> curves{};
    std::string abscissa{};
    double fraction = 0;
  };

  RegionMeter(Viewer& viewer, const RegionScene& scene, QObject* parent);

  /// Nothing is measured while nobody looks.
  void setActive(bool active);
  bool isActive() const { return active_; }
  /// One that the stack has.
  regions::Along along() const;
  void setAlong(regions::Along along);

  /// Through z or time, the plot is then of the objects, even where the grey image is measured.
  void setPlottingObjects(bool objects);

  const Numbers& statistics() const { return statistics_; }
  const Plot& plot() const { return plot_; }
  bool busy() const { return !statistics_.current || !plot_.current; }

 signals:
  void statisticsChanged();
  void plotChanged();

 private:
  /// What is being measured. Without a node, nothing.
  struct Question {
    std::optional<NodeKey> node{};
    preview::Position position{};
    std::shared_ptr<const regions::Regions> all{};
    /// The step on show, whose foreground is measured too.
    std::optional<NodeKey> shown{};
    /// These are for a plot.
    regions::Regions chosen{};
    RegionScene::Selection places{};
    std::vector<Index> channels{};
    regions::Along along{};

    bool operator==(const Question&) const = default;
  };
  using Post = std::function<void(std::function<void(RegionMeter&)>)>;

  void follow();
  NodePtr plotted() const;
  Question plotQuestion() const;
  void askForStatistics();
  void askForPlot();
  /// For the viewer's thread. It has a function called on this thread, if the meter is still there.
  Post post();

  Viewer& viewer_;
  const RegionScene& scene_;
  bool active_ = false;
  bool plots_objects_ = false;
  regions::Along along_ = regions::Along::Profile;
  Question statistics_question_;
  Question plot_question_;
  int statistics_asked_ = 0;
  int plots_asked_ = 0;
  Numbers statistics_;
  Plot plot_;
};

}  // namespace lamina::ui
