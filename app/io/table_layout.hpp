// Finds the header, the first data row and the numeric columns of a table, from its first rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/io/readers.hpp"
#include "app/io/rows.hpp"

namespace warpwalk {

struct TableLayout {
  std::vector<bool> numeric;  ///< For each column.
  std::vector<std::string> names;
  bool has_row_names = false;  ///< In column 0, as R and pandas write them.
  bool names_are_in_comment = false;
  std::int64_t first_line = 0;  ///< Rows from this line on are data.
  /// A number that stands alone above the data, as in a .pts file.
  std::optional<int> declared_rows;

  std::size_t width() const { return numeric.size(); }
  /// Whether a row with a comment mark has the fields of a data row.
  bool fits(const Row& row) const;
};

/// Notes in `input` what it skips, and refuses a table whose header is ambiguous.
TableLayout find_layout(const ReadRequest& request, const std::vector<Row>& sample, char separator,
                        Input& input);

}  // namespace warpwalk
