// Measures the entries of a benchmark at increasing sizes.
#pragma once

#include <string>
#include <vector>

#include "app/state/session.hpp"
#include "app/worker/queries/speed.hpp"

namespace warpwalk {

class Sweep {
 public:
  struct Sample {
    int size;
    SpeedQuery::Answer found;
  };

  struct Series {
    const BenchmarkEntry* entry;
    std::vector<Sample> samples;
    int next_size;  ///< 0 once it is finished.
  };

  /// Without a GPU, only the variants that run on the CPU are measured.
  Sweep(const Benchmark& benchmark, Backend backend, int attempt);

  const Benchmark& benchmark() const { return *benchmark_; }
  bool is_timed() const { return timed_; }
  const std::vector<Series>& series() const { return series_; }
  int smallest() const { return timed_ ? 1 << 8 : 1 << 4; }
  int largest() const { return timed_ ? 1 << benchmark_->exponent : 1 << 16; }

  /// Collects the latest measurement, and requests the next. Returns its series, or null at the
  /// end.
  const Series* advance(Session& session);
  /// From 0 to 1.
  double progress() const;
  std::string csv() const;

 private:
  Series* next();

  const Benchmark* benchmark_;
  bool timed_;
  int attempt_;
  std::vector<Series> series_;
};

}  // namespace warpwalk
