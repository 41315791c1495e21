// A whole buffer, or an array from a file, in the host's memory.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/model/range_set.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

/// Its cells are in row-major order, and have the host's byte order. Copies share the bytes.
struct HostArray {
  CellType type;
  /// Outermost first, and without a vector's parts. Empty for a single cell.
  std::vector<std::int64_t> shape;
  std::shared_ptr<const std::string> storage;
  std::string_view bytes;         ///< Within `storage`.
  bool may_be_unwritten = false;  ///< A cell that holds the fill was never written,
  RangeSet written_fills = {};    ///< unless it is one of these.

  int length() const { return static_cast<int>(bytes.size() / type.size); }
  Value at(int cell) const {
    Value value(&bytes[static_cast<std::size_t>(cell) * type.size], type.size);
    if (may_be_unwritten && value.holds_fill() && !written_fills.contains(cell))
      value.mark_unwritten();
    return value;
  }

  void take_bytes(std::string cells) {
    storage = std::make_shared<const std::string>(std::move(cells));
    bytes = *storage;
  }
};

/// A struct of these fields, each at the next offset that is a multiple of its size.
CellType aligned_struct(std::vector<Field> fields);

/// "8 × 100"; "1" for a single cell.
std::string shape_text(const std::vector<std::int64_t>& shape);

/// The index of a cell along each side.
std::vector<std::int64_t> coordinates_of(const std::vector<std::int64_t>& shape, std::int64_t cell);

/// "row 20, column 3", or "at 1, 20, 3" with more sides. Empty with fewer than two.
std::string coordinates_text(const std::vector<std::int64_t>& shape, std::int64_t cell);

/// The cells in a row, if an array of this shape is worth drawing as a picture, and otherwise 0.
int picture_width(const std::vector<std::int64_t>& shape);

}  // namespace warpwalk
