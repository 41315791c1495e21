// The names and types of a module's variables, from the DWARF that `nvcc -G` or `clang -g` adds.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/model/cell_type.hpp"
#include "gpu/ptx/debug/scopes.hpp"
#include "gpu/ptx/module.hpp"

namespace warpwalk::ptx {

/// A variable as a buffer shows it: an array of any rank, of numbers, vectors or structs. Members
/// of members are flattened, as "position.x" and "weights[2]"; a pointer is a u64.
struct DataType {
  CellType cell;
  std::vector<std::int64_t> shape;  ///< Outermost first. Empty for one cell, or an unknown length.
  bool is_text = false;             ///< Its cells are `char`.
  std::vector<std::string> value_names;  ///< For an enumeration that counts from 0.
};

struct NamedData {
  std::string name;  ///< As declared, with no scope.
  DataType type;
};

/// A pointer among a kernel's arguments: a parameter, or a member of one.
struct PointerArgument {
  std::string name;  ///< "a", or "table.values".
  int parameter;
  int offset;                       ///< Within that parameter.
  std::optional<DataType> pointee;  ///< `nullopt` for `void*`.
  bool is_const = false;
};

class DebugInfo {
 public:
  /// Never throws for missing or damaged DWARF: it then knows less.
  explicit DebugInfo(const Module& module);

  /// A shared, constant or device variable, by its name in the PTX.
  const NamedData* variable(std::string_view symbol) const;
  /// Empty if the kernel has no debug information.
  std::vector<PointerArgument> pointers(std::string_view kernel) const;
  /// Those of a function, by its name in the PTX. Its own scope is the first.
  std::span<const SourceScope> scopes(std::string_view function) const;

 private:
  std::map<std::string, std::vector<SourceScope>, std::less<>> scopes_;
  std::map<std::string, NamedData, std::less<>> variables_;
  std::map<std::string, std::vector<PointerArgument>, std::less<>> pointers_;
};

}  // namespace warpwalk::ptx
