#pragma once

#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <condition_variable>
#include <mutex>

#include "cpu/backend.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/memory_source.h"

// A GPU and a slow disk, for machines that have neither.
namespace lamina::testing {

/// The CPU under another name. Its presenter fills a texture through OpenGL itself, so all of the window's
/// side of interop runs under Mesa.
class StandInGpu : public WatchedBackend {
 public:
  explicit StandInGpu(bool shares_textures) : WatchedBackend(cpu::makeBackend()), shares_(shares_textures) {
    before = [broken = broken_](Call) { checkWhole(*broken); };
  }

  /// From now on everything throws DeviceError.
  void breakDown() { *broken_ = true; }

  std::string description() const override { return "Stand-in"; }
  std::unique_ptr<Presenter> makePresenter() override {
    return std::make_unique<TexturePresenter>(WatchedBackend::makePresenter(), shares_, broken_);
  }

 private:
  using Flag = std::shared_ptr<std::atomic<bool>>;

  static void checkWhole(bool broken) {
    if (broken) throw DeviceError("The card fell off the bus.");
  }

  class TexturePresenter : public Presenter {
   public:
    TexturePresenter(std::unique_ptr<Presenter> inner, bool shares, Flag broken)
        : inner_(std::move(inner)), shares_(shares), broken_(std::move(broken)) {}

    void draw(const Scene& scene, std::span<std::uint32_t> pixels) override {
      checkWhole(*broken_);
      inner_->draw(scene, pixels);
    }
    void attachTexture(unsigned texture) override {
      if (!shares_) throw Error("It shares no textures.");
      texture_ = texture;
    }
    void detachTexture() noexcept override { texture_ = 0; }
    void drawToTexture(const Scene& scene) override {
      const Viewport& size = scene.viewport;
      std::vector<std::uint32_t> pixels(static_cast<std::size_t>(size.width) * size.height);
      draw(scene, pixels);
      QOpenGLFunctions& gl = *QOpenGLContext::currentContext()->functions();
      gl.glBindTexture(GL_TEXTURE_2D, texture_);
      gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                         pixels.data());
    }
    std::string readValue(const Block& block, Index y, Index x) override {
      checkWhole(*broken_);
      return inner_->readValue(block, y, x);
    }

   private:
    std::unique_ptr<Presenter> inner_;
    bool shares_;
    Flag broken_;
    unsigned texture_ = 0;
  };

  bool shares_;
  Flag broken_ = std::make_shared<std::atomic<bool>>(false);
};

/// Holds up those who wait at it until it is opened.
class Gate {
 public:
  void wait() {
    std::unique_lock lock(mutex_);
    reached_ = true;
    opened_.wait(lock, [this] { return open_; });
  }
  void open() {
    const std::lock_guard lock(mutex_);
    open_ = true;
    opened_.notify_all();
  }
  bool reached() const { return reached_; }

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  bool open_ = false;
  std::atomic<bool> reached_ = false;
};

/// Tells `before_read` of each slice first, which may wait or throw.
class HookedSource : public MemorySource {
 public:
  using MemorySource::MemorySource;

  std::function<void(const Box& slice)> before_read = [](const Box&) {};

  void read(const Box& slice, const PlaneView& into) const override {
    before_read(slice);
    MemorySource::read(slice, into);
  }
};

}  // namespace lamina::testing
