// Queries of the hardware view: a launch's resources, its registers from ptxas, and its work.
#pragma once

#include <optional>

#include "app/worker/query.hpp"
#include "gpu/model/launch_usage.hpp"

namespace warpwalk {

/// Of this step's launch, else the next one, else the last.
struct ResourcesQuery {
  struct Answer {
    int stage = -1;             ///< -1 if the run has no launch.
    LaunchResources resources;  ///< Without `compile`, which only the worker may call.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  bool operator==(const ResourcesQuery&) const = default;
  static Answer answer(QueryContext& context);
};

struct CompiledUsageQuery {
  using Answer = std::optional<KernelUsage>;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  int stage = 0;
  int capability = 0;

  bool operator==(const CompiledUsageQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

struct WorkQuery {
  struct Answer {
    LaunchWork work;
    double seconds = 0;    ///< 0 unless a GPU ran the launch,
    std::string timed_on;  ///< whose name this is.
  };
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  int stage = 0;

  bool operator==(const WorkQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
