// What the image view asks: a two-dimensional buffer, laid over the input's pixels.
#pragma once

#include <memory>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// The cells in a row of a two-dimensional buffer, whose shape may change from step to step.
int picture_columns(const Timeline& timeline, int step, int buffer);
/// The picture that a launch has a thread for each cell of, as its first argument; or -1.
int covered_buffer(const Timeline& timeline, const Stage& stage);
/// The number of input pixels that one cell of a buffer covers.
glm::dvec2 cell_span(const Timeline& timeline, int buffer);
/// Likewise for one block of a launch; nothing if it is not over a two-dimensional buffer.
std::optional<glm::dvec2> block_span(const Timeline& timeline, const Stage& stage);

struct ImageQuery {
  struct Answer {
    int buffer = 0;
    std::shared_ptr<const Picture> picture;
    glm::dvec2 corner{0};  ///< The picture's, in the input's pixels, as `extent` is.
    glm::dvec2 extent{1};
    Interval range;
    std::vector<double> not_finite;  ///< Those of NaN and the two infinities that the buffer holds.
    /// The cells in view, if they are large enough to be written in.
    std::vector<std::pair<int, Value>> cells;
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::string buffer;  ///< If it is not two-dimensional, the one that the step is about.
  Camera camera;
  int width = 1;
  int height = 1;
  float digit_width = 0;  ///< In pixels.

  bool operator==(const ImageQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
