// Caches the summaries of buffers.
#include "app/worker/query_context.hpp"

namespace warpwalk {

Summary QueryContext::summary(int buffer, int field) {
  if (line) return summarize(device(), column_of(view(buffer), field));
  const bool in_flux =
      timeline().ends_at_barrier(step) && timeline().stage_of(step).may_write(buffer);
  const int version =
      in_flux ? -step : timeline().content(timeline().stage_index(step) + 1, buffer).id;
  const std::tuple key(buffer, field, version);
  if (!summaries_.contains(key))
    summaries_.emplace(key, summarize(device(), column_of(view(buffer), field)));
  return summaries_[key];
}

}  // namespace warpwalk
