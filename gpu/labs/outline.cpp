// Names a run's steps and phases, from its source text and its lab's words.
#include "gpu/labs/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace warpwalk {
namespace {

StepCounts count_threads(const Trace& trace, int barriers) {
  std::set<std::pair<unsigned, int>> working;
  std::set<std::pair<unsigned, int>> writing;
  for (const Access& access : trace.accesses) {
    if (access.barriers != barriers || !access.touches_cell()) continue;
    working.emplace(access.block, access.thread);
    if (access.writes()) writing.emplace(access.block, access.thread);
  }
  return {static_cast<int>(working.size()), static_cast<int>(writing.size())};
}

std::string as_title(std::string name) {
  std::ranges::replace(name, '_', ' ');
  if (!name.empty()) name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return name;
}

}  // namespace

std::string Outline::title() const {
  return lab->origin == Lab::Origin::built_in
             ? fmt::format("{} {}", lab->name, settings.text("variant"))
             : lab->name;
}

std::string Outline::local_cell_name(int step, CellId cell) const {
  const int per_block = script->cells_per_block(step, cell.buffer);
  return fmt::format("{}[{}]", buffer(cell.buffer).name,
                     per_block > 0 ? cell.index % per_block : cell.index);
}

std::string Outline::cell_name(int step, CellId cell) const {
  const int per_block = script->cells_per_block(step, cell.buffer);
  if (per_block == 0 || script->stage_of(step).grid.count() == 1)
    return local_cell_name(step, cell);
  return fmt::format("{} of block {}", local_cell_name(step, cell), cell.index / per_block);
}

const SourceFile& Outline::source(Place place) const {
  for (const SourceFile* file : files) {
    if (file->place(0).file == place.file) return *file;
  }
  return source();
}

std::string Outline::line_name(Place place) const {
  if (place.line == 0) return "a line that uses * on it";
  const SourceFile& file = source(place);
  return &file == &source() ? fmt::format("line {}", place.line)
                            : fmt::format("line {} of {}", place.line, file.name());
}

std::string Outline::step_name(int step) const {
  if (step == 0) return "input";
  const Stage& stage = script->stage_of(step);
  if (!script->ends_at_barrier(step)) return stage.name;
  const Place barrier = stage.barriers[script->barriers_before(step)];
  const std::string_view line = source(barrier).line(barrier.line);
  const std::string_view comment = trim(line.substr(std::min(line.find("//"), line.size())));
  const std::string_view name = trim(comment.substr(std::min<std::size_t>(comment.size(), 2)));
  return std::string(name.empty() ? "Barrier" : name);
}

Wording Outline::word(int step, const Trace* trace) const {
  if (saved != nullptr) return saved->wordings[step];
  StepFacts facts{*script, settings, step, nullptr, step_name(step), 0, {}};
  if (step > 0) {
    facts.stage = &script->stage_of(step);
    const int barriers = script->barriers_before(step);
    if (script->ends_at_barrier(step)) {
      const auto first = facts.stage->barriers.begin();
      facts.repeat = static_cast<int>(std::count(first, first + barriers, first[barriers]));
    }
    if (trace != nullptr && trace->whole) facts.counts = count_threads(*trace, barriers);
  }
  Wording wording = lab->word(facts);
  if (fault != nullptr && fault->captions.contains(facts.name))
    wording.caption = fault->captions.at(facts.name);
  if (step > 0 && !facts.stage->refusal.empty())
    wording.caption =
        "The launch fails and no thread runs, but the program goes on: nothing checks its error.";
  if (wording.label.empty()) wording.label = facts.name;
  if (wording.phase.empty() && step > 0) {
    wording.phase = facts.stage->phase.empty() ? as_title(facts.name) : facts.stage->phase;
  }
  return wording;
}

void Outline::name_steps() {
  for (int step = 0; step <= steps(); ++step) {
    const Wording wording = word(step, nullptr);
    labels.push_back(wording.label);
    if (step == 0) continue;
    if (phases.empty() || phases.back().title != wording.phase)
      phases.push_back({wording.phase, step, step});
    phases.back().last = step;
  }
}

}  // namespace warpwalk
