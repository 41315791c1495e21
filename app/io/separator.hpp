// Finds the character between the fields of a table.
#pragma once

#include "app/io/readers.hpp"

namespace warpwalk {

/// The one that `--separator` names, or else the one that splits the text most consistently. A
/// table of one column gives a tab. A doubtful choice adds a note to `input`.
char find_separator(const ReadRequest& request, Input& input);

}  // namespace warpwalk
