// What the readers share: errors, encodings, binary numbers, and the choice of columns.
#include "app/io/readers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "app/io/files.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

void append_utf8(std::string& text, unsigned code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  if (code >= 0x800) text += static_cast<char>(0xE0 | code >> 12);
  text += static_cast<char>(code >= 0x800 ? 0x80 | (code >> 6 & 0x3F) : 0xC0 | code >> 6);
  text += static_cast<char>(0x80 | (code & 0x3F));
}

bool is_utf8(std::string_view bytes) {
  int owed = 0;
  for (const unsigned char byte : bytes) {
    if (((byte & 0xC0) == 0x80) != (owed > 0)) return false;
    owed = owed > 0 ? owed - 1 : std::max(std::countl_one(byte) - 1, 0);
  }
  return true;
}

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

int find_name(const std::vector<std::string>& names, std::string_view name) {
  const auto exact = std::ranges::find(names, name);
  const auto found =
      exact != names.end() ? exact : std::ranges::find(names, lower_case(name), lower_case);
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

std::vector<int> named_columns(const Reading& reading, const std::vector<std::string>& labels) {
  std::vector<int> columns;
  // A name may itself hold a comma.
  const bool is_one_name = find_name(labels, trim(reading.columns)) >= 0;
  for (const std::string_view wanted :
       is_one_name ? std::vector{trim(reading.columns)} : split(reading.columns, ',')) {
    const double number = parse_number(wanted).value_or(0);
    int column = find_name(labels, wanted);
    if (column < 0 && number >= 1 && number <= static_cast<double>(labels.size()) &&
        number == std::trunc(number)) {
      column = static_cast<int>(number) - 1;
    }
    if (column < 0)
      reading.refuse(
          fmt::format("it has no column '{}'. Its columns are {}", wanted, listed(labels)));
    columns.push_back(column);
  }
  return columns;
}

std::vector<int> likely_columns(const std::vector<std::string>& labels,
                                const std::vector<bool>& numeric, std::size_t most) {
  const std::vector<std::vector<const char*>> usual = {
      {"x", "y", "z"}, {"longitude", "latitude"}, {"lon", "lat"}, {"lng", "lat"}};
  std::vector<int> columns;
  for (const auto& axes : usual) {
    for (const char* axis : axes) {
      if (const int column = find_name(labels, axis); column >= 0 && numeric[column])
        columns.push_back(column);
    }
    if (columns.size() >= 2 && columns.size() <= most && most <= 3) return columns;
    columns.clear();
  }
  for (int column = 0; column < std::ssize(numeric) && columns.size() < most; ++column) {
    if (numeric[column]) columns.push_back(column);
  }
  return columns;
}

}  // namespace

void Reading::refuse(std::string_view cause) const {
  throw BadInput(fmt::format("{}: {}.", name, cause));
}

void Reading::check_width(std::size_t width) const {
  constexpr std::size_t most = 1 << 16;
  if (width > most)
    refuse(fmt::format("it has {} columns, and the limit is {}. Save each element as a row",
                       format_count(width), format_count(most)));
}

void Reading::pace(std::size_t item, const char* place) const {
  if (item % 0x4000 != 0) return;
  progress.report("Reading the file", static_cast<double>(place - bytes.data()) /
                                          static_cast<double>(bytes.size() + 1));
}

void Mesh::add_polygon(const std::vector<long long>& polygon) {
  for (std::size_t last = 2; last < polygon.size(); ++last) {
    corners.insert(corners.end(), {polygon[0], polygon[last - 1], polygon[last]});
  }
}

std::string_view as_utf8(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  const bool marked = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  if (marked || (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
                 (bytes[2] == 0) != (bytes[3] == 0))) {
    const bool big_endian = bytes[0] == '\xFE' || bytes[0] == 0;
    for (std::size_t at = marked ? 2 : 0; at + 1 < bytes.size(); at += 2) {
      const auto code = static_cast<unsigned>(decode_number(&bytes[at], 'u', 2, big_endian));
      append_utf8(storage, code >= 0xD800 && code < 0xE000 ? 0xFFFD : code);
    }
    return storage;
  }
  // Only names are read as text, and those come first.
  if (is_utf8(bytes.substr(0, 0x10000))) return bytes;
  for (const unsigned char byte : bytes) append_utf8(storage, byte);
  return storage;
}

std::vector<int> choose_columns(const Reading& reading, const std::vector<std::string>& names,
                                const std::vector<bool>& numeric, Input& input) {
  std::vector<std::string> labels;
  for (std::size_t column = 0; column < numeric.size(); ++column) {
    const bool named = column < names.size() && !names[column].empty();
    labels.push_back(named ? names[column] : std::to_string(column + 1));
    if (numeric[column]) input.available_columns.push_back(labels.back());
  }
  const std::size_t most = reading.kind == InputKind::points      ? 3
                           : reading.kind == InputKind::triangles ? 9
                                                                  : 1;
  const std::size_t least = reading.kind == InputKind::points ? 2 : most;
  std::vector<int> columns = reading.columns.empty() ? likely_columns(labels, numeric, most)
                                                     : named_columns(reading, labels);
  if (columns.size() < least || columns.size() > most) {
    const std::string wanted =
        least < most ? "2 or 3 columns" : counted(static_cast<int>(most), "column");
    reading.refuse(fmt::format("this lab reads {} of numbers, and {} {}", wanted,
                               reading.columns.empty() ? "there are" : "--columns names",
                               columns.size()));
  }
  for (const int column : columns) input.chosen_columns.push_back(labels[column]);
  input.columns = static_cast<int>(columns.size());
  if (reading.columns.empty() && input.available_columns.size() > columns.size()) {
    input.notes.push_back(fmt::format("{}: using {} {}, of {} with numbers.", reading.name,
                                      columns.size() == 1 ? "column" : "columns",
                                      listed(input.chosen_columns),
                                      input.available_columns.size()));
  }
  return columns;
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

}  // namespace warpwalk
