// Divides a warp's instructions into rows, and its rows into the passes of loops.
#pragma once

#include <vector>

#include "gpu/ptx/walk/record.hpp"

namespace warpwalk::ptx::walk {

class RowBuilder {
 public:
  /// Where some lanes are.
  struct Where {
    Place place;
    int scope;
    int site;
    int step;
    Lanes lanes;
    Lanes exited;
  };

  explicit RowBuilder(WalkRecord& record) : record_(record) {}

  /// Each instruction is told first. `context` stands for the chain of calls that led to it.
  void execute(const Where& where, int context);
  /// Some lanes take the branch at `site` to `pc`.
  void branch(int site, int context, int pc, Lanes lanes);
  /// Returns the row of an instruction that shows its line to run. It may be a new one.
  int row_for(const Where& where);

  /// Drops the rows so far. Loops keep the numbers of their passes.
  void forget();
  /// Works out what depends on later rows.
  void finish();

 private:
  struct OpenLoop {
    int context;
    int loop;  ///< In its routine.
    Lanes inside = 0;
    Lanes in_pass = 0;  ///< They have begun the present pass.
    bool has_new_pass = true;
    bool ends_with_test = false;
    WarpLoop run;
  };

  void enter_loop(const RoutineCode& code, int loop, int pc, int context, Lanes lanes);
  void leave_loops(const RoutineCode& code, int pc, int context, Lanes lanes);
  void close(OpenLoop& loop);
  bool continues_row(const Where& where) const;
  void nest_loops();

  WalkRecord& record_;
  std::vector<OpenLoop> open_;
  std::vector<Lanes> unfinished_;  ///< For each of the record's loops, the lanes still in it.
  std::size_t claimed_ = 0;        ///< The executed instructions that belong to a row.
  bool row_begins_pass_ = false;
};

}  // namespace warpwalk::ptx::walk
