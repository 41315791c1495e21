// What the functions of one kernel share while they are decoded: symbols, constants and routines.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "gpu/ptx/arithmetic.hpp"
#include "gpu/ptx/kernel.hpp"

namespace warpwalk::ptx {

class Linker {
 public:
  Linker(const Module& module, const AddressOf& address_of);

  Kernel link(const Function& entry);

  const Module& module() const { return *kernel_.module; }
  Kernel& kernel() { return kernel_; }

  /// The function is decoded later, if it is new.
  int routine_for(const Function& function);
  /// Adds every function whose address the module takes, for a call through a pointer.
  void add_pointed_to_functions();
  /// The index in `Kernel::symbols` of a global, constant or shared variable.
  int symbol_for(const Variable& variable);
  /// With `past_static_shared`, the size of static shared memory is added once it is known.
  Operand constant(std::uint64_t bits, Type type, bool past_static_shared = false);
  /// Null if there is none.
  const Arithmetic* arithmetic(std::string_view opcode, int outputs, int inputs);
  /// `nullopt` for a file that is not the user's.
  std::optional<unsigned> user_file(int number) const;

 private:
  void place_dynamic_shared();

  Kernel kernel_;
  const AddressOf& address_of_;
  bool has_pointed_to_functions_ = false;
  std::unordered_map<const char*, int> symbols_;  ///< By where the name is in the text.
  std::map<std::tuple<std::uint64_t, bool, bool>, std::uint32_t> constants_;
  std::map<std::tuple<std::string_view, int, int>, std::optional<Arithmetic>> arithmetic_;
  std::unordered_map<int, unsigned> user_files_;
  std::uint32_t dynamic_alignment_ = 16;
};

}  // namespace warpwalk::ptx
