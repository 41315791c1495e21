// A run's source and its cached analyses. Commands and queries use this.
#pragma once

#include <memory>
#include <optional>

#include "gpu/analysis/costs.hpp"
#include "gpu/analysis/tracer.hpp"

namespace warpwalk {

class RunAnalysis {
 public:
  explicit RunAnalysis(std::unique_ptr<RunSource> source)
      : source_(std::move(source)), tracer_(*source_), costs_(run_info().stored_costs) {}

  RunSource& source() { return *source_; }
  const RunInfo& run_info() const { return source_->run_info(); }
  const Timeline& timeline() const { return source_->timeline(); }
  Tracer& tracer() { return tracer_; }
  Costs& costs() { return costs_; }

  /// The result is cached.
  const Mismatch& check_result() {
    return mismatch_ ? *mismatch_ : mismatch_.emplace(source_->check_result());
  }

 private:
  std::unique_ptr<RunSource> source_;
  Tracer tracer_;
  Costs costs_;
  std::optional<Mismatch> mismatch_;
};

}  // namespace warpwalk
