// Caches the summaries of buffers.
#include "app/worker/query_context.hpp"

#include "app/worker/column_cache.hpp"

namespace warpwalk {

QueryContext::QueryContext(Spec of, std::unique_ptr<RunSource> run)
    : spec(std::move(of)),
      analysis(std::move(run)),
      alignment(analysis.timeline()),
      columns_(std::make_shared<ColumnCache>()) {}

Summary QueryContext::summary(int buffer, int field) {
  if (line) return summarize(device(), column_of(view(buffer), field));
  const ColumnCache::Key key(buffer, field, timeline().version(step, buffer));
  if (!columns_->summaries.contains(key))
    columns_->summaries.emplace(key, summarize(device(), column_of(view(buffer), field)));
  return columns_->summaries[key];
}

}  // namespace warpwalk
