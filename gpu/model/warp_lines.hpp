// The source lines that one warp executed in a launch, with its variables and their arithmetic.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// A bit for each lane of a warp.
using LaneMask = std::uint32_t;
/// A value for each lane. It is empty where a lane has none.
using LaneTexts = std::array<std::string, warp_size>;

/// What a source is asked for.
struct WarpRequest {
  int step = 0;
  std::int64_t block = 0;
  int warp = 0;
  int first_step = 0;  ///< Of the launch.
  int last_step = 0;
  std::span<const SourceFile* const> files;
};

/// One pass of some lanes over one line. A lane that is in none of `lanes`, `left_loop` and
/// `returned` is masked by a branch.
struct WarpRow {
  Place place;  ///< Line 0 if the PTX has no lines: the row is then one PTX instruction.
  int step = 0;
  int depth = 0;     ///< Of calls of the user's own functions, inlined or not. 0 in the kernel.
  int function = 0;  ///< An index in `WarpLines::functions`.
  int loop = -1;     ///< The innermost one, as an index in `WarpLines::loops`.
  int pass = 0;      ///< Of that loop, from 1.

  LaneMask lanes = 0;
  LaneMask left_loop = 0;  ///< They wait for the others to finish a loop that this row is in.
  LaneMask returned = 0;   ///< From the kernel, or from a call that this row is in.
  LaneMask reading = 0;    ///< Global or shared memory.
  LaneMask writing = 0;
  LaneMask assigning = 0;  ///< To a variable.

  /// If the row parts its lanes: those that go on first. Otherwise 0.
  LaneMask first_side = 0;
  int meets = -1;  ///< The row in which they are together again, or -1.

  bool has_condition = false;
  bool has_exchange = false;  ///< A shuffle or a vote.
  bool has_barrier = false;
  bool resumes = false;  ///< The rest of a line, after a call that it made.
};

/// One run of a loop. Runs are nested or apart, and are sorted by their first rows, outer first.
struct WarpLoop {
  int parent = -1;
  int end = 0;              ///< The row after its last.
  std::vector<int> passes;  ///< The first row of each. A final test belongs to the last pass.
  LaneMask lanes = 0;       ///< Those that entered it.
  int first_pass = 1;       ///< The number of `passes[0]`. More if earlier rows were not kept.

  int first() const { return passes.front(); }
};

/// The rows [first, end).
struct RowRange {
  int first = 0;
  int end = 0;

  int size() const { return end - first; }
};

/// A number or a pointer: a variable, or a part of one, as "p.x" and "sums[2]".
struct LaneVariable {
  std::string name;
  std::string type;  ///< As the source has it.
  /// After the row. A pointer is "&keys[3]", and a reference to a cell is "keys[3]".
  LaneTexts values;
  LaneMask assigned = 0;  ///< By this row, even if to the same value.
  bool is_parameter = false;
  bool is_declared = true;  ///< False above the line that declares it.
};

struct LaneAccess {
  int lane;
  AccessKind kind;
  CellId cell;        ///< Its buffer is -1 for memory that is in none.
  std::string name;   ///< "keys[3]", "points[2].x", or an address.
  std::string value;  ///< What was read or stored. For an atomic, what it left.
};

/// One round of a shuffle, or a vote.
struct LaneExchange {
  std::string name;  ///< "shuffle up", "ballot"
  LaneMask lanes = 0;
  /// The lane that each one read, which may be itself. -1 in a vote.
  std::array<int, warp_size> sources{};
  LaneTexts sent;
  LaneTexts received;  ///< Empty for a lane whose source took no part.
};

/// A comparison or an index that one lane worked out.
struct Decision {
  enum class Kind : std::uint8_t { condition, index };

  Kind kind = Kind::condition;
  int row = -1;
  std::string formula;     ///< "value % 2 == 0"
  std::string arithmetic;  ///< "11 % 2 == 0"
  std::string result;      ///< "false", or for an index the cell: "keys[3]".

  /// "value % 2 == 0 is false: 11 % 2 == 0", or "keys[3] is chosen by i + 1: 2 + 1".
  std::string text() const;
};

/// A variable or a cell, as one lane read it.
struct Term {
  std::string name;
  std::string value;
  int row = -1;  ///< Where the variable was assigned, or the cell read. -1 if that was not kept.
  int lane = 0;  ///< After a shuffle, the lane that it came from.
  std::optional<CellId> cell;
};

/// One lane's assignment to a variable, or its write to a cell.
struct Assignment {
  int row = -1;  ///< -1 if it was before the first row that is kept.
  int lane = 0;
  std::string name;
  std::optional<CellId> cell;
  std::string before;  ///< Empty if it had no value, or for a cell if that is not known.
  std::string value;
  std::string formula;       ///< "3 × value + 1"
  std::string arithmetic;    ///< "3 × 11 + 1". Empty for a copy or a constant.
  bool is_argument = false;  ///< A call or the launch gave the value to a parameter.
  std::vector<Term> terms;
  std::vector<Decision> decided_by;  ///< The innermost condition first, and the indices last.

  /// "34 = 3 × 11 + 1", or for a copy "9 = in[16]".
  std::string text() const;
};

/// It never changes, refers to nothing of its source, and any thread may use it. Rows are numbered
/// from 0 across all its steps; `WarpLine::line` N of a step means that N of its rows are done.
class WarpLines {
 public:
  /// A step with more rows is cut there.
  static constexpr int most_rows = 100'000;

  /// A write by any warp of the block, which has happened once `row` is done.
  struct BlockWrite {
    int step;
    int row;
    int buffer;
    int size;
    std::int64_t offset;  ///< In bytes, from the buffer's first cell.
    std::uint64_t bits;
  };

  virtual ~WarpLines() = default;

  std::int64_t block = 0;
  int warp = 0;
  LaneMask present = 0;  ///< The lanes that the block has.
  /// The steps that it covers: all of the launch, unless that is long.
  int first_step = 0;
  int last_step = 0;
  bool is_cut = false;  ///< `last_step` has more rows than these.
  /// Sentences on what is missing, and why.
  std::vector<std::string> notes;
  std::vector<WarpRow> rows;
  std::vector<WarpLoop> loops;
  std::vector<std::string> functions;
  std::vector<BlockWrite> writes;  ///< In the order in which they happened.

  /// The variables that the row's line can name, in the order of their declarations.
  virtual std::vector<LaneVariable> variables(int row) const = 0;
  virtual std::vector<LaneAccess> accesses(int row) const = 0;
  virtual std::vector<LaneExchange> exchanges(int row) const = 0;
  /// Each of these is in the order of execution.
  virtual std::vector<Decision> conditions(int row, int lane) const = 0;
  virtual std::vector<Assignment> assignments(int row, int lane) const = 0;

  /// The rows that assign to one of `variables(row)` in a lane, also after `row`, ascending.
  virtual std::vector<int> assigning_rows(int row, std::string_view name, int lane) const = 0;
  /// Its last `most` assignments up to `row`, newest first.
  virtual std::vector<Assignment> history(int row, std::string_view name, int lane,
                                          int most) const = 0;
  /// The reads of cells whose values flow into it, through variables and shuffles.
  virtual std::vector<Term> inputs(int row, std::string_view name, int lane) const = 0;

  struct PtxLine {
    int number;  ///< In the module's text.
    std::string text;
    Place place;
    bool is_executed;  ///< By the row. A branch may skip some, and labels never are.
  };
  /// The PTX of the function that the row is in, without its directives.
  virtual std::vector<PtxLine> ptx(int row) const = 0;
  /// Only the instructions that the row executed, those of library functions too.
  virtual std::vector<PtxLine> instructions(int row) const = 0;

  bool covers(int step) const { return step >= first_step && step <= last_step; }
  RowRange rows_of(int step) const;
  RowRange all_rows() const { return {0, static_cast<int>(rows.size())}; }
  /// The share of a warp's 32 lanes that were active, from 0 to 1.
  double active_share(RowRange range) const;

  struct LineShare {
    Place place;
    int rows;
    double share;
  };
  /// For each source line, sorted by file and line.
  std::vector<LineShare> line_shares(RowRange range) const;

  /// The row at which the next line of the same function, or of a caller, is done with its calls.
  /// `row` may be -1. The result is `rows.size()` after the last line, and -1 before the first.
  int step_over(int row) const;
  int step_back_over(int row) const;

  /// The row of a finding or a write: the lane's first at that place in the step, or better, one
  /// that accesses `cell`, or that is out of bounds. `nullopt` if there is none.
  std::optional<int> find_row(int step, int lane, Place place, std::optional<CellId> cell) const;
  /// The lane's last write to the cell in `range`, of those that stored `value` if any did.
  std::optional<Assignment> find_write(RowRange range, int lane, CellId cell,
                                       std::string_view value = {}) const;
};

/// A sentence on why a step has no lines. Empty if it has.
std::string why_no_lines(const RunInfo& run, int step);

}  // namespace warpwalk
