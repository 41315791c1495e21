// The CUB calls that the tuned variants are timed against.
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "gpu/device/cuda/scratch.hpp"
#include "gpu/kernel/run.hpp"
#include "gpu/labs/benchmarks/baselines.hpp"

namespace warpwalk::by_cub {
namespace {

using Byte = unsigned char;

struct Less {
  __device__ bool operator()(unsigned a, unsigned b) const { return a < b; }
};

struct NotZero {
  __device__ bool operator()(int value) const { return value != 0; }
};

struct IsComma {
  __host__ __device__ bool operator()(Byte byte) const { return byte == ','; }
};

void merge_sort(Device& device, unsigned* keys, int* index, int n) {
  cuda::with_scratch(device, "sorting", [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
    return cub::DeviceMergeSort::StableSortPairs(scratch, bytes, keys, index, n, Less(), on);
  });
}

void select_if(Device& device, const int* input, int* output, int* count, int n) {
  cuda::with_scratch(device, "selecting", [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
    return cub::DeviceSelect::If(scratch, bytes, input, output, count, n, NotZero(), on);
  });
}

void select_flagged(Device& device, const Byte* input, Byte* output, int* count, int n) {
  const auto commas = thrust::make_transform_iterator(input, IsComma());
  cuda::with_scratch(device, "selecting", [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
    return cub::DeviceSelect::Flagged(scratch, bytes, input + 1, commas, output, count, n - 1, on);
  });
}

void sum(Device& device, const int* input, long long* result, int n) {
  cuda::with_scratch(device, "summing", [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
    return cub::DeviceReduce::Sum(scratch, bytes, input, result, n, on);
  });
}

template <class T, auto call>
void select_by(Recorder& recorder) {
  Run run(recorder);
  const auto input = run.input<T>("input");
  const auto output = run.allocate<T>("output", input.size());
  const auto count = run.allocate<int>("count", 1);
  run.call<call>({}, input, output, count, input.size());
  run.resize(output, run.read(count, 0));
}

}  // namespace

void sort(Recorder& recorder) {
  Run run(recorder);
  const auto keys = run.input<unsigned>("keys");
  run.call<merge_sort>({}, keys, run.input<int>("index"), keys.size());
}

void select(Recorder& recorder) { select_by<int, select_if>(recorder); }
void select_bytes(Recorder& recorder) { select_by<Byte, select_flagged>(recorder); }

void reduce(Recorder& recorder) {
  Run run(recorder);
  const auto input = run.input<int>("input");
  run.call<sum>({}, input, run.allocate<long long>("result", 1), input.size());
}

}  // namespace warpwalk::by_cub
