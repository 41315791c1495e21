// Tries a fault at the sizes that people test with, and at those between them.
#include "app/state/queries/findings.hpp"

#include <set>

namespace warpwalk {

DifferenceQuery::Answer DifferenceQuery::answer(Scene& scene) const {
  Progress& progress = scene.timeline().progress();
  Experiment second(scene.device(), progress, InputCache().recipe_for({other}, progress));
  return find_difference(scene.experiment, second);
}

ExposureQuery::Answer ExposureQuery::answer(Scene& scene) {
  Recipe recipe = scene.experiment.recipe();
  if (recipe.fault == nullptr || recipe.input != nullptr) return {};
  recipe.edits.clear();
  std::set<int> sizes = {1, 2, 3, 4, 8, 12, 16, 24, 32, 33, 64, 100, 128, 256, 384};
  sizes.insert(recipe.fault->settings.whole("size"));
  Answer exposures;
  for (const int size : sizes) {
    recipe.given.set("size", std::to_string(size));
    Experiment run(scene.device(), scene.timeline().progress(), recipe);
    exposures.emplace_back(size, run.judge()                       ? Exposure::wrong
                                 : run.checker().hazards().empty() ? Exposure::hidden
                                                                   : Exposure::latent);
  }
  return exposures;
}

}  // namespace warpwalk
