// The kernels that a recorded program launched, decoded from the recording's PTX.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "app/sources/recordings/chunks.hpp"
#include "app/sources/recordings/program/value_use.hpp"
#include "gpu/capture/format/calls.hpp"
#include "gpu/ptx/debug_info.hpp"

namespace warpwalk {

/// Memory that the interpreter needs and the recorder could not find, with its first contents.
struct Substitute {
  std::uint64_t address;
  std::vector<std::byte> bytes;
};

struct RecordedKernel {
  std::string name;                   ///< As the source has it.
  std::optional<ptx::Kernel> kernel;  ///< `nullopt` if it cannot be interpreted,
  std::string obstacle;               ///< and then a sentence on why not.
  const ptx::DebugInfo* debug = nullptr;
  std::map<int, ptx::PointerArgument> pointers;    ///< By offset among the arguments.
  std::vector<std::optional<CellType>> signature;  ///< What each parameter points to.
  std::optional<Scalar> named_float;
  ValueUses uses;
  std::vector<int> substitutes;  ///< Indices in `ProgramCode::substitutes`.
  bool has_barriers = false;
};

class ProgramCode {
 public:
  static constexpr std::uint64_t most_ptx_bytes = 1 << 30;
  static constexpr std::size_t most_instructions = 1 << 23;
  static constexpr std::uint64_t most_substitute_bytes = 1 << 26;
  /// No GPU or host has memory here.
  static constexpr std::uint64_t substitute_base = std::uint64_t{1} << 50;

  explicit ProgramCode(const ChunkFile& file);

  void add_module(const Chunk& ptx) { modules_.emplace_back().chunk = ptx; }
  int module_count() const { return static_cast<int>(modules_.size()); }
  void add_variable(const format::Allocate& variable);
  /// Call it once all variables are added. The result lives as long as this does.
  const RecordedKernel& decode(const format::Launch& launch);

  /// Empty if there is no such module.
  std::string module_text(int module) const;
  /// Null unless a kernel of that module has been decoded.
  const ptx::DebugInfo* debug_info(int module) const;
  const ptx::Variable* variable(int module, std::string_view name) const;
  /// The user's files that the decoded modules name.
  std::vector<std::string> file_paths() const;
  const std::deque<Substitute>& substitutes() const { return substitutes_; }

 private:
  struct LoadedModule {
    Chunk chunk;
    std::unique_ptr<ptx::Module> module;
    std::unique_ptr<ptx::DebugInfo> debug;
    std::string problem;
  };
  /// A process, a module and a name.
  using Key = std::tuple<int, int, std::string>;

  LoadedModule& load(int module);
  std::uint64_t address_of(const format::Launch& launch, const ptx::Variable& variable,
                           std::vector<const ptx::Variable*>& missing);
  void decode_ptx(const format::Launch& launch, RecordedKernel& code);

  const ChunkFile& file_;
  std::deque<LoadedModule> modules_;
  std::map<Key, std::uint64_t> variables_;
  std::map<Key, int> substitute_of_;
  std::map<Key, RecordedKernel> kernels_;
  std::deque<Substitute> substitutes_;
  std::uint64_t ptx_bytes_ = 0;
  std::uint64_t substitute_bytes_ = 0;
  std::size_t instructions_ = 0;
};

}  // namespace warpwalk
