// Caches the summaries of buffers.
#include "app/worker/query_context.hpp"

namespace warpwalk {

Summary QueryContext::summary(int buffer, int field) {
  if (line) return summarize(device(), column_of(view(buffer), field));
  const std::tuple key(buffer, field, timeline().version(step, buffer));
  if (!summaries_.contains(key))
    summaries_.emplace(key, summarize(device(), column_of(view(buffer), field)));
  return summaries_[key];
}

}  // namespace warpwalk
