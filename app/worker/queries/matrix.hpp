// What the matrix view asks of buffers: their row widths, and the part of each that is in view.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// The row widths that one launch's addresses show, by buffer.
struct RowWidthQuery {
  using Answer = std::map<int, int>;
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::run;

  int stage = 0;

  bool operator==(const RowWidthQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// How often a whole launch loads each cell of global memory.
struct ReadCounts {
  struct Buffer {
    std::vector<std::uint32_t> cells;
    std::uint32_t fewest = 0;
    std::uint32_t most = 0;
    std::int64_t total = 0;
  };

  std::map<int, Buffer> buffers;  ///< It lacks those that are never read.
};

/// Null if the launch cannot be interpreted.
std::shared_ptr<const ReadCounts> count_reads(RunSource& source, int stage);

struct ReadCountQuery {
  using Answer = std::shared_ptr<const ReadCounts>;
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::run;

  int stage = 0;

  bool operator==(const ReadCountQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// On a logarithmic scale from one read to `top`. Transparent for none.
Colour read_count_colour(std::uint32_t count, std::uint32_t top);

/// Its cost depends on the pixels and the cells in view, and not on the buffer's length.
struct MatrixQuery {
  struct Answer {
    /// Row by row, if cells were asked for. A cell that does not exist has no bytes.
    std::vector<Value> values;
    std::shared_ptr<const Picture> picture;
    /// The same at `later_step`, if some cells are not yet written.
    std::vector<Value> later_values;
    std::shared_ptr<const Picture> later_picture;
    std::optional<Interval> range;
    std::vector<double> not_finite;  ///< Those of NaN and the two infinities that the buffer holds.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::string buffer;
  int columns = 1;
  std::int64_t block = 0;  ///< For a shared array.
  glm::dvec2 corner{0};    ///< In cells, as `extent` is.
  glm::dvec2 extent{1};
  glm::ivec2 pixels{0};           ///< 0 asks for cells, and `corner` and `extent` are then whole.
  int later_step = 0;             ///< Ignored unless it is later.
  std::optional<Interval> range;  ///< Of the colours, in place of the buffer's own.
  /// If not null, the picture is of these, up to `top_count`.
  std::shared_ptr<const ReadCounts> reads;
  std::uint32_t top_count = 0;

  bool operator==(const MatrixQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
