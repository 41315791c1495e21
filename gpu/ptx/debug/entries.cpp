// Indexes the entries in one pass. An attribute is decoded each time that it is asked for.
#include "gpu/ptx/debug/entries.hpp"

#include <dwarf.h>

#include <algorithm>

namespace warpwalk::ptx {
namespace {

/// Some attributes take no bytes, so without a limit a small file could take long to read.
constexpr std::size_t most_attributes = 64;

/// A reference to an offset in `section`, which is counted from a label or from its start.
std::uint64_t offset_in(const DebugSection& section, std::string_view symbol, std::uint64_t added) {
  const auto label = section.labels.find(symbol);
  return added + (label == section.labels.end() ? 0 : label->second);
}

}  // namespace

DebugEntries::DebugEntries(const Module& module)
    : info_(module.section(".debug_info")), strings_(module.section(".debug_str")) {
  const DebugSection abbreviations(module.section(".debug_abbrev"));
  read_abbreviations(abbreviations);
  for (DwarfCursor cursor(info_.bytes, 0); cursor.has_more();) {
    const std::size_t offset = cursor.offset();
    const std::uint64_t length = cursor.fixed(4);
    DwarfCursor unit(std::string_view(info_.bytes).substr(0, cursor.offset() + length),
                     cursor.offset());
    cursor.block(length);

    const int version = static_cast<int>(unit.fixed(2));
    const std::string_view symbol = info_.symbol_at(unit.offset());
    const auto table = tables_.find(offset_in(abbreviations, symbol, unit.fixed(4)));
    const int address_size = static_cast<int>(unit.fixed(1));
    if (version < 2 || version > 4 || address_size > 8 || table == tables_.end()) continue;
    units_.push_back({offset, version, address_size});
    read_entries(unit, table->second);
  }
}

void DebugEntries::read_abbreviations(const DebugSection& section) {
  for (DwarfCursor cursor(section.bytes, 0); cursor.has_more();) {
    Abbreviations& table = tables_[cursor.offset()];
    for (auto code = cursor.unsigned_leb(); code != 0; code = cursor.unsigned_leb()) {
      Abbreviation made{
          static_cast<std::uint16_t>(cursor.unsigned_leb()), cursor.fixed(1) != 0, {}};
      for (;;) {
        const Abbreviation::Field field{cursor.unsigned_leb(), cursor.unsigned_leb()};
        if (field.name == 0) break;
        made.fields.push_back(field);
      }
      if (cursor.failed() || made.fields.size() > most_attributes) return;
      table.emplace(code, std::move(made));
    }
  }
}

void DebugEntries::read_entries(DwarfCursor cursor, const Abbreviations& abbreviations) {
  std::vector<int> open;
  while (cursor.has_more()) {
    const std::size_t offset = cursor.offset();
    const std::uint64_t code = cursor.unsigned_leb();
    if (code == 0) {
      if (open.empty()) continue;
      nodes_[open.back()].end = size();
      open.pop_back();
      continue;
    }
    const auto found = abbreviations.find(code);
    if (found == abbreviations.end()) break;
    for (const Abbreviation::Field& field : found->second.fields)
      read_value(cursor, field.form, units_.back());
    if (cursor.failed()) break;
    if (found->second.has_children) open.push_back(size());
    nodes_.push_back({&found->second, offset, static_cast<int>(units_.size()) - 1, size() + 1});
  }
  for (const int index : open) nodes_[index].end = size();
}

DebugAttribute DebugEntries::read_value(DwarfCursor& cursor, std::uint64_t form,
                                        const Unit& unit) const {
  using Kind = DebugAttribute::Kind;
  const auto fixed = [&](int size) {
    const std::string_view symbol = size >= 4 ? info_.symbol_at(cursor.offset()) : "";
    return DebugAttribute{Kind::number, cursor.fixed(size), {}, symbol};
  };
  const auto block = [&](std::uint64_t size) {
    const std::size_t start = cursor.offset();
    const std::string_view bytes = cursor.block(size);
    const bool is_address = bytes.size() > 1 && bytes.front() == DW_OP_addr;
    return DebugAttribute{Kind::block, 0, bytes, is_address ? info_.symbol_at(start + 1) : ""};
  };
  const auto reference = [&](std::uint64_t offset) {
    return DebugAttribute{Kind::reference, offset, {}, {}};
  };
  // clang-format off
  switch (form) {
    case DW_FORM_addr: return fixed(unit.address_size);
    case DW_FORM_flag:
    case DW_FORM_data1: return fixed(1);
    case DW_FORM_data2: return fixed(2);
    case DW_FORM_sec_offset:
    case DW_FORM_data4: return fixed(4);
    case DW_FORM_ref_sig8:
    case DW_FORM_data8: return fixed(8);
    case DW_FORM_flag_present: return {.number = 1};
    case DW_FORM_udata: return {.number = cursor.unsigned_leb()};
    case DW_FORM_sdata: return {.number = static_cast<std::uint64_t>(cursor.signed_leb())};
    case DW_FORM_string: return {.kind = Kind::text, .bytes = cursor.text()};
    case DW_FORM_block1: return block(cursor.fixed(1));
    case DW_FORM_block2: return block(cursor.fixed(2));
    case DW_FORM_block4: return block(cursor.fixed(4));
    case DW_FORM_exprloc:
    case DW_FORM_block: return block(cursor.unsigned_leb());
    case DW_FORM_ref1: return reference(unit.offset + cursor.fixed(1));
    case DW_FORM_ref2: return reference(unit.offset + cursor.fixed(2));
    case DW_FORM_ref4: return reference(unit.offset + cursor.fixed(4));
    case DW_FORM_ref8: return reference(unit.offset + cursor.fixed(8));
    case DW_FORM_ref_udata: return reference(unit.offset + cursor.unsigned_leb());
    // clang-format on
    case DW_FORM_ref_addr: {
      const DebugAttribute value = fixed(unit.version == 2 ? unit.address_size : 4);
      return reference(offset_in(info_, value.symbol, value.number));
    }
    case DW_FORM_strp: {
      const DebugAttribute value = fixed(4);
      DwarfCursor string(strings_.bytes, offset_in(strings_, value.symbol, value.number));
      return {.kind = Kind::text, .bytes = string.text()};
    }
    default:
      cursor.fail();
      return {};
  }
}

std::optional<DebugAttribute> DebugEntries::own_attribute(int index, int name) const {
  const Node& node = nodes_[index];
  const std::vector<Abbreviation::Field>& fields = node.abbreviation->fields;
  const auto wanted =
      std::ranges::find(fields, static_cast<std::uint64_t>(name), &Abbreviation::Field::name);
  if (wanted == fields.end()) return std::nullopt;
  DwarfCursor cursor(info_.bytes, node.offset);
  cursor.unsigned_leb();
  for (auto field = fields.begin(); field != wanted; ++field)
    read_value(cursor, field->form, units_[node.unit]);
  return read_value(cursor, wanted->form, units_[node.unit]);
}

DebugEntry DebugEntries::entry_of(const std::optional<DebugAttribute>& reference) const {
  if (!reference || reference->kind != DebugAttribute::Kind::reference) return {};
  const auto found = std::ranges::lower_bound(nodes_, reference->number, {}, &Node::offset);
  if (found == nodes_.end() || found->offset != reference->number) return {};
  return {this, static_cast<int>(found - nodes_.begin())};
}

int DebugEntry::tag() const { return *this ? entries_->nodes_[index_].abbreviation->tag : 0; }

std::vector<DebugEntry> DebugEntry::children() const {
  std::vector<DebugEntry> found;
  if (!*this) return found;
  const auto& nodes = entries_->nodes_;
  for (int child = index_ + 1; child < nodes[index_].end; child = nodes[child].end)
    found.push_back({entries_, child});
  return found;
}

std::optional<DebugAttribute> DebugEntry::attribute(int name) const {
  // An inlined call refers to an abstract entry, which refers to a declaration.
  constexpr int longest_chain = 3;
  DebugEntry entry = *this;
  for (int link = 0; entry && link < longest_chain; ++link) {
    if (auto own = entries_->own_attribute(entry.index_, name)) return own;
    auto origin = entries_->own_attribute(entry.index_, DW_AT_abstract_origin);
    if (!origin) origin = entries_->own_attribute(entry.index_, DW_AT_specification);
    entry = entries_->entry_of(origin);
  }
  return std::nullopt;
}

std::optional<std::uint64_t> DebugEntry::number(int name) const {
  const auto found = attribute(name);
  if (!found || found->kind != DebugAttribute::Kind::number) return std::nullopt;
  return found->number;
}

std::string_view DebugEntry::text(int name) const {
  const auto found = attribute(name);
  return found && found->kind == DebugAttribute::Kind::text ? found->bytes : std::string_view();
}

DebugEntry DebugEntry::reference(int name) const {
  return *this ? entries_->entry_of(attribute(name)) : DebugEntry();
}

}  // namespace warpwalk::ptx
