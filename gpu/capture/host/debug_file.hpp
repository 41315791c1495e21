// The DWARF of one executable or library of this process.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warpwalk::host {

struct SourceLine {
  std::string path;
  int line = 0;
};

/// Addresses are those of the file, before it was loaded.
class DebugFile {
 public:
  /// A file that cannot be read, or has no DWARF, knows no address.
  explicit DebugFile(const char* path);
  DebugFile(const DebugFile&) = delete;
  DebugFile& operator=(const DebugFile&) = delete;
  ~DebugFile();

  /// The function, then the blocks and inlined calls that hold `pc`, from the outside in.
  std::vector<Dwarf_Die> scopes_at(Dwarf_Addr pc);
  /// The line of `pc`, then those of the inlined calls that hold it, from the inside out.
  std::vector<SourceLine> lines_at(Dwarf_Addr pc);
  /// The last global or static variable that begins at or before `address`, or null.
  const std::pair<const Dwarf_Addr, Dwarf_Die>* variable_before(Dwarf_Addr address);

 private:
  struct Code {
    Dwarf_Addr end;
    Dwarf_Die die;
  };
  using CodeMap = std::map<Dwarf_Addr, Code>;
  struct Unit {
    Dwarf_Die die;
    bool is_indexed = false;
  };

  static void add_ranges(Dwarf_Die die, CodeMap& map);
  static Dwarf_Die* find_code(CodeMap& map, Dwarf_Addr pc);
  void index(Unit& unit);
  void index_children(Dwarf_Die parent);

  int descriptor_;
  Dwarf* dwarf_ = nullptr;
  std::map<Dwarf_Off, Unit> units_;
  CodeMap unit_code_;
  CodeMap functions_;
  std::map<Dwarf_Addr, Dwarf_Die> variables_;
};

/// The children of an entry, in order.
std::vector<Dwarf_Die> children_of(Dwarf_Die parent);

}
