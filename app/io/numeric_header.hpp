// Recognizes a header whose column names are numbers.
#pragma once

#include <span>
#include <vector>

#include "app/io/rows.hpp"

namespace warpwalk {

enum class NumericHeader { none, years, column_numbers };

/// What the first of `rows` looks like in the `numeric` columns. It has a field for each column.
NumericHeader classify_first_row(std::span<const Row> rows, const std::vector<bool>& numeric);

}  // namespace warpwalk
