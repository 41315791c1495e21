// Chooses which columns of a table, an array or a point cloud a lab reads.
#pragma once

#include <string>
#include <vector>

#include "app/io/readers.hpp"

namespace warpwalk {

/// The columns to read, from 0: those that `request` names, or else some that are `numeric`. The
/// choice is recorded in `input`. `names` may be empty, or hold empty names.
std::vector<int> choose_columns(const ReadRequest& request, const std::vector<std::string>& names,
                                const std::vector<bool>& numeric, Input& input);

/// The same for the fields of a point cloud, whose points are x, y and z unless others are named.
std::vector<int> choose_cloud_fields(const ReadRequest& request,
                                     const std::vector<std::string>& names, Input& input);

}  // namespace warpwalk
