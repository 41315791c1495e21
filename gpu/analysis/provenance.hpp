// Where a cell's value came from, and where it goes: both from the trace alone.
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
};

struct Write {
  int step;
  CellId cell;
  Value value;
  Place place;
  unsigned block;
  int thread;  ///< Within its block.
  AccessKind kind;
  bool copied;
  std::vector<Read> sources;
  std::vector<Read> also_read;  ///< What else the thread read in this step, before it wrote.
};

struct Chain {
  std::vector<Write> writes;
  /// Why the chain stops short, a sentence for each reason; empty if it is complete.
  std::vector<std::string> gaps;

  void add_gap(const std::string& sentence);
};

struct Provenance {
  Chain chain;                 ///< The writes that made the value, newest first.
  std::vector<Write> history;  ///< Every write to the cell itself, newest first.
  std::vector<CellId> inputs;  ///< The cells of step 0 where the chain ends, in order.
  bool has_more = false;       ///< It was told to stop early, and did.
};

/// Follows the value that `cell` holds at `step` back, through at most `limit` writes. If
/// `to_input` is false, it stops at the stage of the last write.
Provenance trace_back(Tracer& tracer, int step, CellId cell, int limit, bool to_input = true);

/// The later writes that copy that value or are computed from it, oldest first.
Chain trace_forward(Tracer& tracer, int step, CellId cell, int limit);

/// A transfer of a trace, with its accesses spelt out.
Write describe(const Timeline& timeline, const Trace& trace, const Transfer& transfer);

std::string untraced_gap(const Stage& stage);
std::string fan_out_gap(int step);

}  // namespace warpwalk
