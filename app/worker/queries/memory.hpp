// What the memory view asks: several buffers at once, each as cells or as a picture.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

struct MemoryQuery {
  struct Pane {
    std::string buffer;
    int field = 0;
    // Only for a picture.
    int columns = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Pane&) const = default;
  };

  struct Contents {
    Cells cells;  ///< It has no values if there is a picture.
    int field = 0;
    std::shared_ptr<const Picture> picture;
    std::optional<Interval> range;  ///< `nullopt` if no cell has a finite value.
  };

  using Answer = std::vector<Contents>;  ///< Of the buffers that have cells at this step.
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;
  /// A longer buffer is a picture.
  static constexpr int most_cells = 4096;

  std::vector<Pane> panes;
  std::int64_t block = 0;  ///< Whose shared arrays are wanted.

  bool operator==(const MemoryQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// The cells [first, first + count), as a buffer of their own.
BufferView part_of(Device& device, const BufferView& whole, int first, int count);

/// The first cell and the number of cells: all of a buffer, or one block's part of a shared array.
std::pair<int, int> cells_for_block(const Timeline& timeline, int step, int buffer,
                                    std::int64_t block);

}  // namespace warpwalk
