// The parts of warpwalk bench. Each measures one benchmark, and adds rows to the report.
#pragma once

#include "app/cli/headless_run.hpp"
#include "app/cli/json.hpp"
#include "gpu/labs/benchmarks/timing.hpp"

namespace warpwalk {

class BenchReport {
 public:
  explicit BenchReport(const Options& chosen_options);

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

void bench_results(BenchReport& bench, const Benchmark& benchmark);
void bench_frames(BenchReport& bench, const Benchmark& benchmark);
void bench_changes(BenchReport& bench, const Benchmark& benchmark);
void bench_seeks(BenchReport& bench, const Benchmark& benchmark);
void bench_back_steps(BenchReport& bench, const Benchmark& benchmark);
void bench_line_steps(BenchReport& bench, const Benchmark& benchmark);
void bench_whys(BenchReport& bench, const Benchmark& benchmark);

}  // namespace warpwalk
