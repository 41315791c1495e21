// warpwalk bench: runs its parts, and times the kernels against their baselines.
#include "app/cli/bench.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/benchmarks/interpreter.hpp"

namespace warpwalk {
namespace {

struct Part {
  const char* name;
  const char* title;
  void (*measure)(BenchReport&, const Benchmark&);  ///< Null for the part that is of no lab.
};

constexpr std::array parts = {
    Part{"results", "Kernels, against a baseline: median (min to max)", bench_results},
    Part{"frames", "Frames: a launch and a 1080p view", bench_frames},
    Part{"changes", "From a change of setting to the first picture", bench_changes},
    Part{"seeks", "The slowest seek", bench_seeks},
    Part{"back-steps", "The slowest step backwards", bench_back_steps},
    Part{"line-steps", "The slowest step by a line, at the default size", bench_line_steps},
    Part{"whys", "Tracing a sorted key back to the input", bench_whys},
    Part{"interpreter", "The PTX interpreter, on a tiled matrix product of this side", nullptr}};

void compare(BenchReport& bench, const Benchmark& benchmark, const BenchmarkEntry& ours,
             const BenchmarkEntry& baseline, int exponent) {
  constexpr int repeats = 21;
  Progress progress;
  const int size =
      std::min(bench.size_for(*benchmark.lab, settings_of(benchmark, ours, 1), exponent),
               bench.size_for(*benchmark.lab, settings_of(benchmark, baseline, 1), exponent));
  const auto time = [&](const BenchmarkEntry& entry) {
    const Timing timing = time_entry(bench.device(), progress, benchmark, entry, {size, repeats});
    if (timing.mismatch) {
      fmt::print(stderr, "warpwalk: The result of {} {} is wrong. {}\n", benchmark.name, entry.name,
                 *timing.mismatch);
      bench.json()["correct"] = false;
    }
    return Spread{timing.seconds.median * 1e3, timing.seconds.least * 1e3,
                  timing.seconds.most * 1e3};
  };
  const Spread own = time(ours);
  const Spread other = time(baseline);
  const double copy = time(*benchmark.find(BenchmarkEntry::Kind::copy)).median;
  const bool headline = baseline.kind == BenchmarkEntry::Kind::cub;
  bench.report("results",
               {{"lab", benchmark.lab->name},
                {"variant", ours.name},
                {"size", size},
                {"ms", own.median},
                {"spread_ms", {own.least, own.most}},
                {"baseline", baseline.name},
                {"baseline_ms", other.median},
                {"baseline_spread_ms", {other.least, other.most}},
                {"copy_ms", copy},
                {"headline", headline ? Json(benchmark.name) : Json()}},
               fmt::format("({:.3f} to {:.3f})  {:.2f}× the speed of {} at {:.3f} ({:.3f} to "
                           "{:.3f}); a copy takes {:.3f}; {}",
                           own.least, own.most, other.median / own.median, baseline.name,
                           other.median, other.least, other.most, copy, benchmark.job));
}

void bench_interpreter(BenchReport& bench) {
  constexpr int side = 256;
  const ProductTiming plain = time_product(ProductMethod::plain_loops, side);
  const ProductTiming running = time_product(ProductMethod::one_core, side);
  const auto report = [&](const char* variant, const ProductTiming& timing, const char* baseline,
                          const ProductTiming& base) {
    if (!timing.is_correct) {
      fmt::print(stderr, "warpwalk: The interpreter's result is wrong for {}.\n", variant);
      bench.json()["correct"] = false;
    }
    const double rate = timing.thread_instructions / timing.seconds;
    bench.report(
        "interpreter",
        {{"lab", "ptx"},
         {"variant", variant},
         {"size", side},
         {"ms", timing.seconds * 1e3},
         {"thread_instructions", timing.thread_instructions},
         {"thread_instructions_per_second", rate},
         {"baseline", baseline},
         {"baseline_ms", base.seconds * 1e3}},
        fmt::format("{:.2f} billion thread instructions a second; {:.1f}× the time of {} at {:.3f}",
                    rate / 1e9, timing.seconds / base.seconds, baseline, base.seconds * 1e3));
  };
  report("one-core", running, "plain C++", plain);
  report("all-cores", time_product(ProductMethod::all_cores, side), "plain C++", plain);
  report("checking", time_product(ProductMethod::checking, side), "one-core", running);
}

}  // namespace

BenchReport::BenchReport(const Options& chosen_options)
    : options(chosen_options),
      chosen_(choose_device(options)),
      json_{{"gpu", device().name()}, {"correct", true}} {
  for (const Part& part : parts) json_[part.name] = Json::array();
}

int BenchReport::size_for(const Lab& lab, const Settings& given, int exponent) const {
  // Both count elements, also for a lab whose size is the side of a matrix.
  const auto size_of = [&](int elements) { return static_cast<int>(lab.size_of(elements)); };
  if (options.size) {
    Setting elements = lab.require_setting("size");
    elements.max = static_cast<double>(lab.elements_of(static_cast<std::int64_t>(elements.max)));
    return size_of(std::stoi(elements.validate(*options.size)));
  }
  return std::min(size_of(1 << (on_gpu() ? exponent : exponent - 8)),
                  largest_size(lab, lab.resolve(given), device().free_bytes()));
}

void BenchReport::report(const char* part, const Json& row, const std::string& text) {
  json_[part].push_back(row);
  if (options.json) return;
  if (std::exchange(last_part_, part) != part)
    fmt::print("\n{}\n", std::ranges::find(parts, last_part_, &Part::name)->title);
  fmt::print("  {:<8}{:<14}{:>12}{:>10.3f} ms  {}\n", row["lab"].get<std::string>(),
             row["variant"].get<std::string>(), format_count(row["size"]), row["ms"].get<double>(),
             text);
  std::fflush(stdout);
}

void bench_results(BenchReport& bench, const Benchmark& benchmark) {
  if (!bench.on_gpu()) return;
  if (const BenchmarkEntry* cub = benchmark.find(BenchmarkEntry::Kind::cub))
    compare(bench, benchmark, *benchmark.tuned(), *cub, benchmark.exponent);
  if (const BenchmarkEntry* pointers = benchmark.find(BenchmarkEntry::Kind::pointers))
    compare(bench, benchmark, benchmark.entries.front(), *pointers, 24);
}

int bench_command(const Options& options) {
  const Lab* only = options.source.empty() ? nullptr : &find_lab(options.source);
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &Part::name);
  for (const std::string& name : options.parts) {
    if (std::ranges::count(names, name) == 0)
      throw BadInput(fmt::format("bench has no part called '{}'. It has {}.", name, listed(names)));
  }
  BenchReport bench(options);
  if (!options.json)
    fmt::print("{}{}\n", bench.device().name(),
               bench.on_gpu() ? "" : ". Kernels are timed against CUB only on a GPU.");
  for (const Part& part : parts) {
    if (!options.parts.empty() && std::ranges::count(options.parts, part.name) == 0) continue;
    if (part.measure == nullptr) {
      if (only == nullptr || !options.parts.empty()) bench_interpreter(bench);
      continue;
    }
    for (const Benchmark& benchmark : all_benchmarks()) {
      // A lab's other benchmarks differ only in their kernels.
      const bool wanted = part.measure == bench_results || benchmark.name == benchmark.lab->name;
      if (wanted && (only == nullptr || only == benchmark.lab)) part.measure(bench, benchmark);
    }
  }
  if (options.json) print_json(bench.json());
  return bench.json()["correct"] == true ? 0 : 1;
}

}  // namespace warpwalk
