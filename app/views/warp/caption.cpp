// Says who is active, what they do, and why the others are not.
#include "app/views/warp/caption.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/views/warp/layout.hpp"
#include "app/views/warp/position.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// "reads" and "keys and index"
struct Clause {
  std::string verb;
  Colour colour;
  std::string object;
  int lanes = 0;  ///< Above 0 if only so many of the active lanes do it.
};

std::string verb_for(int count, std::string_view plural, std::string_view singular = {}) {
  if (count != 1) return std::string(plural);
  return singular.empty() ? fmt::format("{}s", plural) : std::string(singular);
}

void add_name(std::vector<std::string>& names, const std::string& name) {
  const std::string whole = name.substr(0, name.find_first_of("[."));
  if (!whole.empty() && std::ranges::count(names, whole) == 0) names.push_back(whole);
}

std::string few_names(const std::vector<std::string>& names, const char* noun) {
  return names.size() > 3 ? counted(std::ssize(names), noun) : listed(names);
}

void add_memory_clauses(std::vector<Clause>& clauses, const RunInfo& run, const WarpLines& lines,
                        int row) {
  std::vector<std::string> read;
  std::vector<std::string> written;
  for (const LaneAccess& access : lines.accesses(row)) {
    add_name(access.kind == AccessKind::read ? read : written,
             access.cell.buffer >= 0 ? run.buffer(access.cell.buffer).name
                                     : "memory outside any buffer");
  }
  const WarpRow& at = lines.rows[row];
  const auto add = [&](const char* verb, Colour colour, const std::vector<std::string>& names,
                       LaneMask lanes) {
    if (names.empty()) return;
    const int some = lanes != at.lanes ? count_lanes(lanes) : 0;
    clauses.push_back({verb_for(some > 0 ? some : count_lanes(at.lanes), verb), colour,
                       few_names(names, "buffer"), some});
  };
  add("read", theme::read, read, at.reading);
  add("write", theme::write, written, at.writing);
}

std::vector<Clause> clauses_of(const RunInfo& run, const WarpLines& lines, int row) {
  const WarpRow& at = lines.rows[row];
  const int count = count_lanes(at.lanes);
  std::vector<Clause> clauses;
  add_memory_clauses(clauses, run, lines, row);
  if (const auto exchanges = at.has_exchange ? lines.exchanges(row) : std::vector<LaneExchange>();
      !exchanges.empty())
    clauses.push_back(
        {verb_for(count, "take") + " part", theme::keyword, "in a " + exchanges[0].name});
  std::vector<std::string> changed;
  for (const LaneVariable& variable :
       at.assigning != 0 ? lines.variables(row) : std::vector<LaneVariable>()) {
    if (variable.assigned != 0) add_name(changed, variable.name);
  }
  if (!changed.empty())
    clauses.push_back({verb_for(count_lanes(at.assigning), "set"), theme::write,
                       few_names(changed, "variable"),
                       at.assigning != at.lanes ? count_lanes(at.assigning) : 0});
  if (row + 1 < std::ssize(lines.rows) && lines.rows[row + 1].depth > at.depth)
    clauses.push_back({verb_for(count, "call"), theme::text, function_of(lines, row + 1)});
  if (at.has_barrier)
    clauses.push_back({verb_for(count, "reach", "reaches"), theme::text, "the barrier"});
  if (std::ranges::count(clauses, 0, &Clause::lanes) == 0 || at.first_side != 0) {
    clauses.push_back({verb_for(count, at.has_condition ? "test" : "run"), theme::text,
                       at.has_condition ? "the condition" : "this line"});
  }
  return clauses;
}

/// What comes of the row's condition, or nothing.
std::string outcome_of(const WarpLines& lines, int row) {
  const WarpRow& at = lines.rows[row];
  if (row + 1 == std::ssize(lines.rows)) return "";
  if (at.first_side == 0) {
    const bool only_tests = (at.reading | at.writing | at.assigning) == 0;
    return at.has_condition && only_tests && count_lanes(at.lanes) > 1 ? ", and stay together" : "";
  }
  const WarpRow& next = lines.rows[row + 1];
  const auto part = [&](LaneMask lanes, const char* verb, const char* rest) {
    return fmt::format(": {} {}{}", count_lanes(lanes), verb_for(count_lanes(lanes), verb), rest);
  };
  if (const LaneMask left = at.lanes & next.left_loop) return part(left, "leave", " the loop");
  if (const LaneMask gone = at.lanes & next.returned) return part(gone, "return", "");
  return fmt::format(", and split {} + {}", count_lanes(at.first_side),
                     count_lanes(at.lanes & ~at.first_side));
}

/// ", where a > b is false,", for the first row of a side of a branch. Otherwise nothing.
std::string side_of_branch(const WarpLines& lines, int row) {
  constexpr int most_rows_back = 200;
  constexpr std::size_t longest_formula = 28;
  const LaneMask lanes = lines.rows[row].lanes;
  int last = row - 1;
  while (last >= std::max(row - most_rows_back, 0) && (lines.rows[last].lanes & lanes) == 0) --last;
  if (last < 0 || !is_branch(lines, last) || (lanes & ~lines.rows[last].lanes) != 0) return "";
  std::string said;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!has_lane(lanes, lane)) continue;
    const std::vector<Decision> made = lines.conditions(last, lane);
    if (made.size() != 1 || made[0].formula.size() > longest_formula) return "";
    const std::string own = fmt::format(", where {} is {},", made[0].formula, made[0].result);
    if (!said.empty() && said != own) return "";
    said = own;
  }
  return said;
}

/// The lanes that are not active.
std::string others_of(const WarpLines& lines, const WarpRow& at) {
  std::vector<std::string> parts;
  const auto add = [&](LaneMask lanes, const char* plural, const char* singular) {
    const int count = count_lanes(lanes & lines.present);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, verb_for(count, plural, singular)));
  };
  add(~(at.lanes | at.left_loop | at.returned), "wait", "waits");
  add(at.left_loop, "have left the loop", "has left the loop");
  add(at.returned, "have returned", "has returned");
  return listed(parts);
}

void add_clauses(ColouredText& caption, std::span<const Clause> clauses) {
  const bool has_list = std::ranges::any_of(clauses, [](const Clause& clause) {
    return clause.object.find(" and ") != std::string::npos;
  });
  for (const Clause& clause : clauses) {
    if (&clause != &clauses.front())
      caption.add(&clause != &clauses.back() ? ", " : has_list ? ", and " : " and ");
    if (clause.lanes > 0) caption.add(fmt::format("{} ", clause.lanes));
    caption.add(clause.verb, clause.colour).add(" " + clause.object);
  }
}

}  // namespace

ColouredText describe_row(const RunInfo& run, const WarpLines& lines, int row) {
  const WarpRow& at = lines.rows[row];
  const int count = count_lanes(at.lanes);
  const bool rejoins = row > 0 && (at.lanes & ~lines.rows[row - 1].lanes) != 0 &&
                       (lines.rows[row - 1].lanes & ~at.lanes) == 0;
  ColouredText caption;
  caption.add(count == 1                  ? fmt::format("Lane {}", std::countr_zero(at.lanes))
              : at.lanes == lines.present ? fmt::format("All {} lanes", count)
                                          : fmt::format("{} lanes", count));
  caption.add(side_of_branch(lines, row), theme::secondary);
  std::vector<Clause> clauses = clauses_of(run, lines, row);
  if (rejoins) clauses.insert(clauses.begin(), {"meet", theme::keyword, "again"});
  const auto of_some = std::stable_partition(
      clauses.begin(), clauses.end(), [](const Clause& clause) { return clause.lanes == 0; });
  const std::string outcome = outcome_of(lines, row);
  add_clauses(caption.add(" "), {clauses.begin(), of_some});
  caption.add(outcome);
  if (of_some != clauses.end()) add_clauses(caption.add("; "), {of_some, clauses.end()});
  const std::string others = others_of(lines, at);
  if (!others.empty() && !outcome.starts_with(':')) caption.add("; " + others);
  return caption.add(".");
}

}  // namespace warpwalk
