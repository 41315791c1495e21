// Four teaching variants, compiled with spans that check nothing and barriers that count nothing.
#include "gpu/kernel/variant.hpp"
#include "gpu/labs/benchmarks/baselines.hpp"

namespace warpwalk::inline on_cuda {
namespace bare {

__device__ __forceinline__ void __syncthreads() { ::__syncthreads(); }

template <class T>
struct Span {
  T* data;
  int cells;

  __device__ int size() const { return cells; }
  __device__ T& operator[](int index) const { return data[index]; }
};

template <class T>
struct Shared : Span<T> {};

}  // namespace bare

template <class T>
struct machine::Parameter<bare::Span<T>> : Parameter<Span<T>> {};

template <class T>
struct machine::Parameter<bare::Shared<T>> : Parameter<Shared<T>> {};

template <class T>
struct machine::Binding<bare::Span<T>> : Binding<Span<T>> {
  __device__ static bare::Span<T> bind(const RawSpan& raw, bool, Spare*) {
    return {static_cast<T*>(raw.data), raw.size};
  }
};

template <class T>
struct machine::Binding<bare::Shared<T>> : Binding<Shared<T>> {
  __device__ static bare::Shared<T> bind(const RawSpan& raw, bool, Spare*) {
    return {{reinterpret_cast<T*>(shared_arrays() + raw.shared_offset), raw.size}};
  }
};

namespace bare::bitonic {
#include "gpu/labs/bitonic/global.cu"
}
namespace bare::scan {
#include "gpu/labs/scan/blelloch.cu"
}
namespace bare::compact {
#include "gpu/labs/compact/scan.cu"
}
namespace bare::reduce {
#include "gpu/labs/reduce/tree.cu"
}

}  // namespace warpwalk::inline on_cuda

namespace warpwalk::on_pointers {

void bitonic(Recorder& recorder) {
  Run run(recorder);
  bare::bitonic::sort(run, run.input<unsigned>("keys"), run.input<int>("index"), false);
}

void scan(Recorder& recorder) {
  Run run(recorder);
  const auto input = run.input<int>("input");
  bare::scan::scan(run, input, run.allocate<int>("output", input.size()), {}, false);
}

void compact(Recorder& recorder) {
  Run run(recorder);
  bare::compact::compact(run, run.input<int>("input"), {});
}

void reduce(Recorder& recorder) {
  Run run(recorder);
  bare::reduce::reduce(run, run.input<int>("input"), bare::reduce::Op<long long>{});
}

}  // namespace warpwalk::on_pointers
