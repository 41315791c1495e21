// Writes and reads a run's lab, settings, result check and spatial overlays.
#include "app/sources/recordings/head.hpp"

#include "app/sources/recordings/members.hpp"
#include "gpu/labs/setting.hpp"

namespace warpwalk {

nlohmann::json head_of(RunAnalysis& analysis) {
  const RunInfo& run_info = analysis.run_info();
  nlohmann::json head = {{"lab", run_info.name},
                         {"device", analysis.source().device().name()},
                         {"settings", run_info.settings.all()}};
  if (run_info.can.reference) head["wrong"] = analysis.check_result().value_or("");
  if (run_info.origin) head["origin"] = *run_info.origin;
  if (const auto& lattice = run_info.overlays.lattice)
    head["lattice"] = {{"low", lattice->low}, {"cell", lattice->cell}, {"sides", lattice->sides}};
  if (const auto& search_origin = run_info.overlays.search_origin;
      search_origin && !search_origin->numbers.empty())
    head[search_origin->is_ray ? "ray" : "query"] = search_origin->numbers;
  return head;
}

void read_head(const nlohmann::json& head, Recording& recording) {
  RunInfo& run = recording.run_info;
  if (!head.contains("lab")) return;
  run.algorithm = short_text(head["lab"]);
  run.ran_on = short_text(head.at("device"));
  run.description = fmt::format("A run of {}, recorded on {}.", run.algorithm, *run.ran_on);
  run.can.launches = true;
  for (const auto& setting : head.at("settings").items())
    run.settings.set(short_text(setting.key()), short_text(setting.value()));
  if (head.contains("wrong")) {
    const std::string wrong = short_text(head["wrong"], 600);
    run.can.reference = true;
    if (!wrong.empty()) recording.mismatch = wrong;
  }
  if (head.contains("origin")) run.origin = head["origin"].get<std::array<double, 3>>();
  if (head.contains("lattice")) {
    const nlohmann::json& grid = head["lattice"];
    GridOverlay lattice{grid.at("low").get<std::array<double, 3>>(), grid.at("cell")};
    for (int axis = 0; axis < 3; ++axis)
      lattice.sides[axis] = whole(grid.at("sides").at(axis), 1, max_size);
    if (lattice.cell > 0 && 1.0 * lattice.sides[0] * lattice.sides[1] * lattice.sides[2] <= INT_MAX)
      run.overlays.lattice = lattice;
  }
  for (const std::string kind : {"query", "ray"}) {
    if (!head.contains(kind)) continue;
    SearchOrigin search_origin{kind, kind == "ray", head[kind].get<std::vector<double>>()};
    search_origin.numbers.resize(search_origin.is_ray ? 6 : 3);
    run.overlays.search_origin = search_origin;
  }
}

}  // namespace warpwalk
