// Shows a buffer's bytes as another type or shape, as `--as BUFFER=TYPE[:SHAPE]` asks.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "app/sources/recordings/layout.hpp"
#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// `parts` is from 2 to 4.
CellType vector_type(Scalar scalar, int parts);

/// Throws `BadInput`, listing the forms, unless `form` is one.
void check_shown_as(std::string_view form);

/// Changes `info` to show `bytes` as `form` says, and returns its cells. A shape may take only the
/// first of them. Throws `BadInput` if the bytes are too few.
std::int64_t show_as(BufferInfo& info, std::string_view form, std::int64_t bytes);

/// If `info` is shown as points that the space view cannot read as they are, it goes back to being
/// values, and the result is the extra buffer that has their coordinates.
std::optional<Unpacking> split_off_points(BufferInfo& info);

/// The same run with some buffers shown otherwise. `source` must have no trace.
std::unique_ptr<RunSource> with_buffers_shown_as(std::unique_ptr<RunSource> source,
                                                 const std::map<std::string, std::string>& forms);

}  // namespace warpwalk
