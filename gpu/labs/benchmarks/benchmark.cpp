// The list of benchmarks.
#include "gpu/labs/benchmarks/benchmark.hpp"

#include <algorithm>

#include "gpu/labs/benchmarks/baselines.hpp"

#ifdef WARPWALK_HAS_CUDA
#define WARPWALK_ON_CUDA(host) host
#else
#define WARPWALK_ON_CUDA(host) nullptr
#endif

namespace warpwalk {
namespace {

using Kind = BenchmarkEntry::Kind;

Benchmark benchmark(const char* name, const char* lab, const char* job, Settings settings,
                    int exponent, const std::vector<BenchmarkEntry>& baselines) {
  Benchmark made{name, &find_lab(lab), job, std::move(settings), exponent};
  made.settings.set("block", "256");
  for (const Variant& variant : made.lab->variants)
    made.entries.push_back({Kind::variant, variant.name, variant.name});
  made.entries.insert(made.entries.end(), baselines.begin(), baselines.end());
  made.entries.push_back({Kind::copy, "a copy of the input"});
  for (BenchmarkEntry& entry : made.entries) {
    if (entry.variant.empty()) entry.variant = made.lab->variants.front().name;
  }
  return made;
}

BenchmarkEntry cub(const char* name, HostFunction host) { return {Kind::cub, name, "", host}; }
BenchmarkEntry standard(const char* name, HostFunction host) {
  return {Kind::standard, name, "", host};
}
BenchmarkEntry pointers(HostFunction host) { return {Kind::pointers, "raw pointers", "", host}; }

}  // namespace

const BenchmarkEntry* Benchmark::find(BenchmarkEntry::Kind kind) const {
  const auto found = std::ranges::find(entries, kind, &BenchmarkEntry::kind);
  return found == entries.end() ? nullptr : &*found;
}

const BenchmarkEntry* Benchmark::tuned() const {
  return lab->variants.back().tuned ? &entries[lab->variants.size() - 1] : nullptr;
}

const std::vector<Benchmark>& all_benchmarks() {
  const char* pairs = "u32 keys with their indices";
  static const std::vector<Benchmark> benchmarks = {
      benchmark("bitonic", "bitonic", pairs, {{"type", "u32"}}, 24,
                {cub("cub::DeviceMergeSort", WARPWALK_ON_CUDA(by_cub::sort)),
                 standard("std::stable_sort", by_standard::sort),
                 pointers(WARPWALK_ON_CUDA(on_pointers::bitonic))}),
      benchmark("radix", "radix", pairs, {{"type", "u32"}, {"bits", "4"}}, 24,
                {standard("std::stable_sort", by_standard::sort)}),
      benchmark("scan", "scan", "an exclusive sum of i32", {}, 28,
                {cub("cub::DeviceScan", by_library::scan),
                 standard("std::exclusive_scan", by_library::scan),
                 pointers(WARPWALK_ON_CUDA(on_pointers::scan))}),
      benchmark("compact", "compact", "i32, half of them kept", {}, 28,
                {cub("cub::DeviceSelect", WARPWALK_ON_CUDA(by_cub::select)),
                 standard("std::copy_if", by_standard::select),
                 pointers(WARPWALK_ON_CUDA(on_pointers::compact))}),
      benchmark("compact-bytes", "compact", "the bytes after commas", {{"keep", "after"}}, 28,
                {cub("cub::DeviceSelect", WARPWALK_ON_CUDA(by_cub::select_bytes))}),
      benchmark("reduce", "reduce", "a sum of i32, in 64 bits", {}, 28,
                {cub("cub::DeviceReduce", WARPWALK_ON_CUDA(by_cub::reduce)),
                 standard("std::accumulate", by_standard::reduce),
                 pointers(WARPWALK_ON_CUDA(on_pointers::reduce))}),
      benchmark("kdtree", "kdtree", "3D points, one to a leaf",
                {{"leaf", "1"}, {"distribution", "uniform"}}, 24,
                {{Kind::cub, "a CUB sort at each level", "median", nullptr, "sort_pairs"},
                 standard("std::nth_element", by_standard::kdtree)}),
      benchmark("sah", "sah", "a generated scene", {}, 20, {}),
      benchmark("grid", "grid", "generated points", {}, 24, {}),
      benchmark("matmul", "matmul", "f32 matrices", {}, 22, {})};
  return benchmarks;
}

const Benchmark& benchmark_of(const Lab& lab) {
  return *std::ranges::find(all_benchmarks(), lab.name, &Benchmark::name);
}

}  // namespace warpwalk
