// Converts between the cells of a recorded buffer and the cells that the views can read.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "app/io/npy_type.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

struct Unpacking {
  BufferInfo info;
  int stride = 0;                  ///< The bytes of a recorded cell.
  std::vector<NpyNumber> sources;  ///< One for each of the type's fields.

  /// Returns `cells` if they need no conversion, and otherwise the converted cells in `storage`.
  std::string_view unpack(std::string_view cells, std::string& storage) const;
};

/// A struct that is too wide is split into several buffers. Points, triangles and pixels get an
/// extra buffer if their view needs another type. Throws `BadInput` or a JSON exception.
std::vector<Unpacking> unpackings_of(const nlohmann::json& entry);

/// The inverse of `unpackings_of`. The entry has no length and no file offset.
nlohmann::json entry_of(const BufferInfo& info);

}  // namespace warpwalk
