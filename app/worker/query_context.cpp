// Caches the summaries of buffers, and the nodes of a tree.
#include "app/worker/query_context.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "app/worker/query_cache.hpp"

namespace warpwalk {

QueryContext::QueryContext(Spec of, std::unique_ptr<RunSource> run)
    : spec(std::move(of)),
      analysis(std::move(run)),
      alignment(analysis.timeline()),
      cache_(std::make_shared<QueryCache>()) {}

Summary QueryContext::summary(int buffer, int field) {
  return line ? summarize(device(), column_of(view(buffer), field))
              : summary_after(step, buffer, field);
}

Summary QueryContext::summary_after(int at_step, int buffer, int field) {
  const QueryCache::Key key(buffer, field, timeline().version(at_step, buffer));
  if (!cache_->summaries.contains(key)) {
    const BufferView shown = source().shown_view(at_step, buffer);
    cache_->summaries.emplace(key, summarize(device(), column_of(shown, field)));
  }
  return cache_->summaries[key];
}

std::shared_ptr<const Picture> share_picture(QueryContext& context, Picture picture) {
  auto shared = std::make_shared<const Picture>(std::move(picture));
  std::erase_if(context.cache().new_pictures, [](const auto& old) { return old.expired(); });
  context.cache().new_pictures.emplace_back(shared);
  return shared;
}

std::vector<Node> nodes_at(QueryContext& context, int buffer, const std::vector<int>& ids) {
  QueryCache& cache = context.cache();
  const QueryCache::Key key(buffer, 0, context.timeline().version(context.step, buffer));
  std::vector<int> missing;
  if (context.line || cache.tree != key) {
    cache.tree.reset();
    cache.nodes.clear();
    cache.parents.clear();
    // The top levels are wanted next, and usually come first.
    missing.resize(context.line ? 0 : std::min(context.length(buffer), 511));
    std::iota(missing.begin(), missing.end(), 0);
  }
  std::ranges::copy_if(ids, std::back_inserter(missing),
                       [&](int id) { return !cache.nodes.contains(id); });
  if (!missing.empty()) {
    const std::vector<Value> fetched = gather(context.device(), context.view(buffer), missing);
    for (std::size_t at = 0; at < missing.size(); ++at)
      cache.nodes[missing[at]] = fetched[at].as<Node>();
  }
  if (!context.line) cache.tree = key;
  std::vector<Node> nodes(ids.size());
  std::ranges::transform(ids, nodes.begin(), [&](int id) { return cache.nodes[id]; });
  return nodes;
}

}  // namespace warpwalk
