// The tree of a module's DWARF entries. Tags and attributes have the numbers of <dwarf.h>.
//
// libdw cannot be used: it wants an ELF file, whose addresses are numbers, and here they are the
// names of PTX variables and labels.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "gpu/ptx/debug/section.hpp"
#include "gpu/ptx/module.hpp"

namespace warpwalk::ptx {

class DebugEntries;

struct DebugAttribute {
  enum class Kind : std::uint8_t { number, text, block, reference };

  Kind kind = Kind::number;
  std::uint64_t number = 0;  ///< For a reference, the entry's offset in the section.
  std::string_view bytes;    ///< Of a text or a block.
  /// What a number is added to, or the variable of a block that starts with DW_OP_addr.
  std::string_view symbol;
};

/// A reference to an entry. A null one has no tag, attributes or children.
class DebugEntry {
 public:
  DebugEntry() = default;

  explicit operator bool() const { return entries_ != nullptr; }
  /// Unique in its module.
  int index() const { return index_; }
  int tag() const;
  std::vector<DebugEntry> children() const;

  /// Its own attribute, or else that of the declaration or abstract entry that it completes.
  std::optional<DebugAttribute> attribute(int name) const;
  std::optional<std::uint64_t> number(int name) const;
  std::string_view text(int name) const;
  DebugEntry reference(int name) const;

 private:
  friend class DebugEntries;

  DebugEntry(const DebugEntries* entries, int index) : entries_(entries), index_(index) {}

  const DebugEntries* entries_ = nullptr;
  int index_ = -1;
};

/// Reads DWARF 2 to 4, and keeps what comes before any damage. It refers to the module's text.
class DebugEntries {
 public:
  explicit DebugEntries(const Module& module);
  DebugEntries(const DebugEntries&) = delete;
  DebugEntries& operator=(const DebugEntries&) = delete;

  /// An entry comes before its children.
  int size() const { return static_cast<int>(nodes_.size()); }
  DebugEntry operator[](int index) const { return {this, index}; }

 private:
  friend class DebugEntry;

  struct Abbreviation {
    struct Field {
      std::uint64_t name;
      std::uint64_t form;
    };

    int tag;
    bool has_children;
    std::vector<Field> fields;
  };
  using Abbreviations = std::map<std::uint64_t, Abbreviation>;

  struct Unit {
    std::size_t offset;
    int version;
    int address_size;
  };

  struct Node {
    const Abbreviation* abbreviation;
    std::size_t offset;
    int unit;
    int end;  ///< The index after its last descendant.
  };

  void read_abbreviations(const DebugSection& section);
  void read_entries(DwarfCursor cursor, const Abbreviations& abbreviations);
  DebugAttribute read_value(DwarfCursor& cursor, std::uint64_t form, const Unit& unit) const;
  std::optional<DebugAttribute> own_attribute(int index, int name) const;
  DebugEntry entry_of(const std::optional<DebugAttribute>& reference) const;

  DebugSection info_;
  DebugSection strings_;
  std::map<std::uint64_t, Abbreviations> tables_;  ///< By offset.
  std::vector<Unit> units_;
  std::vector<Node> nodes_;
};

}  // namespace warpwalk::ptx
