// Computes each quantity that a page can ask about.
#include "app/lessons/question.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/sources/code/ptxas.hpp"
#include "app/sources/launch_on_gpu.hpp"
#include "app/state/step_name.hpp"
#include "app/views/warp/moves.hpp"
#include "app/views/warp/position.hpp"
#include "app/worker/queries/matrix.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/analysis/findings.hpp"
#include "gpu/analysis/provenance.hpp"
#include "gpu/analysis/requests.hpp"

namespace warpwalk {
namespace {

std::optional<int> step_named(const Page& page, const RunInfo& run_info, std::string_view name) {
  const auto directive = std::ranges::find(page.arguments, name, &Directive::name);
  if (directive == page.arguments.end()) return std::nullopt;
  return directive->with_location([&] { return find_step(run_info, directive->value); });
}

int destination_of(RunAnalysis& run, int from, int to, CellId cell) {
  for (const Write& write : trace_forward(run.tracer(), from, cell, 10'000).writes) {
    if (write.copied && write.step <= to) cell = write.cell;
  }
  return cell.index;
}

/// Counts in block 0, during one step.
std::optional<std::int64_t> count_in_block(RunAnalysis& run, int step, std::string_view what) {
  if (what != "working" && what != "writing" && what != "sectors" && what != "conflicts")
    return std::nullopt;
  const auto trace =
      step > 0 ? run.tracer().of_block(run.timeline().stage_index(step), 0) : nullptr;
  if (trace == nullptr)
    throw BadInput(fmt::format("Step {} has no trace in which to count {}.", step, what));
  const int barriers = run.timeline().barriers_before(step);
  std::set<int> threads;
  for (const Access& access : trace->accesses) {
    if (access.block == 0 && access.barriers == barriers &&
        (what == "writing" ? access.writes() : access.touches_cell()))
      threads.insert(access.thread);
  }
  if (what == "working" || what == "writing") return std::ssize(threads);
  std::int64_t total = 0;
  for (const LaneRequest& request : requests_of(
           run.timeline(), *run.tracer().of_block_in_lockstep(trace->stage, 0), 0, barriers))
    total += what == "sectors" ? request.sectors : request.conflicts;
  return total;
}

std::optional<std::int64_t> count_in_run(RunAnalysis& run, int step, std::string_view what) {
  const Timeline& timeline = run.timeline();
  if (what == "steps") return timeline.steps();
  if (what == "launches") {
    return std::ranges::count_if(timeline.stages, [](const Stage& stage) {
      return stage.does_work() && stage.kind < Stage::Kind::copy;
    });
  }
  if (what == "findings") return std::ssize(examine(run).all);
  if (what == "work") {
    measure_costs(run.source(), 0, static_cast<int>(timeline.stages.size()), run.costs());
    return run.costs().work();
  }
  if (what == "barriers") return step > 0 ? std::ssize(timeline.stage_of(step).barriers) : 0;
  if (what == "blocks") return step > 0 ? timeline.stage_of(step).grid.count() : 0;
  return count_in_block(run, step, what);
}

/// "value keys:3" is "value" and "keys:3".
std::pair<std::string_view, std::string_view> kind_and_operand(std::string_view what) {
  const std::size_t space = what.find(' ');
  return {what.substr(0, space), space == std::string_view::npos ? "" : trim(what.substr(space))};
}

/// Those of the warp that the page shows.
std::shared_ptr<const WarpLines> lines_of_page(RunAnalysis& run, const Page& page, int step) {
  const ThreadChoice chosen = state_from(page.arguments).threads;
  auto lines = run.source().warp_lines(step, chosen.block, chosen.warp);
  if (lines == nullptr) throw BadInput(why_no_lines(run.run_info(), step));
  return lines;
}

std::optional<Solution> solve_in_warp(RunAnalysis& run, const Page& page, int step,
                                      std::string_view what) {
  const auto [kind, operand] = kind_and_operand(what);
  if (kind != "lanes" && kind != "runs" && what != "active") return std::nullopt;
  const std::shared_ptr<const WarpLines> lines = lines_of_page(run, page, step);
  if (what == "active")
    return Solution{std::to_string(std::lround(100 * lines->active_share(lines->all_rows()))),
                    step};
  const int line = find_line(run.run_info(), *lines, step, operand);
  if (line == 0) throw BadInput(fmt::format("'{}' names no line.", what));
  const WarpRow& row = lines->rows[lines->rows_of(step).first + line - 1];
  if (kind == "runs")
    return Solution{std::to_string(std::ranges::count(lines->rows, row.place, &WarpRow::place)),
                    step};
  return Solution{std::to_string(count_lanes(row.lanes)),
                  step,
                  {{.kind = LineMove::Kind::named, .name = {"line", std::to_string(line)}}}};
}

/// Of the launch that the hardware view shows, on the page's GPU.
std::optional<std::string> measure_on_gpu(RunAnalysis& run, const Page& page, int step,
                                          std::string_view what) {
  if (what != "occupancy" && what != "resident" && what != "waves" && what != "intensity")
    return std::nullopt;
  RunSource& source = run.source();
  const int stage = launch_near(run.timeline(), step);
  if (stage < 0) throw BadInput(fmt::format("'{}' needs a launch, and this run has none.", what));
  if (what == "intensity") {
    const LaunchWork work = source.count_work(stage);
    if (!work.obstacle.empty())
      throw BadInput("Its operations cannot be counted. " + work.obstacle);
    return work.intensity() < 10 ? fmt::format("{:.2g}", work.intensity())
                                 : fmt::format("{:.0f}", work.intensity());
  }
  const Gpu& gpu = chosen_gpu(state_from(page.arguments).gpu, source.device(), run.run_info());
  const LaunchResources resources = source.resources(stage);
  std::optional<KernelUsage> usage = reported_usage(resources, gpu);
  if (!usage) usage = compile_for_usage(resources, gpu.capability, source.progress());
  const Stage& launch = run.timeline().stages[stage];
  const Occupancy occupancy = occupancy_of(gpu, needs_of(launch, resources, usage));
  if (what == "occupancy") return std::to_string(std::lround(100 * occupancy.share()));
  if (what == "resident") return std::to_string(occupancy.blocks);
  if (occupancy.blocks == 0) throw BadInput("That GPU cannot run the launch, so it has no waves.");
  return std::to_string(
      (launch.grid.count() - 1) / (std::int64_t{occupancy.blocks} * gpu.multiprocessors) + 1);
}

std::string measure(RunAnalysis& run, int from, int step, std::string_view what) {
  const auto [kind, operand] = kind_and_operand(what);
  const Timeline& timeline = run.timeline();
  if (kind == "length")
    return std::to_string(timeline.length(step, timeline.require(operand, step)));
  if (kind == "destination")
    return std::to_string(
        destination_of(run, from, step, require_cell(timeline, from, parse_cell(operand))));
  if (kind == "reads") {
    const CellId cell = require_cell(timeline, step, parse_cell(operand));
    const auto reads = step > 0 ? count_reads(run.source(), timeline.stage_index(step)) : nullptr;
    if (reads == nullptr || timeline.buffers[cell.buffer].shared)
      throw BadInput("Reads are counted for a global cell, in a launch that has a trace.");
    const auto found = reads->buffers.find(cell.buffer);
    return std::to_string(found != reads->buffers.end() ? found->second.cells.at(cell.index) : 0);
  }
  if (kind == "value") {
    const CellId cell = require_cell(timeline, step, parse_cell(operand));
    const Value value = run.source().read(step, cell.buffer, cell.index, 1).front();
    const BufferInfo& info = timeline.buffers[cell.buffer];
    return info.word(value).value_or(info.text(value));
  }
  if (what == "correct") return run.check_result() ? "no" : "yes";
  if (const std::optional<std::int64_t> count = count_in_run(run, step, what))
    return std::to_string(*count);
  throw BadInput(
      fmt::format("'{}' cannot be asked. There are value CELL, destination CELL, length BUFFER, "
                  "steps, launches, barriers, blocks, working, writing, sectors, conflicts, work, "
                  "findings, correct, reads CELL, lanes LINE, runs LINE, active, occupancy, "
                  "resident, waves and intensity.",
                  what));
}

}  // namespace

bool Solution::is_matched_by(std::string_view guess) const {
  const std::optional<double> number = parse_number(trim(guess));
  return trim(guess) == text || (number && number == parse_number(text));
}

int first_step_of(const Page& page, const RunInfo& run_info) {
  return step_named(page, run_info, "step").value_or(0);
}

int last_step_of(const Page& page, const RunInfo& run_info) {
  const int first = first_step_of(page, run_info);
  if (!page.question) return std::max(step_named(page, run_info, "play").value_or(first), first);
  const bool names_line = std::ranges::count(page.arguments, "line", &Directive::name) > 0;
  if (!page.reveal) return names_line ? first : std::min(first + 1, run_info.steps());
  return std::max(
      page.reveal->with_location([&] { return find_step(run_info, page.reveal->value); }), first);
}

Solution solve(RunAnalysis& analysis, const Page& page, std::string_view what) {
  const int last = last_step_of(page, analysis.run_info());
  if (std::optional<Solution> found = solve_in_warp(analysis, page, last, what)) return *found;
  if (const auto found = measure_on_gpu(analysis, page, last, what)) return {*found, last};
  return {measure(analysis, first_step_of(page, analysis.run_info()), last, what), last};
}

std::optional<Solution> verify(const Page& page, Device& device) {
  Progress unwatched;
  const State state = state_from(page.arguments);
  const Directive heading{.where = page.where};
  const auto start = [&](const Spec& spec) {
    return heading.with_location([&] {
      return std::make_unique<RunAnalysis>(start_run(spec, spec.runner(device), unwatched));
    });
  };
  const std::unique_ptr<RunAnalysis> run = start(state.spec);
  if (state.against)
    start(heading.with_location([&] { return state.against->applied_to(state.spec); }));
  // A page that plays may select a cell that exists only at its last step.
  const int last = last_step_of(page, run->run_info());
  check_view_arguments(page.arguments, run->run_info(),
                       page.question ? first_step_of(page, run->run_info()) : last);
  for (const LineMove& move : state.line_moves) {
    const int first = first_step_of(page, run->run_info());
    move.name.with_location([&] {
      find_line(run->run_info(), *lines_of_page(*run, page, first), first, move.name.value);
    });
  }
  for (const Directive& claim : page.claims) {
    claim.with_location([&] {
      const std::size_t equals = claim.value.rfind('=');
      if (equals == std::string::npos)
        throw BadInput("expect takes WHAT = VALUE, such as steps = 10.");
      const std::string_view what = trim(std::string_view(claim.value).substr(0, equals));
      const Solution found = solve(*run, page, what);
      if (!found.is_matched_by(claim.value.substr(equals + 1)))
        throw BadInput(fmt::format("The page expects {}, but it is {}.", claim.value, found.text));
    });
  }
  if (!page.question) return std::nullopt;
  return page.question->with_location([&] { return solve(*run, page, page.question->value); });
}

SolutionQuery::Answer SolutionQuery::answer(QueryContext& context) const {
  try {
    return page->question->with_location(
        [&] { return solve(context.analysis, *page, page->question->value); });
  } catch (const BadInput& error) {
    return error.what();
  }
}

}  // namespace warpwalk
