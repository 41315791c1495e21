// What the readers share: messages, binary numbers, words and lines.
#include "app/io/readers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "app/io/text.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

double decode_half(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 0x1F);
  const auto fraction = static_cast<double>(bits & 0x3FF);
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 0x1F) size = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -size : size;
}

/// The 80-bit long double of x86, which NumPy pads to 16 bytes.
double decode_extended(const char* bytes, bool big_endian) {
  const auto head =
      static_cast<int>(decode_number(bytes + (big_endian ? 6 : 8), 'u', 2, big_endian));
  const double fraction = decode_number(bytes + (big_endian ? 8 : 0), 'u', 8, big_endian);
  double size = std::ldexp(fraction, (head & 0x7FFF) - 16383 - 63);
  if ((head & 0x7FFF) == 0x7FFF) size = fraction == 0x1p63 ? INFINITY : NAN;
  return (head & 0x8000) != 0 ? -size : size;
}

}  // namespace

void FileContents::refuse(std::string_view cause) const {
  throw BadInput(fmt::format("{}: {}.", name, cause));
}

void FileContents::add_note(Input& input, std::string_view text) const {
  input.notes.push_back(fmt::format("{}: {}.", name, text));
}

void FileContents::check_width(std::size_t width) const {
  constexpr std::size_t most = 1 << 16;
  if (width > most)
    refuse(fmt::format("it has {} columns, and the limit is {}. Save each element as a row",
                       format_count(width), format_count(most)));
}

void FileContents::report_progress(std::size_t item, const char* position) const {
  if (item % 0x4000 != 0) return;
  progress.report("Reading the file", static_cast<double>(position - bytes.data()) /
                                          static_cast<double>(bytes.size() + 1));
}

ReadRequest ReadRequest::as_text(std::string& storage) const {
  ReadRequest text = *this;
  text.bytes = as_utf8(bytes, storage, flags["encoding"]);
  return text;
}

double decode_number(const char* bytes, char kind, int size, bool big_endian) {
  if (size == 16) return decode_extended(bytes, big_endian);
  std::uint64_t bits = 0;
  for (int at = 0; at < size; ++at)
    bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian ? at : size - 1 - at]);
  if (kind == 'u') return static_cast<double>(bits);
  if (kind == 'i')
    return static_cast<double>(static_cast<std::int64_t>(bits << (64 - 8 * size)) >>
                               (64 - 8 * size));
  if (size == 2) return decode_half(bits);
  return size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                   : std::bit_cast<double>(bits);
}

std::string_view next_word(std::string_view& text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  const char* begin = std::ranges::find_if_not(text, blank);
  const char* end = std::find_if(begin, text.end(), blank);
  text = {end, text.end()};
  return {begin, end};
}

std::string_view next_line(std::string_view& text, bool allow_crlf) {
  const char* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(allow_crlf && text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  return line;
}

bool first_line_ends_with_cr(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  return text.starts_with('\r') && !text.starts_with("\r\n");
}

}  // namespace warpwalk
