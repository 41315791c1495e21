// A kernel, decoded together with every function that it can call.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/ptx/instruction.hpp"
#include "gpu/ptx/module.hpp"

namespace warpwalk::ptx {

/// A variable that the kernel can reach.
struct Symbol {
  std::string_view name;  ///< As the PTX has it.
  Space space;
  std::uint64_t address;  ///< Generic; see address.hpp.
  std::uint64_t size;     ///< 0 for dynamic shared memory.
};

struct Routine {
  const Function* function;
  int begin;  ///< Its instructions are [begin, end).
  int end;
  std::array<std::uint32_t, stacked_banks> rows;  ///< The size of its frame in each bank.
  /// Only the first rows of each bank can be read before they are written.
  std::array<std::uint32_t, stacked_banks> lasting_rows;
  /// A frame in local memory holds the result, the parameters, and from `variables_offset` on the
  /// variables. A caller writes the arguments just past its own `local_bytes`.
  std::uint32_t variables_offset;
  std::uint32_t local_bytes;
  /// `local_bytes` and the largest arguments of its calls.
  std::uint32_t local_reach;
};

struct Parameter {
  std::string_view name;
  int offset;
  int size;
  Type type;  ///< `b8` for a struct.
};

/// It refers to its module's text, and never changes once it is decoded.
struct Kernel {
  const Module* module = nullptr;
  std::vector<Instruction> code;
  std::vector<Routine> routines;  ///< The kernel itself is the first.
  std::vector<Parameter> parameters;
  int parameter_bytes = 0;
  std::vector<Symbol> symbols;
  int static_shared_bytes = 0;  ///< Dynamic shared memory begins here.
  bool uses_heap = false;
  /// It has atomics, fences or volatile accesses, so a block may depend on another.
  bool may_communicate = false;

  std::vector<NarrowRow> constants;  ///< A wide constant takes two.
  std::vector<std::vector<int>> jump_tables;
  std::vector<int> routine_of;  ///< For each of the module's functions; -1 if it is not called.
  std::vector<std::string> refusals;  ///< By an unsupported instruction's `target`: what it needs.

  const Function& function() const { return *routines.front().function; }
  const Routine& routine_at(int pc) const;
};

/// Throws `BadInput` if there is no such kernel, or its text is not valid. An instruction that the
/// interpreter lacks is an error only when it is reached. A `Place::file` is the path's `file_id`.
Kernel decode_kernel(const Module& module, std::string_view name, const AddressOf& address_of);

}  // namespace warpwalk::ptx
