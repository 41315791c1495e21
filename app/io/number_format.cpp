// Removes thousands separators where they are valid, and leaves the rest to `parse_number`.
#include "app/io/number_format.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "app/io/files.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

/// The thousands separator at the start of `text`, or nothing.
std::string_view thousands_separator(std::string_view text, char decimal_mark) {
  constexpr std::array<std::string_view, 8> separators = {".", ",",      " ",      "'",
                                                          "’", "\u00A0", "\u202F", "\u2009"};
  if (text.size() < 4 || text[0] == decimal_mark) return {};
  const auto* found =
      std::ranges::find_if(separators, [&](std::string_view one) { return text.starts_with(one); });
  return found == separators.end() ? std::string_view() : *found;
}

}  // namespace

std::optional<int> parse_whole_number(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < 0) return std::nullopt;
  return number;
}

std::optional<double> parse_with_mark(std::string_view field, char mark) {
  constexpr std::string_view minus_sign = "−";
  std::array<char, 128> plain;
  if (field.size() > plain.size()) return mark == '.' ? parse_number(field) : std::nullopt;
  char* end = plain.data();
  if (field.starts_with('-') || field.starts_with(minus_sign)) {
    *end++ = '-';
    field.remove_prefix(field[0] == '-' ? 1 : minus_sign.size());
  } else if (field.starts_with('+')) {
    *end++ = '+';
    field.remove_prefix(1);
  }
  std::string_view group = take_digits(field);
  end = std::ranges::copy(group, end).out;
  if (const std::string_view separator = thousands_separator(field, mark); !separator.empty()) {
    if (group.empty() || group.size() > 3 || group[0] == '0') return std::nullopt;
    while (field.starts_with(separator)) {
      field.remove_prefix(separator.size());
      group = take_digits(field);
      // India writes 12,34,567.
      const bool is_pair = group.size() == 2 && separator == "," && field.starts_with(',');
      if (group.size() != 3 && !is_pair) return std::nullopt;
      end = std::ranges::copy(group, end).out;
    }
  }
  if (mark == ',' && field.ends_with(',')) return std::nullopt;
  for (const char letter : field) {
    if (letter == '.' && mark != '.') return std::nullopt;
    *end++ = letter == mark ? '.' : letter;
  }
  return parse_number({plain.data(), end});
}

std::optional<double> parse_any_number(std::string_view field) {
  if (const std::optional<double> plain = parse_number(field)) return plain;
  const std::optional<double> with_comma = parse_with_mark(field, ',');
  return with_comma ? with_comma : parse_with_mark(field, '.');
}

bool is_missing(std::string_view field) {
  if (!field.empty() && is_digit(field.back())) return false;
  constexpr std::array<std::string_view, 15> spellings = {
      "",     "na",      "n/a",     "<na>",  "null",   "none",  "-",     "?",
      "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"};
  return field.size() <= 7 && std::ranges::count(spellings, lower_case(field)) > 0;
}

bool is_number_with_text(std::string_view field) {
  const std::size_t first = field.find_first_of("0123456789");
  if (first == std::string_view::npos || parse_any_number(field)) return false;
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  return std::ranges::none_of(field.substr(0, first), is_letter) &&
         parse_any_number(field.substr(first, field.find_last_of("0123456789") + 1 - first));
}

std::optional<double> DecimalEvidence::read(std::string_view field, std::int64_t line) {
  // The usual cases must be fast. In them, the field can show nothing new.
  if (comma.is_decimal && !field.ends_with(',') &&
      (field.size() < 5 || field[field.size() - 4] != ',' || !comma.ambiguous.empty())) {
    double number = 0;
    const auto [end, error] = fast_float::from_chars_advanced(
        field.begin(), field.end(), number,
        fast_float::parse_options(fast_float::chars_format::general, ','));
    if (error == std::errc() && end == field.end()) return number;
  }
  std::optional<double> as_point = parse_number(field);
  if (as_point && point.is_decimal && !point.ambiguous.empty()) return as_point;
  if (as_point && std::ranges::find(field, '.') == field.end()) {
    has_plain_integer = true;
    return as_point;
  }
  if (as_point && (field.size() < 5 || field[field.size() - 4] != '.')) {
    point.is_decimal = true;
    return as_point;
  }
  const std::optional<double> as_comma = parse_with_mark(field, ',');
  if (!as_point) as_point = parse_with_mark(field, '.');
  if (!as_point && !as_comma) return std::nullopt;
  if (as_point == as_comma) return as_point;

  const auto marks = std::ranges::count_if(field, [](char c) { return c == '.' || c == ','; });
  if (!as_point || !as_comma) {
    Mark& mark = as_point ? point : comma;
    mark.is_decimal = true;
    mark.with_thousands = mark.with_thousands || marks > 1;
    return as_point ? as_point : as_comma;
  }
  const bool has_point = std::ranges::find(field, '.') != field.end();
  Mark& mark = has_point ? point : comma;
  if (mark.ambiguous.empty()) {
    mark.ambiguous = field;
    mark.ambiguous_line = line;
  }
  mark.ambiguous_ends_in_0 = mark.ambiguous_ends_in_0 || field.ends_with('0');
  return has_point ? as_point : as_comma;
}

}  // namespace warpwalk
