// The parts of warpwalk bench. Each measures one benchmark, and adds rows to the report.
#pragma once

#include "app/cli/headless_run.hpp"
#include "app/cli/json.hpp"
#include "gpu/labs/benchmarks/timing.hpp"

namespace warpwalk {

class Bench {
 public:
  explicit Bench(const Options& chosen_options);

  const Options& options;

  Device& device() const { return *chosen_.device; }
  bool on_gpu() const { return device().backend() == Backend::cuda; }
  /// 2^exponent, or the largest size that fits. It is 256 times smaller on a CPU. `--size`
  /// overrides it.
  int size_for(const Lab& lab, const Settings& given, int exponent) const;

  /// `row` has a lab, a variant, a size and ms. In the text report, `text` follows those.
  void report(const char* part, const Json& row, const std::string& text);
  Json& json() { return json_; }

 private:
  ChosenDevice chosen_;
  Json json_;
  std::string last_part_;
};

void bench_results(Bench& bench, const Benchmark& benchmark);
void bench_frames(Bench& bench, const Benchmark& benchmark);
void bench_changes(Bench& bench, const Benchmark& benchmark);
void bench_seeks(Bench& bench, const Benchmark& benchmark);
void bench_back_steps(Bench& bench, const Benchmark& benchmark);
void bench_whys(Bench& bench, const Benchmark& benchmark);

}  // namespace warpwalk
