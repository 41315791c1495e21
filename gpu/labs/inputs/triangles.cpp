// Recentres a loaded mesh, or starts a scene's generator.
#include "gpu/labs/inputs/triangles.hpp"

#include <algorithm>

#include "gpu/device/job.hpp"
#include "gpu/labs/inputs/points.hpp"
#include "gpu/labs/inputs/scenes.hpp"

namespace warpwalk {

/// In the order of `SceneShape`.
std::vector<std::string> triangle_distributions() {
  return {"room", "uniform", "torus-knot", "sphere", "terrain", "all-equal"};
}

void add_triangles(InputSetup& made) {
  const int count = made.settings.whole("size");
  Memory memory = made.input != nullptr
                      ? Memory::holding(made.device, recentred_coordinates(made, 3))
                      : Memory(made.device, sizeof(Triangle) * count);
  if (made.input == nullptr) {
    const std::vector<std::string> names = triangle_distributions();
    const auto shape = std::ranges::find(names, made.settings.text("distribution")) - names.begin();
    run_job_over(made.device, count,
                 GenerateTriangles{memory.data<Triangle>(), count, static_cast<SceneShape>(shape),
                                   made.seed()});
  }
  made.buffers.push_back(
      {{"triangles", element_type<Triangle>, Role::triangles}, std::move(memory)});
}

}  // namespace warpwalk
