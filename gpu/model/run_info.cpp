// Names a run's steps and phases, from its source text and its lab's words.
#include "gpu/model/run_info.hpp"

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

std::string RunInfo::title() const {
  return lab->origin == Lab::Origin::built_in
             ? fmt::format("{} {}", lab->name, settings.text("variant"))
             : lab->name;
}

std::string RunInfo::local_cell_name(int step, CellId cell) const {
  const int per_block = timeline->cells_per_block(step, cell.buffer);
  return fmt::format("{}[{}]", buffer(cell.buffer).name,
                     per_block > 0 ? cell.index % per_block : cell.index);
}

std::string RunInfo::cell_name(int step, CellId cell) const {
  const int per_block = timeline->cells_per_block(step, cell.buffer);
  if (per_block == 0 || timeline->stage_of(step).grid.count() == 1)
    return local_cell_name(step, cell);
  return fmt::format("{} of block {}", local_cell_name(step, cell), cell.index / per_block);
}

const SourceFile& RunInfo::source(Place place) const {
  for (const SourceFile* file : files) {
    if (file->place(0).file == place.file) return *file;
  }
  return source();
}

std::string RunInfo::line_name(Place place) const {
  if (place.line == 0) return "a line that uses * on it";
  const SourceFile& file = source(place);
  return &file == &source() ? fmt::format("line {}", place.line)
                            : fmt::format("line {} of {}", place.line, file.name());
}

std::string RunInfo::step_name(int step) const {
  if (step == 0) return "input";
  const Stage& stage = timeline->stage_of(step);
  if (!timeline->ends_at_barrier(step)) return stage.name;
  const Place barrier = stage.barriers[timeline->barriers_before(step)];
  const std::string_view line = source(barrier).line(barrier.line);
  const std::string_view comment = trim(line.substr(std::min(line.find("//"), line.size())));
  const std::string_view name = trim(comment.substr(std::min<std::size_t>(comment.size(), 2)));
  return std::string(name.empty() ? "Barrier" : name);
}

StepText RunInfo::word(int step, const Trace* trace) const {
  if (saved != nullptr) return saved->step_texts[step];
  StepFacts facts{*timeline, settings, step, nullptr, step_name(step), 0, {}};
  if (step > 0) {
    facts.stage = &timeline->stage_of(step);
    const int barriers = timeline->barriers_before(step);
    if (timeline->ends_at_barrier(step)) {
      const auto first = facts.stage->barriers.begin();
      facts.repeat = static_cast<int>(std::count(first, first + barriers, first[barriers]));
    }
    if (trace != nullptr && trace->whole) facts.counts = count_threads(*trace, barriers);
  }
  StepText step_text = lab->word(facts);
  if (fault != nullptr && fault->captions.contains(facts.name))
    step_text.caption = fault->captions.at(facts.name);
  if (step > 0 && !facts.stage->refusal.empty())
    step_text.caption =
        "The launch fails and no thread runs, but the program goes on: nothing checks its error.";
  if (step_text.label.empty()) step_text.label = facts.name;
  if (step_text.phase.empty() && step > 0) {
    step_text.phase = facts.stage->phase.empty() ? as_title(facts.name) : facts.stage->phase;
  }
  return step_text;
}

void RunInfo::name_steps() {
  for (int step = 0; step <= steps(); ++step) {
    const StepText step_text = word(step, nullptr);
    labels.push_back(step_text.label);
    if (step == 0) continue;
    if (phases.empty() || phases.back().title != step_text.phase)
      phases.push_back({step_text.phase, step, step});
    phases.back().last = step;
  }
}

}  // namespace warpwalk
