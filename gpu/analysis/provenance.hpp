// Where a cell's value came from and where it goes, derived only from the trace.
#pragma once

#include <string>
#include <vector>

#include "gpu/analysis/tracer.hpp"

namespace warpwalk {

struct Read {
  int step;
  CellId cell;
  Value value;
  Place place;
  int field = -1;  ///< The member of a struct or a vector, if only one was accessed.
};

struct Write {
  static constexpr int no_thread = -1;  ///< For a copy within the device, or a library step.

  int step;
  CellId cell;
  Value value;
  Place place;
  unsigned block;
  int thread;  ///< Within its block.
  AccessKind kind;
  bool copied;
  std::vector<Read> sources;
  /// Reads that only chose an address, a branch or a side of a select.
  std::vector<Read> decided_by;
  bool has_more_deciders = false;  ///< `decided_by` is cut short.
  int field = -1;
};

struct Chain {
  std::vector<Write> writes;
  /// One sentence for each reason why the chain is incomplete. Empty if it is complete.
  std::vector<std::string> gaps;
  /// What it assumes, such as that blocks which were not interpreted do not race with the others.
  std::vector<std::string> notes;

  void add_gap(const std::string& sentence);
};

struct Provenance {
  Chain chain;                 ///< The writes that produced the value, newest first.
  std::vector<Write> history;  ///< Every write to the cell itself, newest first.
  std::vector<CellId> inputs;  ///< The input cells at which the chain ends, sorted.
  bool has_more = false;       ///< It stopped early because `to_input` was false.

  /// The steps in which the host copied in `inputs`, sorted. 0 for a value held from the start.
  std::vector<int> input_steps;
  std::vector<int> fill_steps;     ///< The fills at which the chain ends, sorted.
  std::vector<CellId> unwritten;   ///< The cells that it read before anything wrote them, sorted.
  std::vector<CellId> decided_by;  ///< The other input cells, which only affect a decision, sorted.
  bool has_more_deciders = false;  ///< `decided_by` is incomplete.
};

/// Traces the value of `cell` at `step` backwards, through at most `limit` writes. If `to_input` is
/// false, it stops at the stage of the last write.
Provenance trace_back(Tracer& tracer, int step, CellId cell, int limit, bool to_input = true);

/// The later writes that copy that value or are computed from it, oldest first.
Chain trace_forward(Tracer& tracer, int step, CellId cell, int limit);

}  // namespace warpwalk
