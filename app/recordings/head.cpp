// Writes and reads a run's lab, settings, verdict and scenery.
#include "app/recordings/head.hpp"

#include "app/recordings/members.hpp"

namespace warpwalk {

nlohmann::json head_of(Experiment& experiment) {
  const Outline& outline = experiment.outline();
  nlohmann::json head = {{"lab", outline.lab->name},
                         {"device", experiment.timeline().device().name()},
                         {"settings", outline.settings.all()}};
  if (outline.has_reference()) head["wrong"] = experiment.judge().value_or("");
  if (outline.origin) head["origin"] = *outline.origin;
  if (const auto& lattice = outline.scenery.lattice)
    head["lattice"] = {{"low", lattice->low}, {"cell", lattice->cell}, {"sides", lattice->sides}};
  if (const auto& seeker = outline.scenery.seeker; seeker && !seeker->numbers.empty())
    head[seeker->is_ray ? "ray" : "query"] = seeker->numbers;
  return head;
}

void read_head(const nlohmann::json& head, SavedRun& run) {
  if (!head.contains("lab")) return;
  run.lab = short_text(head["lab"]);
  run.device = short_text(head.at("device"));
  for (const auto& setting : head.at("settings").items())
    run.settings.set(short_text(setting.key()), short_text(setting.value()));
  if (head.contains("wrong")) {
    const std::string wrong = short_text(head["wrong"], 600);
    run.verdict = wrong.empty() ? Discrepancy() : wrong;
  }
  if (head.contains("origin")) run.origin = head["origin"].get<std::array<double, 3>>();
  if (head.contains("lattice")) {
    const nlohmann::json& said = head["lattice"];
    Lattice lattice{said.at("low").get<std::array<double, 3>>(), said.at("cell")};
    for (int axis = 0; axis < 3; ++axis)
      lattice.sides[axis] = whole(said.at("sides").at(axis), 1, max_size);
    if (lattice.cell > 0 && 1.0 * lattice.sides[0] * lattice.sides[1] * lattice.sides[2] <= INT_MAX)
      run.scenery.lattice = lattice;
  }
  for (const std::string kind : {"query", "ray"}) {
    if (!head.contains(kind)) continue;
    Seeker seeker{kind, kind == "ray", head[kind].get<std::vector<double>>()};
    seeker.numbers.resize(seeker.is_ray ? 6 : 3);
    run.scenery.seeker = seeker;
  }
}

}  // namespace warpwalk
