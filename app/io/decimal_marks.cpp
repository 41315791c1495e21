// Uses the unambiguous numbers of a column, and of its table, as evidence.
#include "app/io/decimal_marks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpwalk {
namespace {

using MarkOf = DecimalEvidence::Mark DecimalEvidence::*;

/// Whether the column's ambiguous numbers with the mark `own` are thousands.
bool means_thousands(const ReadRequest& request, const DecimalEvidence& column,
                     const std::vector<DecimalEvidence>& table, MarkOf own, char separator,
                     Input& input) {
  const bool is_point = own == &DecimalEvidence::point;
  const MarkOf other = is_point ? &DecimalEvidence::comma : &DecimalEvidence::point;
  const DecimalEvidence::Mark& mark = column.*own;
  if (mark.ambiguous.empty()) return false;
  if (mark.is_decimal != (column.*other).is_decimal) return !mark.is_decimal;

  const auto in_table = [&](MarkOf which, bool DecimalEvidence::Mark::*fact) {
    return std::ranges::any_of(table, [&](const DecimalEvidence& any) { return any.*which.*fact; });
  };
  const bool own_in_table = in_table(own, &DecimalEvidence::Mark::is_decimal);
  const bool other_in_table = in_table(other, &DecimalEvidence::Mark::is_decimal);
  const bool has_both_marks = !(column.*other).ambiguous.empty();
  if (!has_both_marks && own_in_table && !other_in_table) return false;
  // A table with decimal commas may still have coordinates with points, so that needs more proof.
  if (!own_in_table && other_in_table &&
      (!is_point || (separator != ',' && in_table(other, &DecimalEvidence::Mark::with_thousands))))
    return true;

  // A program that writes 950 with no decimals would write 1.2, not 1.200.
  const bool looks_like_thousands = column.has_plain_integer && mark.ambiguous_ends_in_0;
  const bool is_usual_mark = is_point ? separator == ',' || !looks_like_thousands
                                      : separator == ';' && !looks_like_thousands;
  const std::string example = fmt::format("'{}' on line {}", mark.ambiguous, mark.ambiguous_line);
  if (other_in_table || has_both_marks || !is_usual_mark)
    request.refuse(fmt::format(
        "{} may have decimals or a thousands separator. Use --decimal {} for decimals, or "
        "--decimal {} for thousands",
        example, is_point ? "point" : "comma", is_point ? "comma" : "point"));
  if (separator == ';' || (is_point && looks_like_thousands))
    request.add_note(input, fmt::format("reading {} as decimals. For thousands, use --decimal {}",
                                        example, is_point ? "comma" : "point"));
  return false;
}

}  // namespace

char mark_for_thousands(const ReadRequest& request, const DecimalEvidence& column,
                        const std::vector<DecimalEvidence>& table, char separator, Input& input) {
  if (means_thousands(request, column, table, &DecimalEvidence::point, separator, input))
    return ',';
  if (means_thousands(request, column, table, &DecimalEvidence::comma, separator, input))
    return '.';
  return 0;
}

}  // namespace warpwalk
