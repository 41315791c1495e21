// Tries a fault at the sizes that people test with, and at those between them.
#include "app/worker/queries/findings.hpp"

#include <set>

namespace warpwalk {

BugVisibilityQuery::Answer BugVisibilityQuery::answer(QueryContext& context) {
  Spec spec = context.spec;
  if (spec.fault == nullptr || !spec.input.is_generated()) return {};
  spec.edits.clear();
  std::set<int> sizes = {1, 2, 3, 4, 8, 12, 16, 24, 32, 33, 64, 100, 128, 256, 384};
  sizes.insert(spec.fault->settings.whole("size"));
  Answer visibilities;
  for (const int size : sizes) {
    if (size > std::max(spec.source->size_of(2048), spec.fault->settings.whole("size"))) break;
    spec.given.set("size", std::to_string(size));
    RunAnalysis run(start_run(spec, context.device(), context.source().progress()));
    visibilities.emplace_back(size, run.check_result()         ? Visibility::wrong
                                    : examine(run).all.empty() ? Visibility::hidden
                                                               : Visibility::latent);
  }
  return visibilities;
}

}  // namespace warpwalk
