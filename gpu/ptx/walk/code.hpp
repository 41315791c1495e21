// What is known of each instruction before it runs: its line, its scope, its loop and its
// variables.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gpu/model/warp_lines.hpp"
#include "gpu/ptx/debug_info.hpp"
#include "gpu/ptx/kernel.hpp"

namespace warpwalk::ptx::walk {

/// The lanes that pass it give a variable a register's value, a constant, or else no value.
struct Binding {
  int variable;
  int named_register = -1;
  std::optional<std::uint64_t> constant;
};

struct Site {
  Instruction instruction;
  Place place;  ///< In the user's code. Line 0 if it is that of the routine's caller.
  int column = 0;
  std::string_view source;  ///< The text of that line, if it is known.
  std::string operation;    ///< For arithmetic that has no operator.
  int statement = -1;       ///< In the routine's `listing`.
  int scope = -1;           ///< The innermost of the user's.
  int loop = -1;            ///< The innermost.
  bool is_library = false;
  bool has_own_line = false;  ///< Not in a prologue, and not between lines.
  /// Compilers give jumps and moves the line of whatever came before, so only some instructions
  /// show that their line runs. So does any assignment or access.
  bool opens_row = false;
  bool is_condition = false;  ///< A branch or a select that the source has.
  bool is_join = false;
  bool is_on_return = false;  ///< Its line has a `return`.
  std::array<int, Instruction::most_outputs> named_registers = {-1, -1, -1, -1};
  std::vector<Binding> before;
  std::vector<Binding> after;
};

struct RoutineCode {
  struct Variable : SourceVariable {
    int scope = 0;
    std::optional<std::uint32_t> in_frame;   ///< Its offset in the routine's local memory,
    std::optional<std::uint32_t> in_launch;  ///< or among the kernel's arguments.
    std::optional<std::uint64_t> constant;
    /// From each of these lines on, a value from above it is out of date.
    std::vector<int> dropped_lines;
    bool is_named_by_parts = false;  ///< It has no name, and its parts' suffixes are whole names.
  };

  /// The instructions [first, end), of which the first begins a pass.
  struct Loop {
    int first;
    int end;
    int parent;
  };

  int first_site = 0;
  int first_pc = 0;
  std::string name;
  std::vector<SourceScope> scopes;  ///< Their variables are in `variables`.
  std::vector<Variable> variables;
  std::vector<Loop> loops;
  int named_registers = 0;
  /// The offsets in its frame of the result, if it has one, and of the parameters.
  std::vector<std::uint32_t> passed;
  std::vector<bool> takes_struct;  ///< For each parameter.
  std::vector<WarpLines::PtxLine> listing;
  bool has_debug_info = false;
};

/// It refers to nothing outside itself.
class WalkCode {
 public:
  explicit WalkCode(const Kernel& kernel);

  /// Works out a routine when it is first entered.
  const RoutineCode& add(const Kernel& kernel, int routine, const DebugInfo* debug,
                         std::span<const SourceFile* const> files);

  const RoutineCode& routine(int index) const { return routines_[index]; }
  const Site& operator[](int site) const { return sites_[site]; }
  int site_of(int routine, int pc) const {
    return routines_[routine].first_site + pc - routines_[routine].first_pc;
  }
  /// If not, each instruction is a row.
  bool has_lines() const { return has_lines_; }
  std::string_view source(Place place) const;

 private:
  std::vector<RoutineCode> routines_;
  std::deque<Site> sites_;
  std::map<std::pair<unsigned, int>, std::string> sources_;
  bool has_lines_ = false;
};

/// Whether a line of source has `word`, not as a part of a name, and not in a comment.
bool has_word(std::string_view source, std::string_view word);
/// Its first place from `from` on, in a line with no comment.
std::size_t find_word(std::string_view source, std::string_view word, std::size_t from = 0);

}  // namespace warpwalk::ptx::walk
