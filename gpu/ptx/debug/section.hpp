// The bytes of a debug section, assembled from its `.b8` lines, and a cursor that reads them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace warpwalk::ptx {

/// It refers to the text that it was assembled from.
struct DebugSection {
  /// A value that names a variable or a label. Its bytes hold only the number that is added to it.
  struct Reference {
    std::size_t offset;
    std::string_view symbol;
  };

  /// Stops at the first thing that it does not understand.
  explicit DebugSection(std::string_view text);

  /// Empty if the value at this offset is a plain number.
  std::string_view symbol_at(std::size_t offset) const;

  std::string bytes;
  std::vector<Reference> references;  ///< Sorted by offset.
  std::unordered_map<std::string_view, std::size_t> labels;
};

/// A read past the end gives zero or nothing, and sets `failed`.
class DwarfCursor {
 public:
  DwarfCursor(std::string_view bytes, std::size_t offset) : bytes_(bytes), offset_(offset) {}

  std::size_t offset() const { return offset_; }
  bool failed() const { return failed_; }
  bool has_more() const { return !failed_ && offset_ < bytes_.size(); }
  void fail() { failed_ = true; }

  std::string_view block(std::uint64_t size);
  /// Little-endian, of at most 8 bytes.
  std::uint64_t fixed(int size);
  std::uint64_t unsigned_leb() { return leb(false); }
  std::int64_t signed_leb() { return static_cast<std::int64_t>(leb(true)); }
  /// Up to a NUL, which it passes.
  std::string_view text();

 private:
  std::uint64_t leb(bool is_signed);

  std::string_view bytes_;
  std::size_t offset_;
  bool failed_ = false;
};

}  // namespace warpwalk::ptx
