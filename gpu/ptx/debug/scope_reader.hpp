// Reads the scopes of functions from DWARF.
#pragma once

#include <map>
#include <vector>

#include "gpu/ptx/debug/data_types.hpp"
#include "gpu/ptx/debug/scopes.hpp"

namespace warpwalk::ptx {

class ScopeReader {
 public:
  ScopeReader(const Module& module, const DebugEntries& entries);

  /// The function's own scope is the first. If none is the user's, it is the only one.
  std::vector<SourceScope> read(DebugEntry subprogram);

 private:
  void read_scope(DebugEntry entry, int parent, int depth, std::vector<SourceScope>& scopes);
  /// `nullopt` for one that is not a thread's own, such as a shared array.
  std::optional<SourceVariable> read_variable(DebugEntry entry);
  std::vector<LocationRange> read_ranges(const DebugAttribute& list);
  Place place_of(DebugEntry entry, int file_attribute, int line_attribute) const;

  TypeReader types_;
  DebugSection locations_;
  std::map<std::uint64_t, unsigned> user_files_;  ///< The id of each, by its number.
  /// Damaged lists can overlap, which would take quadratic time.
  std::int64_t ranges_left_;
};

}  // namespace warpwalk::ptx
