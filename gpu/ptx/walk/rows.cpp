// A row goes on while its lanes stay on its line, even if they part within it.
#include "gpu/ptx/walk/rows.hpp"

#include <algorithm>
#include <numeric>

#include "gpu/ptx/walk/lane_states.hpp"

namespace warpwalk::ptx::walk {

void RowBuilder::execute(const Where& where, int context) {
  const Site& site = record_.code[where.site];
  const RoutineCode& code = record_.code.routine(site.instruction.routine);
  if (!code.loops.empty()) {
    const int pc = where.site - code.first_site + code.first_pc;
    leave_loops(code, pc, context, where.lanes);
    enter_loop(code, site.loop, pc, context, where.lanes);
  }
  const bool follows_row = claimed_ == record_.executed.size();
  record_.executed.push_back(where.site);
  if (follows_row && continues_row(where)) ++claimed_;
}

void RowBuilder::branch(int site, int context, int pc, Lanes lanes) {
  const RoutineCode& code = record_.code.routine(record_.code[site].instruction.routine);
  if (lanes == 0 || code.loops.empty()) return;
  const int from = site - code.first_site + code.first_pc;
  for (OpenLoop& open : open_) {
    if (open.context == context) open.ends_with_test = from + 2 < code.loops[open.loop].end;
  }
  leave_loops(code, pc, context, lanes);
}

void RowBuilder::enter_loop(const RoutineCode& code, int loop, int pc, int context, Lanes lanes) {
  if (loop < 0) return;
  auto open = std::ranges::find_if(
      open_, [&](const OpenLoop& one) { return one.context == context && one.loop == loop; });
  if (open == open_.end() || (lanes & ~open->inside) != 0) {
    const std::ptrdiff_t known = open == open_.end() ? -1 : open - open_.begin();
    enter_loop(code, code.loops[loop].parent, pc, context, lanes);
    if (known < 0) open_.push_back({context, loop});
    open = known < 0 ? open_.end() - 1 : open_.begin() + known;
    open->inside |= lanes;
    open->run.lanes |= lanes;
  }
  if (pc != code.loops[loop].first) return;
  if ((open->in_pass & lanes) != 0) {
    open->has_new_pass = true;
    open->in_pass = 0;
  }
  open->in_pass |= lanes;
}

void RowBuilder::leave_loops(const RoutineCode& code, int pc, int context, Lanes lanes) {
  for (std::size_t index = open_.size(); index-- > 0;) {
    OpenLoop& open = open_[index];
    if (open.context != context ||
        (pc >= code.loops[open.loop].first && pc < code.loops[open.loop].end))
      continue;
    open.inside &= ~lanes;
    if (open.inside != 0) continue;
    close(open);
    open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

void RowBuilder::close(OpenLoop& loop) {
  WarpLoop& run = loop.run;
  const bool has_repeated = run.first_pass > 1 || run.passes.size() > 1;
  if (run.passes.empty() || (!has_repeated && loop.inside == 0)) return;
  if (loop.inside == 0 && loop.ends_with_test && run.passes.size() > 1 &&
      run.passes.back() + 1 == run.end)
    run.passes.pop_back();
  record_.loops.push_back(std::move(run));
  unfinished_.push_back(loop.inside);
}

bool RowBuilder::continues_row(const Where& where) const {
  if (record_.rows.empty() || where.scope < 0) return false;
  const WarpRow& row = record_.rows.back();
  const RowDetail& detail = record_.details.back();
  if (row.place != where.place || row.step != where.step ||
      record_.scopes[detail.scope].function != record_.scopes[where.scope].function)
    return false;
  if (!record_.code.has_lines())
    return where.site >= detail.site && row.lanes == where.lanes &&
           record_.code[where.site].statement == record_.code[detail.site].statement;
  // The increment of a `for` is on the line of its test, and goes with the pass that follows.
  return !(row_begins_pass_ || row.resumes) ||
         std::ranges::none_of(open_, [&](const OpenLoop& loop) {
           return loop.has_new_pass && !loop.run.passes.empty() && (loop.inside & where.lanes) != 0;
         });
}

int RowBuilder::row_for(const Where& where) {
  std::vector<WarpRow>& rows = record_.rows;
  const CalledScope& scope = record_.scopes[where.scope];
  if (continues_row(where)) {
    rows.back().lanes |= where.lanes;
    int& known = record_.details.back().scope;
    if (record_.is_within(where.scope, known)) known = where.scope;
  } else {
    int callee = rows.empty() ? -1 : record_.scopes[record_.details.back().scope].function;
    while (callee >= 0 && record_.scopes[callee].depth > scope.depth + 1)
      callee = record_.scopes[record_.scopes[callee].parent].function;
    const bool resumes = callee >= 0 && record_.scopes[callee].depth > scope.depth &&
                         record_.scopes[callee].call == where.place;
    rows.push_back({.place = where.place,
                    .step = where.step,
                    .depth = scope.depth,
                    .function = scope.name,
                    .lanes = where.lanes,
                    .returned = where.exited,
                    .resumes = resumes});
    record_.details.push_back({where.scope, where.site, static_cast<int>(claimed_)});
    row_begins_pass_ = false;
  }
  claimed_ = record_.executed.size();
  const int row = static_cast<int>(rows.size()) - 1;
  for (OpenLoop& loop : open_) {
    if ((loop.inside & where.lanes) == 0) continue;
    loop.run.end = row + 1;
    if (!std::exchange(loop.has_new_pass, false)) continue;
    if (loop.run.passes.empty() || loop.run.passes.back() < row) loop.run.passes.push_back(row);
    row_begins_pass_ = true;
  }
  return row;
}

void RowBuilder::forget() {
  record_.rows.clear();
  record_.details.clear();
  record_.executed.clear();
  record_.loops.clear();
  unfinished_.clear();
  claimed_ = 0;
  for (OpenLoop& loop : open_) {
    const bool is_in_pass = !std::exchange(loop.has_new_pass, true);
    loop.run.first_pass += static_cast<int>(loop.run.passes.size()) - (is_in_pass ? 1 : 0);
    loop.run.passes.clear();
  }
}

/// Lanes that wait for each other can interleave two loops, of which the later is then cut short.
void RowBuilder::nest_loops() {
  const std::vector<WarpLoop> found = std::exchange(record_.loops, {});
  const int count = static_cast<int>(record_.rows.size());
  // An outer loop closes after its inner ones.
  std::vector<int> order(found.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(
      order, {}, [&](int index) { return std::pair(found[index].first(), -found[index].end); });
  std::vector<WarpLoop>& loops = record_.loops;
  int open = -1;
  for (const int index : order) {
    WarpLoop loop = found[index];
    while (open >= 0 && loops[open].end <= loop.first()) open = loops[open].parent;
    loop.parent = open;
    loop.end = std::min(loop.end, open < 0 ? count : loops[open].end);
    std::erase_if(loop.passes, [&](int row) { return row >= loop.end; });
    if (loop.passes.empty()) continue;
    open = static_cast<int>(loops.size());
    mark_loop(record_.rows, loop, open, unfinished_[index]);
    loops.push_back(std::move(loop));
  }
}

void RowBuilder::finish() {
  for (; !open_.empty(); open_.pop_back()) close(open_.back());
  nest_loops();
  mark_returns(record_);
  mark_branches(record_.rows);
}

}  // namespace warpwalk::ptx::walk
