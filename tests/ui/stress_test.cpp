// A user who does anything at any moment, from a seed. See "Stress" in docs/testing.md.

#include <malloc.h>

#include <QApplication>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QProcess>
#include <QThreadPool>
#include <QUndoStack>
#include <cmath>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <random>
#include <set>
#include <thread>

#include "app/devices.h"
#include "core/text.h"
#include "io/save.h"
#include "ops/operation.h"
#include "tests/pipeline/graphs.h"
#include "tests/ui/staleness.h"
#include "tests/ui/window_test.h"
#include "ui/forms/slider.h"

namespace lamina::testing {
namespace {

/// A few of the test's volumes, so that slices are evicted all the time.
constexpr Index kStressBudgetBytes = Index{12} << 20;
constexpr int kMovesToARound = 60;
constexpr int kRoundsByDefault = 3;
constexpr std::size_t kMostPages = 3;
constexpr int kMostSteps = 6;
/// Without a move being done or the window coming to rest. Nothing here takes a hundredth of that.
constexpr std::chrono::seconds kHang{180};

constexpr std::array kStressSteps = {"gaussian sigma=1.5",
                                     "median radius=1",
                                     "top-hat radius=2",
                                     "dog sigma=1",
                                     "math op=invert",
                                     "math op=subtract with=source",
                                     "convert dtype=float32",
                                     "merge-channels with=source:0",
                                     "bleach-correct",
                                     "dog sigma=1 channels=0",
                                     "clear area=ellipse:2,3+28,34 mode=omit",
                                     "crop z=1:6 x=5:",
                                     "crop c=0",
                                     "crop c=1",
                                     "flip axis=z",
                                     "bin factor=2",
                                     "rotate angle=30 enlarge=false",
                                     "reslice",
                                     "project method=mean",
                                     "align",
                                     "threshold method=otsu",
                                     "threshold value=110",
                                     "fill-holes",
                                     "label",
                                     "distance",
                                     "split distance=4",
                                     "segment-nuclei diameter=10",
                                     "find-spots sigma=2",
                                     "filter-objects min-voxels=30",
                                     "expand-labels distance=2",
                                     "measure",
                                     "measure"};

struct StressKey {
  Qt::Key key;
  Qt::KeyboardModifiers modifiers{};
};

Index numberInEnvironment(const char* name, Index otherwise) {
  return parseInteger(qEnvironmentVariable(name).toStdString()).value_or(otherwise);
}

/// Noisy balls, which drift with time.
std::shared_ptr<HookedSource> ballStack(const Shape& shape, SampleType type) {
  const StackInfo info{
      .shape = shape, .type = type, .calibration = {.spacing = {1, 0.5, 0.5}, .unit = Unit::Micrometre}};
  std::vector<Volume> volumes;
  for (Index t = 0; t < shape.t; ++t) {
    for (Index c = 0; c < shape.c; ++c) {
      Volume& volume =
          volumes.emplace_back(Volume::random(shape.volume(t, c), type, volumes.size(), {0, 40}));
      forEachVoxel(volume.box(), [&](Index z, Index y, Index x) {
        const double distance = std::hypot(2 * ((z + 3) % 7 - 3), (y + t) % 15 - 7, (x + 4 * c) % 17 - 8);
        if (distance < 5) volume.set(z, y, x, volume.at(z, y, x) + 120 + static_cast<double>(x));
      });
    }
  }
  return std::make_shared<HookedSource>(info, volumes);
}

/// By the driver's count. Nothing where that leaves this process out, as in a container.
std::optional<Index> ownBytesOnCard() {
  QProcess lister;
  lister.start("nvidia-smi", {"--query-compute-apps=pid,used_memory", "--format=csv,noheader,nounits"});
  lister.waitForFinished();
  const std::string listed = lister.readAllStandardOutput().toStdString();
  const std::string own = concat(QCoreApplication::applicationPid(), ", ");
  for (const std::string_view line : split(listed, '\n')) {
    if (!line.starts_with(own)) continue;
    if (const auto mebibytes = parseInteger(line.substr(own.size()))) return *mebibytes << 20;
  }
  return std::nullopt;
}

/// What the process holds while no stack is open.
struct Footprint {
  Index heap_bytes = 0;
  Index widgets = 0;
  Index threads = 0;
  Index files = 0;

  static Footprint now() {
    // Qt converts images on up to a thread for each core, each with an open file. This ends the idle ones.
    QThreadPool::globalInstance()->waitForDone();
    const auto entries = [](const char* folder) {
      return std::distance(std::filesystem::directory_iterator(folder), {});
    };
    const struct mallinfo2 heap = mallinfo2();
    return {static_cast<Index>(heap.uordblks + heap.hblkhd), QApplication::allWidgets().size(),
            entries("/proc/self/task"), entries("/proc/self/fd")};
  }
};

/// The moves of a round. It ends the process if they stop, since a window that hangs cannot fail a test.
class Diary {
 public:
  void begin() {
    const std::lock_guard lock(mutex_);
    text_.clear();
  }
  void note(const std::string& move) {
    const std::lock_guard lock(mutex_);
    text_ += move + "\n";
    ++notes_;
    if (traces_) std::cerr << move << '\n';
  }
  std::string text() {
    const std::lock_guard lock(mutex_);
    return text_;
  }

 private:
  void watch(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    for (Index seen = -1; !stop.stop_requested(); never_.wait_for(lock, stop, kHang, [] { return false; })) {
      if (std::exchange(seen, notes_) != notes_) continue;
      std::cerr << "The window hangs after:\n" << text_;
      std::abort();
    }
  }

  const bool traces_ = qEnvironmentVariableIsSet("LAMINA_STRESS_TRACE");
  std::mutex mutex_;
  std::condition_variable_any never_;
  std::string text_;
  Index notes_ = 0;
  std::jthread watchdog_{[this](const std::stop_token& stop) { watch(stop); }};
};

/// While it exists, Qt's complaints about how it is being used fail the test.
class Complaints {
 public:
  Complaints() : before_(qInstallMessageHandler(hear)) {}
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints() { qInstallMessageHandler(before_); }

 private:
  static void hear(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& text) {
    const auto is_from = [&](const char* source) { return text.startsWith(source); };
    if (std::ranges::any_of(std::array{"QPainter", "QObject", "QWidget", "QLayout", "QUndoStack"}, is_from)) {
      ADD_FAILURE() << text.toStdString();
    } else {
      std::cerr << text.toStdString() << '\n';
    }
  }

  QtMessageHandler before_;
};

class Stress : public WindowTest, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda") {
      // Otherwise each kernel takes its memory when it first runs, which looks like growth.
      if (qEnvironmentVariableIsEmpty("CUDA_MODULE_LOADING")) qputenv("CUDA_MODULE_LOADING", "EAGER");
      try {
        card_ = app::startGpu();
      } catch (const DeviceError& error) {
        return skipWithoutGpu(error.what());
      }
    }
    openWindow(true, kStressBudgetBytes);
    window().resize(1200, 740);
    if (GetParam() != "cpu") window().workspace().startGpu([this] { return makeGpu(); });
    saveStack("volume.tif", {.z = 12, .y = 44, .x = 52}, SampleType::UInt8);
    saveStack("series.tif", {.t = 4, .c = 2, .z = 7, .y = 30, .x = 36}, SampleType::UInt16);
    saveStack("plane.tif", {.y = 90, .x = 130}, SampleType::Float32);
    saveStack("cut.tif", {.z = 9, .y = 30, .x = 40}, SampleType::UInt16);
    std::filesystem::resize_file(folder() / "cut.tif", std::filesystem::file_size(folder() / "cut.tif") / 2);
    if (card_) loadCufft();
  }

  void playRound(Index seed) {
    random_.seed(seed);
    diary_.begin();
    for (int move = 0; move < kMovesToARound && !HasFailure(); ++move) {
      makeMove();
      // Mostly the next move comes while this one is being worked on.
      if (oneIn(2)) pause(below(oneIn(4) ? 80 : 8));
      if (oneIn(8)) checkPicture();
    }
    if (!HasFailure()) closeAll();
  }

  /// Once all stacks are closed, only the back end of the empty page is in use, and it holds nothing.
  void checkDevices() {
    const std::lock_guard lock(gpus_mutex_);
    for (const auto& gpu : gpus_) EXPECT_EQ(gpu->liveBytes(), 0);
    std::erase_if(gpus_, [](const auto& gpu) { return gpu.use_count() == 1; });
    EXPECT_LE(gpus_.size(), 1);
  }

  /// Only its changes mean anything. Failing this process's own count, it follows the card's free memory.
  Index bytesOnCard() const { return card_ ? ownBytesOnCard().value_or(-card_->defaultBudgetBytes()) : 0; }

  Diary diary_;
  Index pictures_checked_ = 0;

 private:
  int below(Index limit) { return static_cast<int>(random_() % limit); }
  bool oneIn(int chances) { return below(chances) == 0; }
  template <class Items>
  auto anyOf(const Items& items) {
    return items[below(std::ssize(items))];
  }
  QPoint anyPointOf(const QWidget& widget) {
    return {below(std::max(1, widget.width())), below(std::max(1, widget.height()))};
  }
  ui::RecipeDocument& document() const { return window().document(); }

  /// On the thread that starts a page's GPU.
  std::shared_ptr<Backend> makeGpu() {
    std::shared_ptr<WatchedBackend> gpu =
        card_ ? std::make_shared<WatchedBackend>(app::startGpu()) : std::make_shared<StandInGpu>(true);
    const std::lock_guard lock(gpus_mutex_);
    return gpus_.emplace_back(std::move(gpu));
  }

  void loadCufft() {
    Evaluator evaluator(card_);
    const NodePtr aligned =
        graphOf(ballStack({.t = 2, .y = 30, .x = 36}, SampleType::UInt16), "align").result();
    evaluator.fetch(*aligned, aligned->info.shape.volume(1, 0));
  }

  void saveStack(const std::string& name, const Shape& shape, SampleType type) const {
    const auto source = ballStack(shape, type);
    io::save(folder() / name, source->info(), [&](Index t, Index c, const PlaneVisitor& visit) {
      for (Index z = 0; z < shape.z; ++z) visit(z, source->volume(t, c).plane(z));
    });
  }

  static void pause(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  /// The diary ends the test if it never comes.
  static void waitFor(const std::function<bool()>& done) {
    while (!eventually(done)) continue;
  }

  void strike(const StressKey& key) {
    diary_.note("key " + QKeySequence(QKeyCombination(key.modifiers, key.key)).toString().toStdString());
    window().sliceView().setFocus();
    if (key.key == Qt::Key_Escape) stopped_.insert(&window().page());
    press(key.key, key.modifiers);
  }

  void makeMove() {
    if (viewer().dataset() == nullptr && !window().opener().busy()) return openStack();
    using Move = void (Stress::*)();
    const std::vector<std::pair<int, Move>> moves = {
        {4, &Stress::openStack},  {14, &Stress::scrub},   {14, &Stress::addStep},   {12, &Stress::editRecipe},
        {8, &Stress::dragSlider}, {7, &Stress::undo},     {5, &Stress::cancel},     {12, &Stress::changeView},
        {8, &Stress::useMouse},   {5, &Stress::turnPage}, {2, &Stress::saveResult}, {1, &Stress::breakGpu}};
    int total = 0;
    for (const auto& move : moves) total += move.first;
    int lot = below(total);
    (this->*std::ranges::find_if(moves, [&](const auto& move) { return (lot -= move.first) < 0; })->second)();
  }

  void openStack() {
    const std::string name = anyOf(
        std::array{"volume.tif", "series.tif", "series.tif", "plane.tif", "cut.tif", "missing.tif", "", ""});
    if (!name.empty() && window().workspace().pages().size() < kMostPages) {
      diary_.note("open " + name);
      return drop({folder() / name});
    }
    diary_.note("open two series on a slow disk, in the same tab");
    std::vector<std::shared_ptr<const io::Source>> series;
    for (const Shape& shape : {Shape{3, 1, 10, 32, 40}, Shape{1, 2, 5, 46, 35}}) {
      const auto source = ballStack(shape, SampleType::UInt16);
      source->before_read = [](const Box&) { std::this_thread::sleep_for(std::chrono::milliseconds(2)); };
      series.push_back(source);
    }
    show(series);
  }

  void scrub() {
    const StressKey key = anyOf(std::array<StressKey, 6>{{{Qt::Key_Right},
                                                          {Qt::Key_Left},
                                                          {Qt::Key_Up},
                                                          {Qt::Key_Down},
                                                          {Qt::Key_Right, Qt::AltModifier},
                                                          {Qt::Key_Left, Qt::AltModifier}}});
    for (int left = below(4); left >= 0; --left) strike(key);
    if (!oneIn(8)) return;
    strike({Qt::Key_Backslash});
    pause(below(250));
    strike({Qt::Key_Escape});
  }

  void addStep() {
    if (document().stepCount() >= kMostSteps) return editRecipe();
    if (oneIn(6)) {
      diary_.note("load a recipe that measures");
      return document().replaceRecipe(
          {{parseStep("gaussian sigma=1"), parseStep("threshold"), parseStep("label"), parseStep("measure")}},
          "Load");
    }
    const std::string step = anyOf(kStressSteps);
    diary_.note("add " + step);
    document().insertStep(document().selected() + 1, parseStep(step), "Add");
  }

  void editRecipe() {
    if (document().stepCount() == 0) return addStep();
    const int step = below(document().stepCount());
    const int other = below(document().stepCount());
    const int how = below(6);
    diary_.note(concat(std::array{"delete", "switch", "move", "select before", "select", "select"}.at(how),
                       " step ", step + 1, how == 2 ? concat(" to ", other + 1) : ""));
    if (how == 0) document().removeStep(step);
    if (how == 1) document().toggleStep(step);
    if (how == 2) document().moveStep(step, other);
    if (how >= 3) document().select(how == 3 ? step - 1 : step);
  }

  /// Only to the left half of its range, where no step is slow.
  void dragSlider() {
    std::vector<const QWidget*> sliders;
    for (const QAbstractSlider* slider : window().findChildren<QAbstractSlider*>()) {
      if (dynamic_cast<const ui::Slider*>(slider) != nullptr && slider->visibleRegion() == slider->rect())
        sliders.push_back(slider);
    }
    if (sliders.empty()) return editRecipe();
    const QWidget& slider = *anyOf(sliders);
    const auto anywhere = [&] { return QPoint(below(slider.width() / 2 + 1), slider.height() / 2); };
    diary_.note("drag the slider of " + slider.accessibleName().toStdString());
    const QPoint from = anywhere();
    drag(slider, from, anywhere());
  }

  void undo() {
    const Qt::KeyboardModifiers redo = oneIn(3) ? Qt::ShiftModifier : Qt::NoModifier;
    for (int left = below(3); left >= 0; --left) strike({Qt::Key_Z, Qt::ControlModifier | redo});
  }

  void cancel() { strike({oneIn(4) ? Qt::Key_F5 : Qt::Key_Escape}); }

  void changeView() {
    if (oneIn(2)) return strike({static_cast<Qt::Key>(Qt::Key_1 + below(6)), Qt::AltModifier});
    if (oneIn(10)) {
      diary_.note("resize the window");
      const int width = 1100 + below(300);
      return window().resize(width, 700 + below(100));
    }
    strike(anyOf(std::array<StressKey, 9>{{{Qt::Key_M, Qt::ShiftModifier},
                                           {Qt::Key_B, Qt::ShiftModifier},
                                           {Qt::Key_Z, Qt::ShiftModifier},
                                           {Qt::Key_C, Qt::ShiftModifier},
                                           {Qt::Key_V},
                                           {Qt::Key_Plus},
                                           {Qt::Key_Minus},
                                           {Qt::Key_4},
                                           {Qt::Key_F9}}}));
  }

  /// Pans or turns, draws a region, or picks an object and corrects it.
  void useMouse() {
    if (viewer().dataset() == nullptr) return;
    const QWidget& view = window().sliceView();
    if (oneIn(2)) {
      if (oneIn(3)) strike({Qt::Key_R});
      diary_.note("drag over the image");
      const QPoint from = anyPointOf(view);
      drag(view, from, anyPointOf(view));
      if (oneIn(3)) strike({Qt::Key_K, Qt::ShiftModifier});
      return;
    }
    diary_.note("click the image");
    for (int left = below(8); left >= 0; --left) clickAt(view, anyPointOf(view), Qt::ControlModifier);
    strike({oneIn(2) ? Qt::Key_Delete : Qt::Key_J});
  }

  void turnPage() {
    const StressKey key = anyOf(std::array<StressKey, 5>{{{Qt::Key_W, Qt::ControlModifier},
                                                          {Qt::Key_Tab, Qt::ControlModifier},
                                                          {Qt::Key_Tab, Qt::ControlModifier},
                                                          {Qt::Key_F7},
                                                          {Qt::Key_F8}}});
    strike(key);
  }

  void saveResult() {
    if (viewer().dataset() == nullptr) return;
    const bool cancels = oneIn(2);
    diary_.note(cancels ? "save, and cancel that" : "save");
    viewer().save(folder() / "result.tif", {.overwrite = true});
    if (!cancels) return;
    pause(below(6));
    viewer().cancelTask();
  }

  void breakGpu() {
    auto* gpu = dynamic_cast<StandInGpu*>(viewer().frame().backend.get());
    if (gpu == nullptr || !oneIn(2)) return scrub();
    diary_.note("the GPU fails");
    gpu->breakDown();
    broken_ = viewer().frame().backend;
  }

  void rest() const {
    waitFor([this] {
      // A new line of notice shrinks the canvas only once its request has climbed through the layouts.
      constexpr int kMostNestedLayouts = 12;
      for (int i = 0; i < kMostNestedLayouts; ++i)
        QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
      return window().idle();
    });
  }

  void checkPicture() {
    diary_.note("wait for the picture");
    rest();
    if (viewer().dataset() == nullptr) return;
    // A failed GPU is noticed only when it is next used.
    if (viewer().frame().cancelled || viewer().frame().backend == broken_.lock()) {
      viewer().rerun();
      rest();
      if (viewer().frame().backend == broken_.lock()) return;
    }
    checkVoxels();
    if (!HasFailure()) checkScreen();
    ++pictures_checked_;
  }

  /// Against a viewer with no past, an evaluator of its own and memory to spare.
  void checkVoxels() {
    const preview::Frame& frame = viewer().frame();
    std::shared_ptr<Backend> backend =
        card_ && frame.backend->name() != "cpu" ? card_ : std::shared_ptr(cpu::makeBackend());
    ui::RecipeDocument fresh_document;
    fresh_document.reset(recipe());
    fresh_document.select(document().selected());
    ui::Viewer fresh({[backend] { return backend; }, 20 * kStressBudgetBytes, {}}, fresh_document);
    fresh.setDataset(viewer().request().dataset, viewer().view().series);
    fresh.restoreView(viewer().view());
    waitFor([&] { return fresh.idle() && window().idle(); });

    ASSERT_NE(viewer().outline(), nullptr);
    const auto is_refused = [](const std::string& failure) {
      return failure.find("--memory") != std::string::npos;
    };
    if (is_refused(frame.failure) ||
        std::ranges::any_of(viewer().outline()->steps, is_refused, &preview::StepReport::failure))
      return;
    std::string steps;
    for (const Step& step : recipe().steps) steps += formatStep(step) + " | ";
    SCOPED_TRACE(concat(steps, "step ", document().selected() + 1, " is selected"));
    EXPECT_TRUE(sameFrames(frame, fresh.frame()));
    EXPECT_TRUE(sameFindings(*viewer().outline(), *fresh.outline(), stopped_.contains(&window().page())));
  }

  /// Against what the same frame gives when it has to be drawn again.
  void checkScreen() {
    rest();
    const QImage shown = canvas();
    const ui::ViewState kept = viewer().view();
    viewer().editView([](ui::ViewState& view) {
      view.camera = {false, 1.25, 3, 3};
      view.sight.look.zoom /= 3;
    });
    rest();
    viewer().editView([&](ui::ViewState& view) { view = kept; });
    rest();
    if (canvas() == shown) return;
    shown.save("stress-shown.png");
    canvas().save("stress-wanted.png");
    ADD_FAILURE() << "The screen is out of date: see stress-shown.png and stress-wanted.png.";
  }

  void closeAll() {
    diary_.note("close all");
    ui::Workspace& workspace = window().workspace();
    // A file that was dropped last has no page yet.
    pause(0);
    for (ui::StackPage* page : std::vector(workspace.pages())) workspace.closePage(*page);
    workspace.setSideBySide(false);
    workspace.setLinked(false);
    stopped_.clear();
    pause(0);
    rest();
  }

  Complaints complaints_;
  std::mt19937_64 random_;
  /// For the fresh pictures, and to ask for the free memory.
  std::shared_ptr<Backend> card_;
  std::mutex gpus_mutex_;
  std::vector<std::shared_ptr<WatchedBackend>> gpus_;
  std::weak_ptr<Backend> broken_;
  /// Esc may have stopped their counting.
  std::set<const ui::StackPage*> stopped_;
};

TEST_P(Stress, LeavesNoStalePictureAndKeepsNoMemory) {
  const Index first_seed = numberInEnvironment("LAMINA_STRESS_SEED", 1);
  const Index seconds = numberInEnvironment("LAMINA_STRESS_SECONDS", 0);
  const QDeadlineTimer deadline(seconds * 1000);
  // Qt and OpenGL cache fonts, icons and shaders, and start pools of threads, as they first need them.
  constexpr Index kCacheBytes = Index{24} << 20;
  constexpr Index kCardSlackBytes = Index{128} << 20;
  constexpr Index kSpareFiles = 4;
  // For the list of recent files.
  constexpr Index kSpareWidgets = 16;
  const Index spare_threads = std::thread::hardware_concurrency();
  Footprint first;
  Index first_card_bytes = 0;
  for (Index round = 0; seconds > 0 ? !deadline.hasExpired() : round < kRoundsByDefault; ++round) {
    std::cout << "Seed " << first_seed + round << std::flush;
    playRound(first_seed + round);
    ASSERT_FALSE(HasFailure()) << "The moves were:\n" << diary_.text();
    // First, since the test itself keeps the round's GPUs, and their threads, until then.
    checkDevices();
    const Footprint now = Footprint::now();
    const Index card_bytes = bytesOnCard();
    if (round == 0) {
      first = now;
      first_card_bytes = card_bytes;
    }
    std::cout << ": " << pictures_checked_ << " pictures checked, " << now.heap_bytes / 1024
              << " KiB of heap, " << (card_bytes - first_card_bytes) / 1024 << " KiB more on the card, "
              << now.widgets << " widgets, " << now.threads << " threads, " << now.files << " files\n";
    EXPECT_LE(card_bytes, first_card_bytes + kCardSlackBytes);
    EXPECT_LE(now.heap_bytes, first.heap_bytes + kCacheBytes);
    EXPECT_LE(now.widgets, first.widgets + kSpareWidgets);
    EXPECT_LE(now.threads, first.threads + spare_threads);
    EXPECT_LE(now.files, first.files + kSpareFiles);
    if (HasFailure()) return;
  }
  EXPECT_GT(pictures_checked_, 0);
}

INSTANTIATE_TEST_SUITE_P(, Stress, ::testing::Values("cpu", "stand_in", "cuda"),
                         [](const auto& backend) { return backend.param; });

}  // namespace
}  // namespace lamina::testing
