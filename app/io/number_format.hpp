// Numbers as people write them: with a decimal point or comma, and with thousands separators.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpwalk {

/// From 0 to 2^31 - 1.
std::optional<int> parse_whole_number(std::string_view text);

/// `mark` is the decimal mark, '.' or ','. The other one, a space or an apostrophe may separate
/// thousands.
std::optional<double> parse_with_mark(std::string_view field, char mark);

/// With either decimal mark. "1.200" and "1,200" are both 1.2.
std::optional<double> parse_any_number(std::string_view field);

/// An empty field, "NA", a spreadsheet's "#DIV/0!" and similar ones.
bool is_missing(std::string_view field);

/// Not a number, but has one in it: "$5", "12%", "(3)", "4 kg". A date has several, and returns
/// false.
bool is_number_with_text(std::string_view field);

/// What the numbers of one column show about its decimal mark. "1.200" and "1,200" show nothing by
/// themselves, and are called ambiguous. "1.5", "950,5" and "1,200.5" are clear.
struct DecimalEvidence {
  struct Mark {
    bool is_decimal = false;      ///< A number is valid only with this as the decimal mark,
    bool with_thousands = false;  ///< and has the other one between its thousands.
    std::string ambiguous;        ///< The first ambiguous number with this mark.
    std::int64_t ambiguous_line = 0;
    bool ambiguous_ends_in_0 = false;
  };
  Mark point;
  Mark comma;
  bool has_plain_integer = false;

  /// Returns what `parse_any_number` does, and records what the field shows.
  std::optional<double> read(std::string_view field, std::int64_t line);
};

}  // namespace warpwalk
