// Decides whether "1.200" and "1,200" in a table mean 1.2 or 1200.
#pragma once

#include <vector>

#include "app/io/number_format.hpp"
#include "app/io/readers.hpp"

namespace warpwalk {

/// The decimal mark of a column whose ambiguous numbers have thousands separators, and 0 if they
/// are decimals. Its own numbers decide, or else those of the whole `table`. If they cannot, it
/// refuses the file and names `--decimal`.
char mark_for_thousands(const ReadRequest& request, const DecimalEvidence& column,
                        const std::vector<DecimalEvidence>& table, char separator, Input& input);

}  // namespace warpwalk
