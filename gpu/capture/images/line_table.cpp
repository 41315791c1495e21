// Runs the line programs of DWARF 2 and 3, which ptxas writes.
#include "gpu/capture/images/line_table.hpp"

#include <dwarf.h>

#include <algorithm>

#include "gpu/ptx/debug/section.hpp"

namespace warpwalk::images {
namespace {

constexpr int inlined_call_opcode = 0x90;

class LineProgram {
 public:
  /// `cursor` is just past the unit's length, and ends with the unit.
  LineProgram(ptx::DwarfCursor cursor, const std::map<std::uint64_t, std::uint32_t>& symbols,
              LineTable& table)
      : cursor_(cursor), symbols_(symbols), table_(table) {}

  void run() {
    if (!read_head()) return;
    row_.file = file_numbered(1);
    while (cursor_.has_more()) {
      const int opcode = static_cast<int>(cursor_.fixed(1));
      if (opcode >= opcode_base_) {
        row_.address += (opcode - opcode_base_) / line_range_ * instruction_bytes_;
        row_.line += line_base_ + (opcode - opcode_base_) % line_range_;
        add_row();
      } else if (opcode == 0) {
        run_extended();
      } else {
        run_standard(opcode);
      }
    }
  }

 private:
  bool read_head() {
    const std::uint64_t version = cursor_.fixed(2);
    const std::uint64_t head_bytes = cursor_.fixed(4);
    const std::uint64_t head_end = cursor_.offset() + head_bytes;
    instruction_bytes_ = cursor_.fixed(1);
    cursor_.fixed(1);  // default_is_stmt
    line_base_ = static_cast<int>(cursor_.fixed(1) ^ 0x80) - 0x80;
    line_range_ = static_cast<int>(cursor_.fixed(1));
    opcode_base_ = static_cast<int>(cursor_.fixed(1));
    operand_counts_ = cursor_.block(opcode_base_ - 1);
    std::vector<std::string_view> folders = {""};
    for (auto name = cursor_.text(); !name.empty(); name = cursor_.text()) folders.push_back(name);
    for (auto name = cursor_.text(); !name.empty(); name = cursor_.text()) {
      const std::uint64_t folder = cursor_.unsigned_leb();
      cursor_.unsigned_leb();  // Its time.
      cursor_.unsigned_leb();  // Its size.
      std::string path(name);
      if (folder > 0 && folder < folders.size() && name[0] != '/')
        path.insert(0, std::string(folders[folder]) + '/');
      const auto found = std::ranges::find(table_.files, path);
      files_.push_back(static_cast<int>(found - table_.files.begin()));
      if (found == table_.files.end()) table_.files.push_back(path);
    }
    cursor_.block(head_end - cursor_.offset());
    return version <= 3 && line_range_ > 0 && !cursor_.failed();
  }

  int file_numbered(std::uint64_t number) const {
    return number < files_.size() ? files_[number] : 0;
  }

  void add_row() {
    if (rows_ == nullptr) return;
    rows_->push_back(row_);
    if (row_.caller >= rows_->size()) rows_->back().caller = 0;
  }

  void run_standard(int opcode) {
    switch (opcode) {
      case DW_LNS_copy:
        add_row();
        break;
      case DW_LNS_advance_pc:
        row_.address += cursor_.unsigned_leb() * instruction_bytes_;
        break;
      case DW_LNS_advance_line:
        row_.line += static_cast<std::uint32_t>(cursor_.signed_leb());
        break;
      case DW_LNS_set_file:
        row_.file = file_numbered(cursor_.unsigned_leb());
        break;
      case DW_LNS_const_add_pc:
        row_.address += (255 - opcode_base_) / line_range_ * instruction_bytes_;
        break;
      case DW_LNS_fixed_advance_pc:
        row_.address += cursor_.fixed(2);
        break;
      default:
        for (int operand = 0; operand < operand_counts_[opcode - 1]; ++operand)
          cursor_.unsigned_leb();
    }
  }

  void run_extended() {
    const std::uint64_t size = cursor_.unsigned_leb();
    const std::uint64_t operand_offset = cursor_.offset() + 1;
    ptx::DwarfCursor operands(cursor_.block(size), 0);
    switch (operands.fixed(1)) {
      case DW_LNE_end_sequence:
        row_ = {.file = file_numbered(1)};
        rows_ = nullptr;
        break;
      case DW_LNE_set_address:
        row_.address = operands.fixed(8);
        if (const auto symbol = symbols_.find(operand_offset); symbol != symbols_.end()) {
          rows_ = &table_.functions[symbol->second];
          rows_->clear();
        }
        break;
      case inlined_call_opcode:
        row_.caller = operands.unsigned_leb();
        break;
      default:
        break;
    }
  }

  ptx::DwarfCursor cursor_;
  const std::map<std::uint64_t, std::uint32_t>& symbols_;
  LineTable& table_;
  std::uint64_t instruction_bytes_ = 1;
  int line_base_ = 0;
  int line_range_ = 0;
  int opcode_base_ = 0;
  std::string_view operand_counts_;
  std::vector<int> files_ = {0};
  LineRow row_;
  std::vector<LineRow>* rows_ = nullptr;
};

}  // namespace

LineTable::LineTable(const Cubin& cubin, const std::string& section_name) {
  const std::string_view bytes = cubin.section(section_name);
  const std::map<std::uint64_t, std::uint32_t> symbols = cubin.relocations(section_name);
  for (ptx::DwarfCursor units(bytes, 0); units.has_more();) {
    const std::uint64_t size = units.fixed(4);
    const std::size_t begin = units.offset();
    units.block(size);
    if (!units.failed()) LineProgram({bytes.substr(0, begin + size), begin}, symbols, *this).run();
  }
}

}  // namespace warpwalk::images
