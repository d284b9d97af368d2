#include "ui/regions/region_meter.h"

#include <QPointer>

namespace lamina::ui {
namespace {

/// Empty if all went well. A stop and a failed GPU are left to the previewer, which tries again.
std::string failureOfMeasuring(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const DeviceError&) {
    throw;
  } catch (const Error& error) {
    return error.what();
  } catch (const std::bad_alloc&) {
    return "The computer has too little memory to measure these regions.";
  }
}

RegionMeter::Plot plotSoFar(const regions::Plotting& plotting, const RegionScene::Selection& places) {
  RegionMeter::Plot plot;
  plot.table = std::make_shared<Table>(regions::joinCurves(plotting.curves()));
  plot.current = plotting.finished();
  for (const regions::Curve& curve : plotting.curves())
    plot.curves.push_back({places[curve.region], curve.c, curve.table.rows()});
  plot.abscissa = plotting.abscissa();
  plot.fraction = plotting.fractionDone();
  return plot;
}

}  // namespace

RegionMeter::RegionMeter(Viewer& viewer, const RegionScene& scene, QObject* parent)
    : QObject(parent), viewer_(viewer), scene_(scene) {
  connect(&scene_, &RegionScene::changed, this, &RegionMeter::follow);
  connect(&viewer_, &Viewer::changed, this, &RegionMeter::follow);
}

void RegionMeter::setActive(bool active) {
  active_ = active;
  follow();
}

regions::Along RegionMeter::along() const {
  const Shape& shape = viewer_.info().shape;
  return (along_ == regions::Along::Z ? shape.z : shape.t) > 1 ? along_ : regions::Along::Profile;
}

void RegionMeter::setAlong(regions::Along along) {
  along_ = along;
  follow();
  emit plotChanged();
}

void RegionMeter::setPlottingObjects(bool objects) {
  if (std::exchange(plots_objects_, objects) != objects) follow();
}

NodePtr RegionMeter::plotted() const {
  return plots_objects_ && scene_.objects() && along() != regions::Along::Profile ? scene_.objects()
                                                                                  : scene_.measured();
}

RegionMeter::Post RegionMeter::post() {
  return [viewer = &viewer_, self = QPointer(this)](const std::function<void(RegionMeter&)>& take) {
    const auto deliver = [self, take] {
      if (self) take(*self);
    };
    QMetaObject::invokeMethod(viewer, deliver, Qt::QueuedConnection);
  };
}

void RegionMeter::follow() {
  const bool measures = active_ && scene_.measured() && !scene_.placed().empty();
  const Question all =
      measures ? Question{scene_.measured()->key, scene_.position(), scene_.shared(), scene_.node()->key}
               : Question();
  const Question some = measures && !scene_.selection().empty() ? plotQuestion() : Question();
  const bool new_statistics = std::exchange(statistics_question_, all) != all;
  const bool new_plot = std::exchange(plot_question_, some) != some;
  if (new_statistics) askForStatistics();
  if (new_plot) askForPlot();
  // Only now, so that nobody who hears of one takes the other for current.
  if (new_statistics) emit statisticsChanged();
  if (new_plot) emit plotChanged();
}

RegionMeter::Question RegionMeter::plotQuestion() const {
  const Node& node = *plotted();
  Question question{.node = node.key,
                    .position = {along() == regions::Along::Time ? 0 : scene_.position().t, 0,
                                 along() == regions::Along::Z ? 0 : scene_.position().z},
                    .chosen = scene_.selected(),
                    .places = scene_.selection(),
                    .along = along()};
  const ViewState& view = viewer_.view();
  const bool blends = question.chosen.size() == 1 && view.composite && node.info.kind == StackKind::Intensity;
  for (Index c = 0; c < node.info.shape.c; ++c) {
    if (blends ? !view.hides(node.info, c) : c == scene_.position().within(node.info.shape).c)
      question.channels.push_back(c);
  }
  return question;
}

void RegionMeter::askForStatistics() {
  const int asked = ++statistics_asked_;
  preview::Aside aside;
  if (statistics_question_.node) {
    statistics_.current = false;
    aside = [node = scene_.measured(), objects = scene_.objects(), question = statistics_question_,
             send = post(), asked](Evaluator& evaluator, const Job& job) {
      Numbers found;
      found.failure = failureOfMeasuring([&] {
        const auto measure = [&](const Node& measured) {
          const preview::Position at = question.position.within(measured.info.shape);
          return regions::measureRegions(evaluator, measured, *question.all, Box{at.t, at.c}.slice(at.z),
                                         job);
        };
        Table table = measure(*node);
        if (objects && objects != node)
          table.columns.push_back(*preview::findColumn(measure(*objects), regions::kForegroundColumn));
        found.table = std::make_shared<Table>(std::move(table));
      });
      send([found, asked](RegionMeter& meter) {
        if (!meter.statistics_question_.node) return;
        meter.statistics_ = found;
        meter.statistics_.current = asked == meter.statistics_asked_;
        emit meter.statisticsChanged();
      });
    };
  } else {
    statistics_ = {};
  }
  viewer_.setAside(preview::Urgency::Soon, std::move(aside));
}

void RegionMeter::askForPlot() {
  const int asked = ++plots_asked_;
  const Question& question = plot_question_;
  preview::Aside aside;
  if (question.node) {
    plot_.current = false;
    plot_.fraction = 0;
    const auto plotting =
        std::make_shared<regions::Plotting>(plotted(), question.chosen, question.channels, question.along,
                                            question.position.t, question.position.z);
    const auto publish = [send = post(), asked](const Plot& found) {
      send([found, asked](RegionMeter& meter) {
        if (!meter.plot_question_.node) return;
        meter.plot_ = found;
        meter.plot_.current = found.current && asked == meter.plots_asked_;
        emit meter.plotChanged();
      });
    };
    aside = [plotting, places = question.places, publish](Evaluator& evaluator, const Job& job) {
      constexpr std::chrono::milliseconds kPause{300};
      Plot failed;
      failed.failure = failureOfMeasuring([&] {
        for (auto shown = std::chrono::steady_clock::now(); !plotting->finished();) {
          job.report("plot", plotting->fractionDone());
          plotting->advance(evaluator, job.silent());
          if (std::chrono::steady_clock::now() - shown < kPause) continue;
          publish(plotSoFar(*plotting, places));
          shown = std::chrono::steady_clock::now();
        }
        publish(plotSoFar(*plotting, places));
      });
      if (!failed.failure.empty()) publish(failed);
    };
  } else {
    plot_ = {};
  }
  const bool quick = question.along == regions::Along::Profile;
  viewer_.setAside(preview::Urgency::Next, quick ? aside : preview::Aside());
  viewer_.setAside(preview::Urgency::Idle, quick ? preview::Aside() : aside);
}

}  // namespace lamina::ui
