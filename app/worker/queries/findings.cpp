// Tries a fault at the sizes that people test with, and at those between them.
#include "app/worker/queries/findings.hpp"

#include <set>

namespace warpwalk {

DifferenceQuery::Answer DifferenceQuery::answer(QueryContext& context) const {
  Progress& progress = context.source().progress();
  RunAnalysis second(context.device(), progress, InputCache().config_for({other}, progress));
  return find_difference(context.analysis, second);
}

ExposureQuery::Answer ExposureQuery::answer(QueryContext& context) {
  LabConfig config = context.analysis.config();
  if (config.fault == nullptr || config.input != nullptr) return {};
  config.edits.clear();
  std::set<int> sizes = {1, 2, 3, 4, 8, 12, 16, 24, 32, 33, 64, 100, 128, 256, 384};
  sizes.insert(config.fault->settings.whole("size"));
  Answer exposures;
  for (const int size : sizes) {
    config.given.set("size", std::to_string(size));
    RunAnalysis run(context.device(), context.source().progress(), config);
    exposures.emplace_back(size, run.check_result()                ? Exposure::wrong
                                 : run.checker().hazards().empty() ? Exposure::hidden
                                                                   : Exposure::latent);
  }
  return exposures;
}

}  // namespace warpwalk
