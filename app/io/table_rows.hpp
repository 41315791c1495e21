// Goes through all rows of a table that is being read.
#pragma once

#include <fmt/core.h>

#include "app/io/readers.hpp"
#include "app/io/rows.hpp"

namespace warpwalk {

/// Calls `use` with the reader at each row. It reports progress, and refuses an unclosed quote.
template <class Use>
void for_each_row(const ReadRequest& request, char separator, Use use) {
  RowReader reader(request.bytes, separator);
  for (std::size_t count = 0; reader.next(); ++count) {
    request.report_progress(count, reader.row().text.data());
    if (reader.unclosed_quote() > 0)
      request.refuse(fmt::format("the quote on line {} is not closed", reader.unclosed_quote()));
    use(reader);
  }
}

}  // namespace warpwalk
