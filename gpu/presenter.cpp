#include "gpu/presenter.h"

#include <deque>

#include "core/error.h"
#include "core/text.h"
#include "gpu/kernels/display.h"

// cuda_gl_interop.h would need OpenGL's headers for the sake of two integer types.
extern "C" cudaError_t CUDARTAPI cudaGraphicsGLRegisterImage(cudaGraphicsResource** resource, unsigned image,
                                                             unsigned target, unsigned flags);

namespace lamina::gpu {
namespace {

constexpr unsigned kGlTexture2d = 0x0DE1;

/// Lets a kernel write to a texture's array.
class Surface {
 public:
  explicit Surface(cudaArray_t array) {
    cudaResourceDesc description{};
    description.resType = cudaResourceTypeArray;
    description.res.array.array = array;
    check(cudaCreateSurfaceObject(&object_, &description), "opening the window's texture");
  }
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface() { cudaDestroySurfaceObject(object_); }

  cudaSurfaceObject_t get() const { return object_; }

 private:
  cudaSurfaceObject_t object_ = 0;
};

/// The time during which a texture belongs to CUDA. At its end, OpenGL is made to wait for `stream`.
class Mapping {
 public:
  Mapping(cudaGraphicsResource* texture, const Stream& stream) : texture_(texture), stream_(stream) {
    check(cudaGraphicsMapResources(1, &texture_, stream_.get()), "mapping the window's texture");
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { cudaGraphicsUnmapResources(1, &texture_, stream_.get()); }

  cudaArray_t array() const {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, texture_, 0, 0), "mapping the window's texture");
    return array;
  }

 private:
  cudaGraphicsResource* texture_;
  const Stream& stream_;
};

class CudaPresenter : public Presenter {
 public:
  ~CudaPresenter() override { CudaPresenter::detachTexture(); }

  void draw(const Scene& scene, std::span<std::uint32_t> pixels) override {
    const Index bytes = Index{scene.viewport.width} * scene.viewport.height * sizeof(std::uint32_t);
    if (bytes == 0) return;
    std::byte* picture = picture_.reserve(bytes);
    drawScene(scene, {.pixels = reinterpret_cast<std::uint32_t*>(picture)}, tables_, stream_);
    check(cudaMemcpyAsync(pixels.data(), picture, bytes, cudaMemcpyDeviceToHost, stream_.get()),
          "fetching a picture");
    stream_.wait();
  }

  void attachTexture(unsigned texture) override {
    detachTexture();
    cudaGraphicsResource* resource = nullptr;
    const cudaError_t status = cudaGraphicsGLRegisterImage(&resource, texture, kGlTexture2d,
                                                           cudaGraphicsRegisterFlagsSurfaceLoadStore);
    if (status != cudaSuccess) {
      cudaGetLastError();
      throw Error(
          concat("CUDA cannot share memory with this OpenGL, which may be on another GPU or in software (",
                 cudaGetErrorString(status), ")."));
    }
    texture_.reset(resource);
  }

  void detachTexture() noexcept override {
    cudaStreamSynchronize(stream_.get());
    drawings_.clear();
    texture_.reset();
    cudaGetLastError();
  }

  void drawToTexture(const Scene& scene) override {
    if (!texture_) throw std::logic_error("No texture is attached");
    while (!drawings_.empty() && drawings_.front().done.passed()) drawings_.pop_front();
    {
      const Mapping mapping(texture_.get(), stream_);
      Drawing& drawing = drawings_.emplace_back(mapping.array(), scene);
      drawScene(scene, {.surface = drawing.surface.get()}, tables_, stream_);
      drawing.done.record(stream_);
    }
    check(cudaGetLastError(), "handing the texture back to OpenGL");
  }

  std::string readValue(const Block& block, Index y, Index x) override {
    const int bytes = sampleBytes(block.type);
    const std::byte* sample =
        block.slices.front() + (y - block.box.y.begin) * block.pitch_bytes + (x - block.box.x.begin) * bytes;
    std::uint64_t copy = 0;
    check(cudaMemcpyAsync(&copy, sample, bytes, cudaMemcpyDeviceToHost, stream_.get()), "reading a voxel");
    stream_.wait();
    return formatSample(block.type, &copy);
  }

 private:
  /// What a queued picture uses. Its slices stay leased until it is done.
  struct Drawing {
    Drawing(cudaArray_t array, Scene shown) : surface(array), scene(std::move(shown)) {}

    Surface surface;
    Scene scene;
    Event done;
  };

  /// Unmapping makes OpenGL wait for all that is in the stream, so pictures have one to themselves.
  Stream stream_{Stream::Priority::Urgent};
  SceneTables tables_;
  DeviceBuffer picture_;
  Handle<cudaGraphicsResource, cudaGraphicsUnregisterResource> texture_;
  std::deque<Drawing> drawings_;
};

}  // namespace

std::unique_ptr<Presenter> makePresenter() {
  return std::make_unique<CudaPresenter>();
}

}  // namespace lamina::gpu
