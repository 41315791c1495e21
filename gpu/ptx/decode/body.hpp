// Decodes one function. Each group of its members is defined in the file that the group names.
#pragma once

#include <deque>
#include <initializer_list>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/ptx/decode/linker.hpp"
#include "gpu/ptx/parse/lexer.hpp"

namespace warpwalk::ptx {

/// An opcode's words: "ld.global.u32" has the name "ld", and two modifiers.
struct Opcode {
  explicit Opcode(std::string_view whole);

  bool has(std::string_view modifier) const;
  /// The index of the first of `choices` that it has.
  std::optional<int> choice(std::initializer_list<std::string_view> choices) const;
  std::optional<Type> type() const;
  Space space() const;

  std::string_view text;
  std::string_view name;
  std::vector<std::string_view> modifiers;
};

class BodyDecoder {
 public:
  BodyDecoder(Linker& linker, const Function& function);

  /// Appends its instructions to the kernel's.
  Routine decode();

 private:
  /// Thrown for an instruction that is valid PTX, but that the interpreter does not have.
  struct Unsupported {
    std::string what;
  };

  /// A register, a number or another name, as it is written.
  struct Term {
    std::string_view name;  ///< Empty for a number.
    Number number;          ///< For a name: the offset that follows it.
    bool negated = false;
  };

  /// What stands between two commas: a term, `{a, b}`, `a|b`, `(a, b)` or `[a + 4]`.
  struct Argument {
    std::vector<Term> terms;
    char bracket = ' ';
  };
  using Arguments = std::vector<Argument>;

  /// A variable in the frame's local memory. The offset of a call's argument counts from the end of
  /// the frame, and is known once the call is decoded.
  struct FrameVariable {
    Variable variable;
    std::optional<std::uint64_t> offset;
    bool is_outgoing = false;
  };

  struct RegisterSet {
    Type type;
    std::uint32_t first;
    std::uint32_t count;
  };

  /// What is declared between one pair of braces.
  struct Names {
    int parent = -1;
    std::map<std::string_view, RegisterSet> registers;
    std::map<std::string_view, RegisterSet> numbered_registers;  ///< `%r<9>`, by its prefix.
    std::map<std::string_view, int> frame_variables;
    std::map<std::string_view, Variable> shared_variables;
    std::unordered_map<std::string_view, int> labels;
    std::map<std::string_view, std::vector<std::string_view>> label_tables;
  };

  struct LabelUse {
    int instruction;
    int scope;
    std::string_view name;
  };

  // body.cpp
  void read_statement();
  void read_directive();
  void read_location(int line);
  void read_registers();
  void read_label(std::string_view name);
  void read_instruction(std::string_view opcode);
  Arguments read_arguments();
  Term read_term();
  void decode(const Opcode& opcode, const Arguments& arguments);
  void lay_out_frame(Routine& routine);
  void resolve_labels();
  /// Looks in `scope` and then in those around it. Null if none has the name.
  template <class Table>
  const typename Table::mapped_type* find(Table Names::*table, std::string_view name,
                                          int scope) const {
    for (; scope >= 0; scope = scopes_[scope].parent) {
      const Table& entries = scopes_[scope].*table;
      if (const auto found = entries.find(name); found != entries.end()) return &found->second;
    }
    return nullptr;
  }

  // operands.cpp
  /// Until the registers are given rows, an operand's offset is its register's number.
  Operand temporary(Type type);
  /// Its type is the declared one.
  std::optional<Operand> find_register(std::string_view name) const;
  Operand input(const Term& term, Type type);
  Operand named_input(const Term& term, Type type);
  Operand output(const Term& term, Type type);
  Operand frame_address(int variable, std::int64_t offset, Type type);
  Operand symbol_address(const Variable& variable, std::int64_t offset, Type type);
  const Variable* find_variable(std::string_view name) const;
  /// Emits `opcode` for all lanes, into a new register.
  Operand computed(std::string_view opcode, std::initializer_list<Operand> inputs);
  Operand copy_of(Operand operand);
  Instruction arithmetic_instruction(const Arithmetic& arithmetic) const;
  void decode_arithmetic(const Opcode& opcode, const Arguments& arguments);
  /// Adds the guard and the place. Returns the instruction's index.
  int emit(Instruction instruction, bool guarded = true);
  const Term& single(const Arguments& arguments, std::size_t index) const;

  // accesses.cpp
  void decode_access(const Opcode& opcode, const Arguments& arguments);
  void decode_atomic(const Opcode& opcode, const Arguments& arguments);
  void decode_address_cast(const Opcode& opcode, const Arguments& arguments);
  void decode_space_test(const Opcode& opcode, const Arguments& arguments);
  /// Gives it the address in `argument`, and emits it.
  void emit_access(Instruction instruction, const Argument& argument);

  // expansions.cpp
  void decode_memory_barrier(const Opcode& opcode, const Arguments& arguments);
  void decode_copy(const Opcode& opcode, const Arguments& arguments);
  /// Decodes `text`, in which each of `names` is a register.
  void expand(std::string_view text,
              std::initializer_list<std::pair<std::string_view, Operand>> names);
  Operand generic_address(const Argument& argument, bool is_shared);

  // control.cpp
  void decode_exchange(const Opcode& opcode, const Arguments& arguments);
  void decode_barrier(const Opcode& opcode, const Arguments& arguments);
  void decode_branch(const Opcode& opcode, const Arguments& arguments);
  void decode_call(const Arguments& arguments);
  void call_library(std::string_view name, const std::vector<Term>& results,
                    const std::vector<Term>& parameters);

  Linker& linker_;
  const Function& function_;
  Lexer lexer_;
  std::vector<Instruction>& code_;
  int begin_;
  int routine_;

  std::deque<Names> scopes_;
  int scope_ = 0;
  std::uint32_t registers_ = 0;
  Operand carry_;
  std::vector<FrameVariable> frame_variables_;
  std::vector<std::pair<int, int>> frame_uses_;  ///< An instruction, and its frame variable.
  std::vector<LabelUse> label_uses_;
  std::vector<int> returns_;

  // Of the statement that is being decoded.
  Operand guard_;
  bool guard_negated_ = false;
  int symbol_ = -1;
  int ptx_line_ = 0;
  std::vector<Instruction> extensions_;  ///< They widen its outputs, and are emitted after it.

  Place place_;
  bool in_library_;
  std::optional<bool> is_users_;  ///< Whether the function's first line is in the user's code.
  std::map<std::array<int, 3>, Place> inlined_places_;
};

}  // namespace warpwalk::ptx
