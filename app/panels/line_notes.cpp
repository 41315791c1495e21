// Goes back from the current row, and notes the lane's latest pass over each line.
#include "app/panels/line_notes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/views/warp/lane_values.hpp"

namespace warpwalk {
namespace {

LineNotes::Note note_of(const WarpLines& lines, int row, int lane, bool is_current) {
  constexpr std::size_t most_assignments = 2;
  constexpr int float_characters = 9;
  LineNotes::Note note;
  const std::vector<Assignment> made = lines.assignments(row, lane);
  for (const Assignment& one : std::span(made).last(std::min(made.size(), most_assignments))) {
    if (!note.text.empty()) note.text += note.result + ", ";
    note.text +=
        is_current && !one.before.empty() && one.before != one.value
            ? fmt::format("{} {} → ", one.name, shortened_value(one.before, float_characters))
            : one.name + " = ";
    note.result = shortened_value(one.value, float_characters);
  }
  if (const std::vector<Decision> conditions = lines.conditions(row, lane);
      made.empty() && !conditions.empty())
    note = {conditions.back().arithmetic + " is ", conditions.back().result};
  note.is_single = made.size() < 2 && !note.result.empty();
  return note;
}

/// Whether the current pass of a loop has gone past the line of an earlier pass's row.
bool is_outdated(const WarpRow& row, const WarpRow& current) {
  if (row.loop < 0 || row.loop != current.loop || row.pass == current.pass) return false;
  return row.pass < current.pass - 1 || row.place.line <= current.place.line;
}

}  // namespace

void LineNotes::update(const WarpPosition& at) {
  const bool is_other = std::exchange(lines_, at.lines) != at.lines;
  if (is_other) shares_ = at ? lines_->line_shares(lines_->all_rows()) : decltype(shares_)();
  const std::pair wanted(at.row, at.lane);
  if (std::exchange(row_and_lane_, wanted) == wanted && !is_other) return;
  notes_.clear();
  if (at && at.lane && at.row >= 0) add_notes(at.row, *at.lane);
}

void LineNotes::add_notes(int row, int lane) {
  constexpr std::size_t most_notes = 64;
  const WarpRow& current = lines_->rows[row];
  for (int earlier = row; earlier >= 0 && notes_.size() < most_notes; --earlier) {
    const WarpRow& at = lines_->rows[earlier];
    const std::pair key(at.place.file, at.place.line);
    if (earlier == row && !has_lane(at.lanes, lane)) {
      notes_[key].text = fmt::format("lane {} {}", lane,
                                     has_lane(at.returned, lane)    ? "has returned"
                                     : has_lane(at.left_loop, lane) ? "has left the loop"
                                                                    : "is masked");
    }
    if (has_lane(at.lanes, lane) && !is_outdated(at, current) && !notes_.contains(key))
      notes_[key] = note_of(*lines_, earlier, lane, earlier == row);
  }
}

const WarpLines::LineShare* LineNotes::share(Place place) const {
  const auto found = std::ranges::find(shares_, place, &WarpLines::LineShare::place);
  return found != shares_.end() ? &*found : nullptr;
}

const LineNotes::Note* LineNotes::note(Place place) const {
  const auto found = notes_.find({place.file, place.line});
  return found != notes_.end() && !found->second.text.empty() ? &found->second : nullptr;
}

}  // namespace warpwalk
