#include "gpu/kernels/map.cuh"
#include "ops/kernels/pointwise.h"

namespace lamina::gpu {
namespace {

template <class Out>
struct ConvertTo {
  Convert kernel;
  template <class In>
  __device__ Out operator()(In value) const {
    return kernel.apply<Out>(value);
  }
};

struct ApplyThreshold {
  Threshold kernel;
  template <class In>
  __device__ std::uint8_t operator()(In value) const {
    return kernel.apply(value);
  }
};

/// Not inlined, since one copy of pow and log for each lane would only crowd the instruction cache.
template <class T>
__device__ __noinline__ T applyOnce(Operator op, T value, double other) {
  return Arithmetic{op}.apply(value, other);
}

/// For operands that a float holds, these operators give in float what they give in double, which most cards
/// are slow at. An integer type needs an integer operand for that.
struct ArithmeticInFloat {
  Operator op;
  float operand;

  static bool suits(const Arithmetic& kernel, std::span<const Block> inputs) {
    if (kernel.op > Operator::Divide) return false;
    if (inputs.size() > 1) return inputs[0].type == inputs[1].type;
    if (isFloat(inputs[0].type)) return static_cast<float>(kernel.operand) == kernel.operand;
    return std::abs(kernel.operand) <= 65536 && std::rint(kernel.operand) == kernel.operand;
  }

  template <class T>
  __device__ T operator()(T value, float other) const {
    if (op == Operator::Divide) return narrow<T>(value / other);
    return narrow<T>(op == Operator::Multiply ? value * other
                                              : value + (op == Operator::Add ? other : -other));
  }
  template <class T>
  __device__ T operator()(T value) const {
    return (*this)(value, operand);
  }
};

struct ApplyArithmetic {
  Arithmetic kernel;
  template <class T, class Other>
  __device__ T operator()(T value, Other other) const {
    return applyOnce(kernel.op, value, other);
  }
  template <class T>
  __device__ T operator()(T value) const {
    return applyOnce(kernel.op, value, kernel.operand);
  }
};

}  // namespace

void run(Queue& queue, const Convert& kernel, const Launch& launch) {
  visitType(launch.inputs[0].type, [&]<class In>(In) {
    visitKernelType(launch.outputs[0].type, [&]<class Out>(Out) {
      map<Out, In>(queue, ConvertTo<Out>{kernel}, launch.outputs[0], launch.inputs[0]);
    });
  });
}

void run(Queue& queue, const Threshold& kernel, const Launch& launch) {
  visitKernelType(launch.inputs[0].type, [&]<class In>(In) {
    map<std::uint8_t, In>(queue, ApplyThreshold{kernel}, launch.outputs[0], launch.inputs[0]);
  });
}

void run(Queue& queue, const Arithmetic& kernel, const Launch& launch) {
  const std::span<const Block> inputs = launch.inputs;
  visitKernelType(inputs[0].type, [&]<class T>(T) {
    if (ArithmeticInFloat::suits(kernel, inputs)) {
      const ArithmeticInFloat in_float{kernel.op, static_cast<float>(kernel.operand)};
      if (inputs.size() == 1) return map<T, T>(queue, in_float, launch.outputs[0], inputs[0]);
      map<T, T, T>(queue, in_float, launch.outputs[0], inputs[0], inputs[1]);
    } else if (inputs.size() == 1) {
      map<T, T>(queue, ApplyArithmetic{kernel}, launch.outputs[0], inputs[0]);
    } else if (inputs[1].type == inputs[0].type) {
      map<T, T, T>(queue, ApplyArithmetic{kernel}, launch.outputs[0], inputs[0], inputs[1]);
    } else {
      map<T, T, float>(queue, ApplyArithmetic{kernel}, launch.outputs[0], inputs[0], inputs[1]);
    }
  });
}

}  // namespace lamina::gpu
