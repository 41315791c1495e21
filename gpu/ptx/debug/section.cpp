// Assembles data directives and labels, and decodes DWARF's numbers.
#include "gpu/ptx/debug/section.hpp"

#include <algorithm>
#include <charconv>

namespace warpwalk::ptx {
namespace {

constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool is_symbol_letter(char c) {
  return is_decimal_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         c == '$' || c == '.' || c == '%';
}

/// Most of a large module is these lines, so they are not given to the general lexer.
class SectionAssembler {
 public:
  SectionAssembler(std::string_view text, DebugSection& section) : rest_(text), section_(section) {}

  void assemble() {
    for (std::string_view name = word(); !name.empty(); name = word()) {
      const int width = name == ".b8"    ? 1
                        : name == ".b16" ? 2
                        : name == ".b32" ? 4
                        : name == ".b64" ? 8
                                         : 0;
      if (width == 0) {
        if (!take(':')) return;
        section_.labels.emplace(name, section_.bytes.size());
        continue;
      }
      do {
        if (!add_value(width)) return;
      } while (take(','));
    }
  }

 private:
  void skip_blanks() {
    while (!rest_.empty()) {
      if (rest_.front() <= ' ') {
        rest_.remove_prefix(1);
      } else if (rest_.front() == '/' && rest_.starts_with("//")) {
        rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      } else {
        return;
      }
    }
  }

  bool take(char mark) {
    skip_blanks();
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view word() {
    skip_blanks();
    std::size_t length = 0;
    while (length < rest_.size() && is_symbol_letter(rest_[length])) ++length;
    const std::string_view found = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return found;
  }

  /// A sum of numbers and symbols. Only a first symbol is kept.
  bool add_value(int width) {
    std::uint64_t sum = 0;
    bool negated = take('-');
    for (bool is_first = true;; is_first = false) {
      const std::string_view term = word();
      if (term.empty()) return false;
      if (is_decimal_digit(term.front())) {
        const bool is_hex = term.starts_with("0x");
        std::uint64_t number = 0;
        std::from_chars(term.data() + (is_hex ? 2 : 0), term.data() + term.size(), number,
                        is_hex ? 16 : 10);
        sum += negated ? -number : number;
      } else if (is_first) {
        section_.references.push_back({section_.bytes.size(), term});
      }
      negated = take('-');
      if (!negated && !take('+')) break;
    }
    for (int byte = 0; byte < width; ++byte) section_.bytes += static_cast<char>(sum >> 8 * byte);
    return true;
  }

  std::string_view rest_;
  DebugSection& section_;
};

}  // namespace

DebugSection::DebugSection(std::string_view text) { SectionAssembler(text, *this).assemble(); }

std::string_view DebugSection::symbol_at(std::size_t offset) const {
  const auto found = std::ranges::lower_bound(references, offset, {}, &Reference::offset);
  return found != references.end() && found->offset == offset ? found->symbol : std::string_view();
}

std::string_view DwarfCursor::block(std::uint64_t size) {
  if (offset_ > bytes_.size() || size > bytes_.size() - offset_) failed_ = true;
  if (failed_) return {};
  offset_ += size;
  return bytes_.substr(offset_ - size, size);
}

std::uint64_t DwarfCursor::fixed(int size) {
  std::uint64_t number = 0;
  const std::string_view bytes = block(size);
  for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte)
    number = number << 8 | static_cast<unsigned char>(*byte);
  return number;
}

std::uint64_t DwarfCursor::leb(bool is_signed) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint64_t byte = fixed(1);
    number |= (byte & 0x7F) << shift;
    if (byte >= 0x80) continue;
    if (is_signed && byte >= 0x40 && shift + 7 < 64) number |= ~std::uint64_t{0} << (shift + 7);
    return number;
  }
  failed_ = true;
  return 0;
}

std::string_view DwarfCursor::text() {
  const std::string_view found = block(bytes_.find('\0', offset_) - offset_);
  block(1);
  return found;
}

}  // namespace warpwalk::ptx
