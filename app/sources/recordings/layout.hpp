// How the cells of a recorded buffer become those of a buffer that the views can read, and back.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// One number in a recorded cell.
struct StoredNumber {
  std::string name;
  char kind;  ///< As NumPy has it: 'f', 'i' or 'u'.
  int size;
  int offset;
};

struct Unpacking {
  BufferInfo info;
  int stride = 0;                     ///< The bytes of a recorded cell.
  std::vector<StoredNumber> sources;  ///< One for each of the type's fields.

  /// Gives `cells` themselves if they need no change, and else what it has put in `storage`.
  std::string_view unpack(std::string_view cells, std::string& storage) const;
};

/// A struct that is too wide gives several buffers. Points, triangles and pixels of another type
/// than their view reads give one more, of that type. Throws `BadInput` or a JSON exception.
std::vector<Unpacking> unpackings_of(const nlohmann::json& entry);

/// The entry that `unpackings_of` turns into `info` again, without its length and place.
nlohmann::json entry_of(const BufferInfo& info);

}  // namespace warpwalk
