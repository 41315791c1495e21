// Builds the levels of maxima, and samples the coarsest that is still finer than the pixels.
#include "gpu/raster/difference_map.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/analysis/array_difference.hpp"

namespace warpwalk {
namespace {

/// A side is not halved below this. The short side of a thin array is stretched on the screen, and
/// must keep its detail.
constexpr int shortest_halved_side = 1024;

int wrapped_columns(int length) {
  constexpr int one_row = 16;
  if (length <= one_row) return std::max(length, 1);
  const auto side = static_cast<unsigned>(std::ceil(std::sqrt(2.0 * length)));
  return std::max(one_row, static_cast<int>(std::bit_ceil(side)));
}

/// The entries [begin, end) of a level that one pixel covers.
struct EntryRange {
  int begin = 0;
  int end = 0;
};

std::vector<EntryRange> entries_by_pixel(DifferenceMap::Window window, int cells, int shift) {
  // A cell of less than two pixels also colours its neighbours, or it would be easy to miss.
  const double reach = window.per_pixel > 0.5 ? 1.5 * window.per_pixel : 0;
  std::vector<EntryRange> ranges(window.pixels);
  for (int pixel = 0; pixel < window.pixels; ++pixel) {
    const double centre = window.first + (pixel + 0.5) * window.per_pixel;
    if (!(centre >= 0 && centre < cells)) continue;
    ranges[pixel] = {static_cast<int>(std::max(centre - reach, 0.0)) >> shift,
                     (static_cast<int>(std::min(centre + reach, cells - 1.0)) >> shift) + 1};
  }
  return ranges;
}

}  // namespace

DifferenceMap::DifferenceMap(std::vector<std::uint8_t> severities,
                             const std::vector<std::int64_t>& shape)
    : length_(static_cast<int>(severities.size())) {
  for (const std::uint8_t each : severities) {
    if (each < severity::least_wrong || each > severity::most_wrong) continue;
    least_wrong_ = std::min(least_wrong_, each);
    most_wrong_ = std::max(most_wrong_, each);
  }
  const bool has_rows = shape.size() > 1 && shape.back() > 1 && shape.back() < length_;
  const int columns = has_rows ? static_cast<int>(shape.back()) : wrapped_columns(length_);
  const int rows = (length_ + columns - 1) / columns;
  severities.resize(static_cast<std::size_t>(rows) * columns);
  levels_.push_back({columns, rows, 0, 0, std::move(severities)});
  while (std::max(levels_.back().columns, levels_.back().rows) > shortest_halved_side)
    levels_.push_back(coarser_than(levels_.back()));
}

DifferenceMap::Level DifferenceMap::coarser_than(const Level& fine) {
  const int across = fine.columns > shortest_halved_side ? 1 : 0;
  const int down = fine.rows > shortest_halved_side ? 1 : 0;
  Level coarse{(fine.columns + across) >> across, (fine.rows + down) >> down,
               fine.column_shift + across, fine.row_shift + down};
  coarse.severities.resize(static_cast<std::size_t>(coarse.rows) * coarse.columns);
  for (std::size_t row = 0; row < static_cast<std::size_t>(fine.rows); ++row) {
    const std::uint8_t* from = &fine.severities[row * fine.columns];
    std::uint8_t* to = &coarse.severities[(row >> down) * coarse.columns];
    for (int column = 0; column < fine.columns; ++column)
      to[column >> across] = std::max(to[column >> across], from[column]);
  }
  return coarse;
}

Picture DifferenceMap::draw(Device& device, Window across, Window down,
                            const std::vector<Colour>& colours) const {
  const Level& level =
      *std::ranges::find_if(levels_.rbegin(), levels_.rend(), [&](const Level& one) {
        return 1 << one.column_shift <= std::max(2 * across.per_pixel, 1.0) &&
               1 << one.row_shift <= std::max(2 * down.per_pixel, 1.0);
      });
  const std::vector<EntryRange> xs = entries_by_pixel(across, columns(), level.column_shift);
  const std::vector<EntryRange> ys = entries_by_pixel(down, rows(), level.row_shift);
  std::vector<Colour> pixels;
  pixels.reserve(xs.size() * ys.size());
  for (const EntryRange y : ys) {
    for (const EntryRange x : xs) {
      std::uint8_t worst = severity::equal;
      for (std::size_t row = y.begin; row < static_cast<std::size_t>(y.end); ++row) {
        for (int column = x.begin; column < x.end; ++column)
          worst = std::max(worst, level.severities[row * level.columns + column]);
      }
      const std::int64_t first_cell =
          (std::int64_t{y.begin} << level.row_shift) * columns() + (x.begin << level.column_shift);
      const bool is_inside = x.end > 0 && y.end > 0 && first_cell < length_;
      pixels.push_back(is_inside ? colours[worst] : 0);
    }
  }
  Picture picture(device, across.pixels, down.pixels);
  device.upload(picture.pixels.data(), pixels.data(), picture.pixels.bytes());
  return picture;
}

}  // namespace warpwalk
