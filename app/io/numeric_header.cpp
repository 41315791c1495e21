// Years must be in order and unlike the rows below. Column numbers count from 0, as pandas writes.
#include "app/io/numeric_header.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "app/io/number_format.hpp"

namespace warpwalk {
namespace {

bool is_year(std::string_view field) {
  const int year = parse_whole_number(field).value_or(0);
  return year >= 1800 && year <= 2200;
}

}  // namespace

NumericHeader classify_first_row(std::span<const Row> rows, const std::vector<bool>& numeric) {
  std::vector<int> values;
  bool all_years = true;
  bool counts_from_0 = true;
  bool years_below = true;
  for (std::size_t column = 0; column < numeric.size(); ++column) {
    const std::string_view field = rows[0].fields[column];
    if (!numeric[column] || is_missing(field)) continue;
    all_years = all_years && is_year(field);
    counts_from_0 = counts_from_0 && field == std::to_string(values.size());
    values.push_back(parse_whole_number(field).value_or(0));
    years_below = years_below && std::ranges::any_of(rows.subspan(1), [&](const Row& row) {
                    return column < row.fields.size() && is_year(row.fields[column]);
                  });
  }
  if (values.empty()) return NumericHeader::none;
  if (counts_from_0) return NumericHeader::column_numbers;
  const bool in_order = std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
                        std::ranges::adjacent_find(values, std::less_equal()) == values.end();
  const bool consecutive =
      values.size() > 1 && std::abs(values.back() - values[0]) == std::ssize(values) - 1;
  return all_years && in_order && (!years_below || (consecutive && !numeric[0]))
             ? NumericHeader::years
             : NumericHeader::none;
}

}  // namespace warpwalk
