// Draws which cells of an array differ, in a time that depends on the pixels and not on the cells.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// The severities of an array's cells, in rows, with the maxima of ever larger blocks of them. A
/// pixel shows the worst cell that it covers, so one wrong cell among millions stays visible.
class DifferenceMap {
 public:
  /// Where a picture lies along one side of the array, in cells.
  struct Window {
    double first = 0;
    double per_pixel = 1;
    int pixels = 1;

    bool operator==(const Window&) const = default;
  };

  /// A row is the shape's last side. A list is broken into rows whose length is a power of two.
  DifferenceMap(std::vector<std::uint8_t> severities, const std::vector<std::int64_t>& shape);

  int columns() const { return levels_.front().columns; }
  int rows() const { return levels_.front().rows; }
  int length() const { return length_; }
  std::uint8_t at(int cell) const { return levels_.front().severities[cell]; }
  /// The range of the severities of the cells that are wrong by a finite amount.
  std::uint8_t least_wrong() const { return least_wrong_; }
  std::uint8_t most_wrong() const { return most_wrong_; }

  /// `colours` has one for each severity. The picture is transparent outside the array.
  Picture draw(Device& device, Window across, Window down,
               const std::vector<Colour>& colours) const;

 private:
  struct Level {
    int columns;
    int rows;
    int column_shift;  ///< An entry covers 2 to this power of the array's columns.
    int row_shift;
    std::vector<std::uint8_t> severities;
  };

  static Level coarser_than(const Level& fine);

  int length_;
  std::uint8_t least_wrong_ = 255;
  std::uint8_t most_wrong_ = 0;
  std::vector<Level> levels_;  ///< The first has the cells themselves.
};

}  // namespace warpwalk
