// Follows the warp's control flow, and keeps the record within its limits.
//
// The record covers the whole launch if that is short. Of a long one it has the step that was asked
// for, and the steps after it that fit.
#include "gpu/ptx/walk/follower.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/format.hpp"
#include "gpu/ptx/walk.hpp"

namespace warpwalk::ptx::walk {
namespace {

constexpr std::size_t most_record_bytes = 256 << 20;
/// For the steps before the one that was asked for, and for those after it.
constexpr std::size_t most_other_rows = 20'000;
constexpr std::size_t most_other_bytes = 32 << 20;

}  // namespace

WarpFollower::WarpFollower(const KernelLaunch& launch, const DebugInfo* debug,
                           const WarpRequest& request, WalkRecord& record)
    : launch_(launch),
      debug_(debug),
      request_(request),
      record_(record),
      graph_(record.graph),
      rows_(record),
      variables_(record),
      local_(record.graph),
      step_(request.first_step) {
  record.block = request.block;
  record.warp = request.warp;
  const std::int64_t threads = launch.shape.block.count() - std::int64_t{request.warp} * warp_size;
  record.present = threads >= warp_size ? all_lanes : lane_bit(static_cast<int>(threads)) - 1;
  record.first_step = request.first_step;
  record.last_step = request.last_step;
}

bool WarpFollower::follows(const WarpState& warp) {
  if (is_done_ || warp.block->index != request_.block) return false;
  if (++instructions_ % 64 == 0) keep_within_limits();
  return !is_done_ && warp.index == request_.warp;
}

void WarpFollower::keep_within_limits() {
  const std::size_t bytes = graph_.bytes() + variables_.bytes() +
                            record_.executed.size() * sizeof(int) +
                            record_.writes.size() * sizeof(WarpLines::BlockWrite);
  const std::size_t rows = record_.rows.size();
  if (bytes > most_record_bytes ||
      (step_ == request_.step && rows - rows_before_step_ > WarpLines::most_rows)) {
    is_done_ = true;
    record_.is_cut = step_ <= request_.step;
    record_.last_step = std::max(step_ - 1, request_.step);
  } else if (step_ < request_.step) {
    if (rows > most_other_rows || bytes > bytes_kept_ + most_other_bytes) forget();
  } else if (step_ > request_.step &&
             (rows > 2 * most_other_rows || bytes > bytes_kept_ + 2 * most_other_bytes)) {
    is_done_ = true;
    record_.last_step = step_ - 1;
  }
}

void WarpFollower::forget() {
  GraphTrimmer trimmer(graph_);
  for (std::vector<LaneNodes>& bank : registers_) {
    for (LaneNodes& nodes : bank) trimmer.keep(nodes);
  }
  local_.trim(trimmer);
  variables_.trim(trimmer);
  graph_ = trimmer.finish();
  variables_.restart();
  rows_.forget();
  constants_.clear();
  branches_ = return_branches_ = {};
  record_.events.clear();
  record_.sources.clear();
  record_.writes.clear();
  record_.first_step = request_.step;
  rows_before_step_ = 0;
  bytes_kept_ = graph_.bytes() + variables_.bytes();
  has_forgotten_ = true;
}

WarpFollower::Now WarpFollower::begin(const Executed& done) {
  CallContext& context = *contexts_[done.frame.depth][first_lane(done.reached)];
  const int index = record_.code.site_of(done.instruction->routine, done.pc());
  const Site& site = record_.code[index];
  Now now{done,
          site,
          context,
          {context.place_of(site), context.scope_of(site), index, step_, done.reached,
           done.warp->exited}};
  rows_.execute(now.where, context.index);
  if (site.is_join) pop_branches(context, done.pc(), done.reached);
  if (site.opens_row || (!record_.code.has_lines() && site.statement >= 0)) row_of(now);
  if (site.is_on_return) {
    for_lanes(done.reached, [&](int lane) {
      return_branches_[lane] = std::max(return_branches_[lane], branches_[lane]);
    });
  }
  bind(now, site.before, done.reached);
  return now;
}

int WarpFollower::row_of(Now& now) {
  if (now.row < 0 && now.where.scope >= 0 &&
      (now.where.place.line > 0 || !record_.code.has_lines()))
    now.row = open_row(now.where);
  return now.row;
}

int WarpFollower::open_row(const RowBuilder::Where& where) {
  // An inlined call may leave no instruction on its own line.
  const int function = record_.scopes[where.scope].function;
  const CalledScope& called = record_.scopes[function];
  if (called.parent >= 0 && called.call.line > 0 &&
      !variables_.has_entered(function, first_lane(where.lanes))) {
    const bool is_on_call = !record_.rows.empty() && record_.rows.back().place == called.call &&
                            record_.rows.back().depth + 1 == called.depth;
    if (!is_on_call)
      open_row({called.call, called.parent, where.site, where.step, where.lanes, where.exited});
  }
  const int row = rows_.row_for(where);
  variables_.move_to(record_.details[row].scope, where.lanes, row);
  return row;
}

void WarpFollower::pop_branches(const CallContext& context, int pc, Lanes lanes) {
  for_lanes(lanes, [&](int lane) {
    NodeId& branch = branches_[lane];
    while (branch != 0 && graph_[branch].extra == context.index &&
           (pc < 0 || record_.code[graph_[branch].site].instruction.join == pc))
      branch = graph_.input(branch, 1, lane);
  });
}

void WarpFollower::note_condition(Now& now) {
  constexpr int longest_search = 32;
  const Instruction& instruction = now.site.instruction;
  const Lanes lanes = now.done.reached;
  // A loop's test takes the place of that of the pass before.
  LaneNodes parents = branches_;
  for_lanes(lanes, [&](int lane) {
    NodeId earlier = branches_[lane];
    for (int count = 0; count < longest_search && earlier != 0; ++count) {
      if (graph_[earlier].extra != now.context.index) break;
      if (graph_[earlier].site == now.where.site) parents[lane] = graph_.input(earlier, 1, lane);
      earlier = graph_.input(earlier, 1, lane);
    }
  });
  const Operand tested = instruction.op == Op::jump ? instruction.inputs[0] : instruction.guard;
  LaneNodes tests = read(now, tested);
  const std::array inputs = {graph_.pack(tests, lanes), graph_.pack(parents, lanes)};
  const NodeId node = graph_.add(
      {ValueNode::Kind::branch, Type::pred, lanes, now.where.site, row_of(now), now.context.index},
      {}, inputs);
  for_lanes(lanes, [&](int lane) {
    branches_[lane] = node;
    if (now.site.is_on_return) return_branches_[lane] = node;
  });
  if (now.row < 0) return;
  record_.add_event(node);
  record_.rows[now.row].has_condition = true;
}

void WarpFollower::control(const Executed& done) {
  if (!follows(*done.warp)) return;
  Now now = begin(done);
  const Instruction& instruction = *done.instruction;
  const Op op = instruction.op;
  const bool may_part =
      op == Op::branch || op == Op::jump || (op == Op::exit && instruction.guard.exists());
  if (may_part && (now.site.is_condition || !record_.code.has_lines())) note_condition(now);
  if (op == Op::branch || op == Op::exit) {
    rows_.branch(now.where.site, now.context.index, instruction.target, done.lanes);
    rows_.branch(now.where.site, now.context.index, done.pc() + 1, done.reached & ~done.lanes);
  } else if (op == Op::leave) {
    leave(now);
  }
}

void WarpFollower::go_to(const Executed& done) {
  if (!follows(*done.warp)) return;
  const Now now = begin(done);
  rows_.branch(now.where.site, now.context.index, done.instruction->target, done.lanes);
}

void WarpFollower::fence(const Executed& done) {
  if (!follows(*done.warp)) return;
  Now now = begin(done);
  row_of(now);
}

void WarpFollower::barrier(const BlockState& block, std::span<const Executed> arrivals) {
  if (is_done_ || block.index != request_.block) return;
  std::vector<Now> own;
  for (const Executed& arrival : arrivals) {
    if (arrival.warp->index != request_.warp) continue;
    // Lanes that only arrived have gone on since, and may be in another function.
    if (static_cast<BarrierMode>(arrival.instruction->mode) == BarrierMode::arrive) continue;
    Now& now = own.emplace_back(begin(arrival));
    if (row_of(now) >= 0) record_.rows[now.row].has_barrier = true;
    if (arrival.instruction->output_count > 0) {
      LaneNodes nodes;
      nodes.fill(add_node(now, {.lanes = arrival.lanes}, arrival.instruction->outputs[0]));
      write(now, 0, arrival.lanes, nodes);
    }
    bind(now, now.site.after, arrival.lanes);
  }
  if (step_ == request_.last_step) return;
  if (++step_ == request_.step && has_forgotten_) forget();
  if (step_ == request_.step) rows_before_step_ = record_.rows.size();
}

void WarpFollower::end_block(const BlockState& block) {
  if (block.index == request_.block) is_done_ = true;
}

void WarpFollower::finish(const Fault* fault) {
  // The block may pass fewer barriers than others do.
  if (step_ < request_.step && has_forgotten_) forget();
  RowRange kept = record_.rows_of(record_.last_step);
  if (kept.size() > WarpLines::most_rows) {
    record_.is_cut = true;
    kept.end = kept.first + WarpLines::most_rows;
  }
  if (kept.end < std::ssize(record_.rows)) {
    record_.executed.resize(record_.details[kept.end].first_executed);
    record_.rows.resize(kept.end);
    record_.details.resize(kept.end);
  }
  rows_.finish();

  std::vector<std::string>& notes = record_.notes;
  if (record_.is_cut) {
    notes.push_back(fmt::format("The step is too long to keep, and is cut after {} of this warp.",
                                counted(kept.size(), "line")));
  }
  if (fault != nullptr)
    notes.push_back("The launch ends before this block does. " + fault->message);
  const auto lacks_variables = [&](const RowDetail& row) {
    const Site& site = record_.code[row.site];
    return !site.is_library && !record_.code.routine(site.instruction.routine).has_debug_info;
  };
  if (!record_.code.has_lines()) {
    notes.emplace_back(
        "The PTX names no line of your code, so each row is one instruction. Build with nvcc -G "
        "for lines and variables.");
  } else if (std::ranges::any_of(record_.details, lacks_variables)) {
    notes.emplace_back(
        "The PTX has lines but no variables, and the compiler may have reordered them. Build with "
        "nvcc -G for both.");
  }
}

}  // namespace warpwalk::ptx::walk

namespace warpwalk::ptx {

std::shared_ptr<const WarpLines> walk_warp(const KernelLaunch& launch, RunOptions options,
                                           const BufferMap& buffers, const DebugInfo* debug,
                                           const WarpRequest& request) {
  auto record = std::make_shared<walk::WalkRecord>(*launch.kernel, buffers);
  walk::WarpFollower follower(launch, debug, request, *record);
  options.observer = &follower;
  if (options.blocks.empty() && !launch.kernel->may_communicate)
    options.blocks = {{request.block, request.block + 1}};
  options.keep_going = [&, outer = options.keep_going](double fraction) {
    return !follower.is_done() && (!outer || outer(fraction));
  };
  const LaunchResult result = run(launch, options);
  const bool is_own_stop =
      result.fault && result.fault->kind == Fault::Kind::stopped && follower.is_done();
  const bool is_later = follower.is_done() && result.fault && result.fault->block != request.block;
  follower.finish(result.fault && !is_own_stop && !is_later ? &*result.fault : nullptr);
  if (options.lane_at_a_time) {
    record->notes.emplace_back(
        "The launch’s result depends on the order of its threads, so they run one at a time.");
  }
  return record;
}

}  // namespace warpwalk::ptx
