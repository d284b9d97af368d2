#include "gpu/fourier_plans.h"

#include <cufft.h>

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/fourier.h"
#include "ops/slab_pool.h"

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace lamina::gpu {
namespace {

/// The library stays loaded for good.
template <class Function>
Function* fromCufft(const char* symbol) {
#ifdef _WIN32
  const std::string name = concat("cufft64_", CUFFT_VER_MAJOR, ".dll");
  const HMODULE library = LoadLibraryA(name.c_str());
  const auto address = library != nullptr ? GetProcAddress(library, symbol) : nullptr;
#else
  const std::string name = concat("libcufft.so.", CUFFT_VER_MAJOR);
  void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) library = dlopen((LAMINA_CUDA_LIBRARIES "/" + name).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
#endif
  if (address == nullptr) {
    throw DeviceError(concat("This step needs cuFFT on the GPU, but ", name,
                             " cannot be loaded. Install it with the CUDA toolkit, or use --device cpu."));
  }
  return reinterpret_cast<Function*>(address);
}

// A declaration cannot be put in parentheses. NOLINTBEGIN(bugprone-macro-parentheses)
#define LAMINA_CUFFT_FUNCTION(name) \
  decltype(cufft##name)* name = fromCufft<decltype(cufft##name)>("cufft" #name)
// NOLINTEND(bugprone-macro-parentheses)

struct Cufft {
  LAMINA_CUFFT_FUNCTION(Create);
  LAMINA_CUFFT_FUNCTION(Destroy);
  LAMINA_CUFFT_FUNCTION(SetAutoAllocation);
  LAMINA_CUFFT_FUNCTION(MakePlanMany64);
  LAMINA_CUFFT_FUNCTION(SetStream);
  LAMINA_CUFFT_FUNCTION(SetWorkArea);
  LAMINA_CUFFT_FUNCTION(ExecR2C);
  LAMINA_CUFFT_FUNCTION(ExecC2R);
};

const Cufft& cufft() {
  static const Cufft functions;
  return functions;
}

void checkCufft(cufftResult status, std::string_view doing) {
  if (status == CUFFT_SUCCESS) return;
  // Left in place, the error would be blamed on the next launch.
  cudaGetLastError();
  if (status == CUFFT_ALLOC_FAILED) {
    throw OutOfMemory(concat("Memory ran out while ", doing, ". Lower --memory, or use --device cpu."));
  }
  throw DeviceError(
      concat("The GPU failed while ", doing, ": cuFFT gave error ", static_cast<int>(status), "."));
}

template <class T>
T* firstOf(const Block& block) {
  return reinterpret_cast<T*>(block.slices.front());
}

}  // namespace

class FourierPlans::Transform {
 public:
  Transform(const Zyx<Index>& size, cufftType type, const Stream& stream) : Transform() {
    // The last length is the one that is halved, and it is never 1.
    std::vector<long long> lengths = {size.z, size.y, size.x};
    std::erase(lengths, 1);
    checkCufft(cufft().SetAutoAllocation(handle_, 0), kPlanning);
    // Without embeddings the data has no gaps, and the strides and distances are ignored.
    checkCufft(cufft().MakePlanMany64(handle_, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1,
                                      0, nullptr, 1, 0, type, 1, &work_bytes_),
               kPlanning);
    checkCufft(cufft().SetStream(handle_, stream.get()), kPlanning);
  }
  ~Transform() { cufft().Destroy(handle_); }
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;

  /// The work area's next user is on the same stream, so it goes back to the pool at once.
  template <class From, class To>
  void run(cufftResult (*execute)(cufftHandle, From*, To*), const Block& from, const Block& to,
           SlabPool& pool) const {
    const Block work = pool.allocate(contiguousBytes(std::max<Index>(work_bytes_, 1)));
    checkCufft(cufft().SetWorkArea(handle_, firstOf<void>(work)), kPlanning);
    checkCufft(execute(handle_, firstOf<From>(from), firstOf<To>(to)), "starting a Fourier transform");
  }

 private:
  static constexpr std::string_view kPlanning = "planning a Fourier transform";

  /// Once this has returned, the destructor runs even if the other constructor throws.
  Transform() { checkCufft(cufft().Create(&handle_), kPlanning); }

  cufftHandle handle_ = 0;
  std::size_t work_bytes_ = 0;
};

FourierPlans::FourierPlans(const Stream& stream) : stream_(stream) {}

FourierPlans::~FourierPlans() = default;

void FourierPlans::forward(const Block& grid, const Block& spectrum, SlabPool& pool) {
  transformFor(grid.box.size(), false).run(cufft().ExecR2C, grid, spectrum, pool);
}

void FourierPlans::inverse(const Block& spectrum, const Block& grid, SlabPool& pool) {
  transformFor(grid.box.size(), true).run(cufft().ExecC2R, spectrum, grid, pool);
}

const FourierPlans::Transform& FourierPlans::transformFor(const Zyx<Index>& size, bool inverse) {
  // Dragging a slider can ask for many sizes, and each plan keeps some tables on the card.
  constexpr std::size_t kMostKept = 16;
  const std::array<Index, 4> key = {size.z, size.y, size.x, inverse ? 1 : 0};
  if (const auto kept = transforms_.find(key); kept != transforms_.end()) return *kept->second;
  if (transforms_.size() == kMostKept) {
    stream_.wait();
    transforms_.clear();
  }
  auto made = std::make_unique<Transform>(size, inverse ? CUFFT_C2R : CUFFT_R2C, stream_);
  return *transforms_.emplace(key, std::move(made)).first->second;
}

}  // namespace lamina::gpu
