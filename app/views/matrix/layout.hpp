// Which buffers the matrix view shows, in what rows, and where each goes on the screen.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "app/views/memory_layout.hpp"
#include "app/worker/camera.hpp"
#include "gpu/model/range_set.hpp"

namespace warpwalk {

/// The cells from `begin` up to `end`, as columns and rows.
struct CellBox {
  glm::ivec2 begin{0};
  glm::ivec2 end{0};

  glm::ivec2 size() const { return end - begin; }
  bool operator==(const CellBox&) const = default;
};

/// Cuts sorted ranges at the ends of rows, and joins equal parts of adjacent rows.
std::vector<CellBox> boxes_of(const RangeSet& cells, int columns);
CellBox bounds_of(const std::vector<CellBox>& boxes);

/// Its `grid` is all the cells, so when it is zoomed that reaches far beyond `port`.
struct MatrixPane : MemoryPane {
  enum class Rows : std::uint8_t {
    stated,
    from_addresses,
    from_launch,  ///< There is no trace, but a thread for each cell.
    wrapped,      ///< Nothing shows that it has rows.
  };

  Rows rows_from = Rows::stated;
  int first = 0;              ///< For a shared array, the index of the block's first cell.
  glm::ivec2 block_cells{0};  ///< What one block covers. 0 if the launch does not tile it.
  Rect fitted;                ///< All that the blocks cover, at a zoom of 1.
  Rect port;                  ///< The part of that which is in view.

  glm::ivec2 sides() const { return {columns, rows()}; }
  /// With the cells that the last blocks hang over.
  glm::ivec2 covered() const;
  Rect box(CellBox cells) const;
  /// The position of a point, in cells.
  glm::dvec2 cells_at(Vec2 point) const;
  CellBox visible() const;
  void place(Rect slot, const Camera& camera);
};

/// The launch that a step is in, or the one that it prepares or follows. -1 if there is none.
int launch_to_show(const Timeline& timeline, int step);

/// The global buffers of that launch and of the step, those that it writes last, and then the
/// `wanted` ones. `inferred` has row widths by buffer.
std::vector<MatrixPane> matrix_panes(const Timeline& timeline, int step,
                                     const std::map<int, int>& inferred,
                                     const std::vector<int>& wanted);
/// The shared arrays of one block of the launch.
std::vector<MatrixPane> tile_panes(const Timeline& timeline, const Stage& launch,
                                   const std::map<int, int>& inferred, std::int64_t block);

/// Sets `block_cells` where the launch's grid of blocks of that size just covers a buffer.
void cover_with_blocks(std::vector<MatrixPane>& panes, const Stage& launch, glm::ivec2 cells);

/// The side of the largest square pane that fits in a slot, under its title.
float square_in(Rect slot);

struct MatrixSlots {
  Rect lead;  ///< Comes before the others, at the top left.
  std::vector<Rect> panes;
};

/// Divides the area so that the panes are as large as they can be. Three in two rows stand as in a
/// product: the first at the left of the third, and the second above it.
MatrixSlots divide_into_slots(Rect area, int count, bool has_lead, Vec2 gap);

}  // namespace warpwalk
