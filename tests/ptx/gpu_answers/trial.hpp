// One instruction as a kernel, with its inputs, for a GPU and the interpreter to run alike.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gpu/ptx/types.hpp"

namespace warpwalk::ptx::test {

/// The kernel `trial` takes the address of a table of 64-bit cells, with a column for each thread.
/// Its first rows are the inputs, the last of which is a guard; it fills the others with outputs.
class Trial {
 public:
  static constexpr int block_threads = 256;

  /// Takes a line that `forms` prints. Throws if the interpreter does not know the opcode.
  Trial(std::string opcode, std::string operands);

  /// A GPU's answers to these are kept whole, and compared within a tolerance.
  bool is_approximate() const;
  int threads() const { return is_approximate() ? block_threads : 8 * block_threads; }
  Type output_type() const { return outputs_[0]; }

  std::string ptx() const;
  /// The same on every machine.
  std::vector<std::uint64_t> table() const;
  std::span<const std::uint64_t> outputs_in(const std::vector<std::uint64_t>& table) const;
  /// Leaves out the payloads of f64 NaNs, which depend on the order that ptxas gives the operands,
  /// and the threads that fail the guard, since ptxas drops the guard of a few instructions.
  std::uint64_t hash_of_outputs(const std::vector<std::uint64_t>& table) const;

  /// Whether the threads that fail the guard have the outputs that they began with.
  bool respects_guard(const std::vector<std::uint64_t>& table) const;

 private:
  std::string instruction() const;
  /// For the thread of a cell of `outputs_in`.
  bool passes_guard(const std::vector<std::uint64_t>& table, std::size_t cell) const;

  std::string opcode_;
  std::string operands_;
  std::vector<Type> inputs_;
  std::vector<Type> outputs_;
  bool reads_carry_ = false;
  bool writes_carry_ = false;
};

/// Edge values, and then random ones. Unless `is_alone`, columns 0 and 1 give every pair of edges.
const std::vector<std::uint64_t>& trial_inputs(Type type, int column, bool is_alone);

}  // namespace warpwalk::ptx::test
