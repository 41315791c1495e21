// Turns the types of DWARF into the types of buffers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu/ptx/debug/entries.hpp"
#include "gpu/ptx/debug_info.hpp"

namespace warpwalk::ptx {

/// Remembers what it has read. Its total work is limited, since damaged types can be endless.
class TypeReader {
 public:
  explicit TypeReader(const DebugEntries& entries);

  /// `nullopt` for void, a function, and a type that is only declared.
  std::optional<DataType> data_type(DebugEntry type) { return data_type(type, 0); }
  /// The pointers in a parameter, which may be one itself.
  std::vector<PointerArgument> pointers_in(DebugEntry parameter, int index);
  /// Fills in the size, the parts and the referent of a variable that has its name.
  void describe_variable(DebugEntry type, SourceVariable& variable);

 private:
  /// A number or a pointer within a larger type.
  struct Leaf {
    std::string name;
    std::uint64_t offset;
    DebugEntry type;
    bool is_bit_field = false;
  };

  struct Leaves {
    bool only_pointers = false;
    bool is_complete = true;
    std::vector<Leaf> found;
    std::size_t most = 1024;
  };

  bool spend(std::size_t work, int depth);
  std::uint64_t size_of(DebugEntry type, int depth);
  std::vector<std::int64_t> sides_of(DebugEntry array);
  std::vector<DebugEntry> members_of(DebugEntry record, int depth);
  void collect(const Leaf& part, Leaves& leaves, int depth);
  void collect_elements(const Leaf& array, Leaves& leaves, int depth);
  void collect_members(const Leaf& record, Leaves& leaves, int depth);
  std::vector<VariablePart> parts_of(DebugEntry type);
  std::optional<DataType> data_type(DebugEntry type, int depth);
  std::optional<DataType> array_type(DebugEntry array, int depth);
  std::optional<DataType> record_type(DebugEntry record, int depth);

  std::int64_t work_left_;
  std::map<int, std::optional<DataType>> known_;
};

}  // namespace warpwalk::ptx
