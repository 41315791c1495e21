// A cubin's DWARF line table, with NVIDIA's extension for inlined calls.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gpu/capture/images/cubin.hpp"

namespace warpwalk::images {

struct LineRow {
  std::uint64_t address = 0;  ///< From the start of its function.
  int file = 0;               ///< An index of `LineTable::files`.
  std::uint32_t line = 1;
  /// For inlined code: the number, from 1, of an earlier row that has the line of the call.
  std::uint64_t caller = 0;
};

struct LineTable {
  /// libdw sorts rows by address, and in a cubin every function begins at address 0.
  LineTable(const Cubin& cubin, const std::string& section_name);

  std::vector<std::string> files = {""};
  /// By the number of the function's symbol, and then by address.
  std::map<std::uint32_t, std::vector<LineRow>> functions;
};

}  // namespace warpwalk::images
