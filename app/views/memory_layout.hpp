// Which buffers the memory view shows, and where their cells go.
#pragma once

#include <optional>
#include <vector>

#include "app/ui/rect.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// A buffer, or one block's part of a shared array, in rows.
struct MemoryPane {
  static constexpr float title_height = 42;

  int buffer;
  int count;
  int columns;  ///< Before the layout, 0 leaves the choice to it.
  Rect title;
  Rect grid;

  int rows() const { return (count - 1) / columns + 1; }
  Vec2 cell_size() const { return grid.size() / Vec2(columns, rows()); }
  /// Indices count from the pane's first cell.
  Rect cell(int index) const;
  std::optional<int> cell_at(Vec2 point) const;
};

/// A launch in two dimensions with a thread for each cell suggests how long a row is. Else 0.
int row_of_threads(const Stage& stage, int cells);

/// A pane for each buffer that has cells at some step. They are not yet laid out.
std::vector<MemoryPane> memory_panes(const Timeline& timeline);

/// All of `panes` if they are few, so that nothing moves between steps. Otherwise the `wanted`
/// buffers, and then those of the step and of the stages before it.
std::vector<MemoryPane> panes_at(const std::vector<MemoryPane>& panes, const Timeline& timeline,
                                 int step, std::vector<int> wanted);

/// Gives the panes the largest cells with which they all fit.
void lay_out(std::vector<MemoryPane>& panes, Rect area);

}  // namespace warpwalk
