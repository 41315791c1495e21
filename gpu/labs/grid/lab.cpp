// The grid lab: its settings, the shape of its grid, and its captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gpu/analysis/statistics.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/points.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/summaries.hpp"

namespace warpwalk {
namespace {

constexpr int bytes_per_point = 96;
/// A begin and an end, each live and in a checkpoint.
constexpr int bytes_per_cell = 16;

using Corners = std::array<double, 6>;

StepText describe_step(const StepFacts& facts) {
  const std::string& name = facts.name;
  if (name == "input") {
    return {"", fmt::format(
                    "{}: a grid will find each one’s neighbours without looking at all the others.",
                    counted(facts.length("points"), "point"))};
  }
  if (name == "locate")
    return {"cell ids",
            "Each thread [reads] a point and {writes} the number of the cell that it lies in."};
  if (name == "sort_pairs")
    return {"sort", "A library sort by cell {brings} the points of each cell together in order."};
  if (name == "empty_cells")
    return {"empty",
            fmt::format("The grid’s {} as empty ranges.",
                        counted(facts.length("cell_begin"), "cell {starts}", "cells {start}"))};
  if (name == "find_ranges")
    return {"ranges",
            "Each thread [compares] its key with those beside it, and {marks} where a cell begins "
            "or ends."};
  if (name == "count_neighbours")
    return {"count",
            "Each point [reads] the ranges of the 27 cells around it, and {counts} the others in "
            "them."};
  if (name == "flag_crowded")
    return {"flags", fmt::format("Each point with at least {} is {{flagged}} to be kept.",
                                 counted(facts.number(0), "neighbour"))};
  if (name == "exclusive_scan")
    return {"scan", "A library scan {counts} the flagged points before each."};
  return {"compact", "Each flagged point’s index is {written} to the result."};
}

/// The setting `box` as the points are held, or else their bounds.
Corners corners_of(InputSetup& made) {
  Corners corners{};
  if (!made.settings.text("box").empty()) {
    derive_local(made, "box", 2);
    std::ranges::copy(made.derived.numbers("box"), corners.begin());
    for (int axis = 0; axis < 3; ++axis) {
      if (corners[axis] > corners[axis + 3])
        throw BadInput("The setting box takes x0,y0,z0,x1,y1,z1, with the lower corner first.");
    }
    return corners;
  }
  const InputBuffer& points = made.buffers.back();
  for (int axis = 0; axis < 3; ++axis) {
    const Interval range =
        summarize(made.device,
                  column_of({&points.info, points.memory.data(), points.length()}, axis))
            .all.value_or(Interval());
    corners[axis] = range.low;
    corners[axis + 3] = range.high;
  }
  return corners;
}

double side_of(const Corners& corners, double cell, int axis) {
  return std::max(1.0, std::ceil((corners[axis + 3] - corners[axis]) / cell));
}

double cells_in(const Corners& corners, double cell) {
  return side_of(corners, cell, 0) * side_of(corners, cell, 1) * side_of(corners, cell, 2);
}

/// The smallest cell, to two digits, that makes no more than `most` cells.
double cell_for(const Corners& corners, double most) {
  const double extent =
      std::max({corners[3] - corners[0], corners[4] - corners[1], corners[5] - corners[2]});
  if (extent == 0) return 1;
  double cell = extent / most;
  while (cells_in(corners, cell = parse_number(fmt::format("{:.2g}", cell)).value()) > most)
    cell *= 1.1;
  return cell;
}

void prepare(InputSetup& made) {
  add_points(made, 3, true);
  made.buffers.back().info.input = true;
  const Corners corners = corners_of(made);
  const std::size_t free_bytes = made.device.free_bytes() / 10 * 9;
  const std::size_t spare =
      free_bytes - std::min(free_bytes, std::size_t{bytes_per_point} * made.settings.whole("size"));
  const auto most =
      static_cast<double>(std::clamp<std::size_t>(spare / bytes_per_cell, 1, max_size));
  if (made.settings.text("cell").empty())
    made.settings.set(
        "cell",
        fmt::format("{}", cell_for(corners, std::min(2 * made.settings.number("size"), most))));
  const double cell = made.settings.number("cell");
  if (const double cells = cells_in(corners, cell); cells > most) {
    throw OutOfMemory(fmt::format(
        "A cell of {} makes a grid of {} cells, and {} fit in memory. A cell of {} or more would "
        "fit.",
        cell, cells < 1e18 ? format_count(std::llround(cells)) : fmt::format("{:.3g}", cells),
        format_count(std::llround(most)), cell_for(corners, most)));
  }
  GridOverlay& lattice = made.overlays.lattice.emplace(GridOverlay{.cell = cell});
  for (int axis = 0; axis < 3; ++axis) {
    lattice.low[axis] = corners[axis];
    lattice.sides[axis] = static_cast<int>(side_of(corners, cell, axis));
  }
  made.derived.set("box", fmt::format("{},{},{}", corners[0], corners[1], corners[2]));
  made.derived.set("sides",
                   fmt::format("{},{},{}", lattice.sides[0], lattice.sides[1], lattice.sides[2]));
}

}  // namespace

Lab grid_lab() {
  using Kind = Setting::Kind;
  const std::vector<Variant> variants = {{"sort", "sorts the points by their cell."}};
  return {"grid",
          "Grid",
          variants,
          lab_settings(
              variants, 3000, 256, point_distributions("dusty-knot"),
              {{"cell",
                "Cell",
                "The side of a cell. Left open, it gives about two cells for each point.",
                Kind::length,
                "",
                {},
                0,
                0,
                "automatic"},
               {"box",
                "Box",
                "The grid’s corners, x0,y0,z0,x1,y1,z1. Points outside go to the nearest cell.",
                Kind::numbers,
                "",
                {},
                6,
                6,
                "the points’ bounds"},
               {"min-neighbours",
                "Least neighbours",
                "A point with fewer is dropped.",
                Kind::integer,
                "1",
                {},
                0,
                max_size}}),
          {"points", "cell", "order", "cell_begin", "cell_end", "neighbours", "kept"},
          [](const Settings&) { return InputKind::points; },
          [](const Settings&) { return bytes_per_point + bytes_per_cell; },
          prepare,
          describe_step,
          check_grid,
          summarize_grid};
}

}  // namespace warpwalk
