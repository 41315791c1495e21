// Draws large cells as boxes with their numbers, and has the worker draw small ones as pixels.
#include "app/views/difference_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr double largest_cell = 64;
constexpr double smallest_boxed_cell = 8;
constexpr float column_axis_height = 18;

double fitted_cell(glm::dvec2 sides, Rect box) {
  return std::min({box.width() / sides.x, box.height() / sides.y, largest_cell});
}

/// Cells are square, unless the array would then be too thin to see.
glm::dvec2 cell_size_at(double zoom, glm::dvec2 sides, Rect box) {
  const glm::dvec2 thinnest = glm::min(0.4 * std::min(box.width(), box.height()) / sides, 32.0);
  return glm::max(glm::dvec2(fitted_cell(sides, box) * zoom), thinnest);
}

/// Where the array's cells are on the screen.
struct CellGrid {
  Rect box;
  glm::dvec2 sides;
  glm::dvec2 size;   ///< Of a cell.
  glm::dvec2 first;  ///< The place at the box's corner, in cells.

  Vec2 point(glm::dvec2 place) const {
    return box.corner() + Vec2(glm::clamp((place - first) * size, -1e5, 1e5));
  }
  Rect region(glm::dvec2 from, glm::dvec2 to) const {
    return {point(from).x, point(from).y, point(to).x, point(to).y};
  }
  Rect all() const { return region(glm::dvec2(0), sides).within(box); }
  glm::dvec2 place_of(int cell) const {
    const auto columns = static_cast<int>(sides.x);
    return glm::ivec2(cell % columns, cell / columns);
  }
  Rect cell(int index) const { return region(place_of(index), place_of(index) + 1.0); }
  /// Around a cell, and large enough to see and to click.
  Rect marker(int index) const {
    const Rect around = cell(index).inset(-2, -2);
    return Rect::around(around.centre(), std::max(around.width(), 16.0F),
                        std::max(around.height(), 16.0F));
  }
  glm::ivec2 begin() const { return glm::clamp(first, glm::dvec2(0), sides); }
  glm::ivec2 end() const {
    return glm::clamp(glm::ceil(first + glm::dvec2(box.size()) / size), glm::dvec2(0), sides);
  }
};

/// A list that is broken into rows has its rows named by their first cells.
bool is_broken_into_rows(const DrawableComparisons::Item& item) {
  const std::vector<std::int64_t>& shape = item.compared.difference.shape;
  return shape.size() < 2 || shape.back() != item.map->columns();
}

void draw_cell_axes(const CellGrid& grid, bool is_list) {
  const auto spacing = [](double least) {
    return static_cast<int>(std::exp2(std::ceil(std::log2(std::clamp(least, 1.0, 0x1p29)))));
  };
  const Rect all = grid.all();
  const float widest = draw::text_width(Font::axis, std::to_string(grid.end().x));
  const glm::ivec2 steps(spacing((widest + 16) / grid.size.x), spacing(22 / grid.size.y));
  for (int column = grid.begin().x / steps.x * steps.x; column < grid.end().x; column += steps.x) {
    const float x = grid.point({column + 0.5, 0}).x;
    if (x >= all.left && x <= grid.box.right - widest / 2 + 4)
      draw::text({x, all.top - 10}, Font::axis, theme::muted, std::to_string(column),
                 Align::centre);
  }
  for (int row = grid.begin().y / steps.y * steps.y; row < grid.end().y; row += steps.y) {
    const float y = grid.point({0, row + 0.5}).y;
    if (y >= all.top && y <= all.bottom)
      draw::text({all.left - 8, y}, Font::axis, theme::muted,
                 std::to_string(is_list ? row * static_cast<int>(grid.sides.x) : row),
                 Align::right);
  }
}

void write_cell_numbers(Rect box, const CellDifference& cell, bool is_wrong, Colour ink) {
  const int room = static_cast<int>((box.width() - 4) / draw::text_width(Font::tiny, "0"));
  const auto fitted = [room](const std::string& exact) -> std::string {
    const std::optional<double> number = parse_number(exact);
    if (!number) return "–";
    const std::string text = std::ssize(exact) <= room ? exact : format_short(*number, room);
    return std::ssize(text) <= room ? text : "…";
  };
  const bool has_both = is_wrong && box.height() >= 30;
  draw::text(box.centre() - Vec2(0, has_both ? 7 : 0), Font::tiny, ink, fitted(cell.value),
             Align::centre);
  if (has_both)
    draw::text(box.centre() + Vec2(0, 7), Font::tiny, with_alpha(ink, 0.7F), fitted(cell.expected),
               Align::centre);
}

void draw_boxed_cells(const CellGrid& grid, const DrawableComparisons::Item& item,
                      const std::vector<Colour>& colours) {
  const ArrayDifference& difference = item.compared.difference;
  const bool has_numbers = grid.size.x >= 28 && grid.size.y >= 16;
  for (int row = grid.begin().y; row < grid.end().y; ++row) {
    for (int column = grid.begin().x; column < grid.end().x; ++column) {
      const int cell = row * item.map->columns() + column;
      if (cell >= item.map->length()) break;
      const std::uint8_t how_much = item.map->at(cell);
      const Rect box = grid.cell(cell).inset(has_numbers ? 1 : 0.5F, has_numbers ? 1 : 0.5F);
      draw::fill(box, colours[how_much], has_numbers ? theme::cell_radius : 0);
      if (!has_numbers || cell >= difference.compared) continue;
      const bool is_wrong = how_much >= severity::least_wrong;
      write_cell_numbers(box, difference.at(cell), is_wrong,
                         is_wrong ? theme::ink_on(colours[how_much]) : theme::secondary);
    }
  }
}

void draw_cells_as_pixels(Frame& frame, const CellGrid& grid, const DrawableComparisons::Item& item,
                          std::vector<Colour> colours) {
  const auto window = [&](int axis) {
    const float length = grid.box.size()[axis];
    const int pixels = frame.pixels(length);
    return DifferenceMap::Window{grid.first[axis], length / grid.size[axis] / pixels, pixels};
  };
  const Reply<DifferencePictureQuery> picture =
      frame.session.ask(DifferencePictureQuery{item.map, window(0), window(1), std::move(colours)});
  if (!picture || picture.query->map != item.map) return;
  // While the next picture is drawn, the last one is shown where its cells now are.
  const DifferenceMap::Window across = picture.query->across;
  const DifferenceMap::Window down = picture.query->down;
  const glm::dvec2 from(across.first, down.first);
  frame.show(*picture, grid.region(from, from + glm::dvec2(across.per_pixel * across.pixels,
                                                           down.per_pixel * down.pixels)));
}

void draw_cell_marker(const CellGrid& grid, int cell, const char* label, bool below) {
  const Rect marker = grid.marker(cell);
  if (!grid.box.inset(-1, -1).contains(marker.centre())) return;
  draw::outline(marker.inset(-1, -1), theme::canvas, 5, 4);
  draw::outline(marker, theme::text, 4, 1.5F);
  const float width = draw::text_width(Font::axis, label) + 12;
  if (below ? marker.bottom + 20 > grid.box.bottom : marker.top - 20 < grid.box.top) below = !below;
  const float x =
      std::max(std::min(marker.centre().x, grid.box.right - width / 2), grid.box.left + width / 2);
  const Rect tag = Rect::around({x, below ? marker.bottom + 11 : marker.top - 11}, width, 16);
  draw::fill(tag, theme::text, theme::cell_radius);
  draw::text(tag.centre(), Font::axis, theme::canvas, label, Align::centre);
}

/// A marked cell is found anywhere within its marker, since it may be smaller than a pixel.
std::optional<int> cell_at_point(const CellGrid& grid, const DrawableComparisons::Item& item,
                                 Vec2 point) {
  const ArrayDifference& difference = item.compared.difference;
  for (const auto& marked : {difference.first, difference.worst}) {
    if (marked && grid.marker(marked->cell).contains(point)) return marked->cell;
  }
  if (!grid.all().contains(point)) return std::nullopt;
  const glm::ivec2 place =
      glm::clamp(grid.first + glm::dvec2(point - grid.box.corner()) / grid.size, glm::dvec2(0),
                 grid.sides - 1.0);
  const int cell = place.y * item.map->columns() + place.x;
  return cell < item.map->length() ? std::optional(cell) : std::nullopt;
}

std::string cell_tooltip(const BufferComparison& compared, int cell) {
  if (cell >= compared.difference.compared)
    return fmt::format("{}[{}]\n{} ends before this cell", compared.name, cell, compared.reference);
  const CellDifference found = compared.difference.at(cell);
  const std::string place = coordinates_text(compared.difference.shape, cell);
  return fmt::format("{}{}{}\nis {}\nexpected {}", compared.cell_name(found),
                     place.empty() ? "" : " · ", place, found.value, found.expected);
}

}  // namespace

std::vector<Colour> severity_colours(const DifferenceMap& map) {
  std::vector<Colour> colours(256);
  const auto range = static_cast<float>(map.most_wrong() - map.least_wrong());
  for (int each = severity::least_wrong; each <= severity::most_wrong; ++each) {
    const float share = range > 0 ? static_cast<float>(each - map.least_wrong()) / range : 1;
    colours[each] = mix(rgb(0xF2C14E), theme::finding, share);
  }
  colours[severity::equal] = theme::rule;
  colours[severity::tolerated] = mix(theme::rule, theme::good, 0.25F);
  colours[severity::not_finite] = not_finite_colour(NAN);
  colours[severity::surplus] = theme::read;
  return colours;
}

float DifferencePicture::wanted_height(const DifferenceMap& map, float width) {
  const double cell = std::min<double>(width / static_cast<float>(map.columns()), largest_cell);
  return column_axis_height + static_cast<float>(std::max(cell * map.rows(), 96.0));
}

void DifferencePicture::steer(const ui::Pointer& pointer, Rect box) {
  const double closest = std::max(largest_cell / fitted_cell(sides_, box), 1.0);
  const glm::dvec2 offset(pointer.at - box.centre());
  if (pointer.wheel != 0) {
    const glm::dvec2 anchor = centre_ + offset / cell_size_at(zoom_, sides_, box);
    zoom_ = std::clamp(zoom_ * std::pow(1.4, pointer.wheel), 1.0, closest);
    centre_ = anchor - offset / cell_size_at(zoom_, sides_, box);
  }
  if (const std::optional<WantedCell> wanted = std::exchange(wanted_, std::nullopt)) {
    if (wanted->closely) zoom_ = std::max(closest * 0.75, 1.0);
    centre_ = CellGrid{.sides = sides_}.place_of(wanted->cell) + 0.5;
  }
  const glm::dvec2 size = cell_size_at(zoom_, sides_, box);
  const glm::dvec2 half = glm::min(glm::dvec2(box.size()) / size, sides_) / 2.0;
  centre_ = glm::clamp(centre_ - glm::dvec2(pointer.moved) / size, half, sides_ - half);
}

std::optional<int> DifferencePicture::draw(Frame& frame, Rect area,
                                           const DrawableComparisons::Item& item) {
  const DifferenceMap& map = *item.map;
  const glm::dvec2 sides(map.columns(), map.rows());
  if (std::exchange(sides_, sides) != sides) fit();
  const bool is_list = is_broken_into_rows(item);
  Rect box = area;
  box.cut_top(column_axis_height);
  box.cut_left(draw::text_width(Font::axis, std::to_string(is_list ? map.length() : map.rows())) +
               10);
  if (box.width() < 16 || box.height() < 16) return std::nullopt;
  const ui::Pointer pointer = ui::area("picture", box);
  steer(pointer, box);
  const glm::dvec2 size = cell_size_at(zoom_, sides, box);
  const CellGrid grid{box, sides, size, centre_ - glm::dvec2(box.size()) / size / 2.0};
  draw_cell_axes(grid, is_list);
  {
    const draw::Clip clip(box);
    if (std::min(size.x, size.y) >= smallest_boxed_cell) {
      draw_boxed_cells(grid, item, severity_colours(map));
    } else {
      draw_cells_as_pixels(frame, grid, item, severity_colours(map));
    }
  }
  const draw::Clip clip(box.inset(-10, -10));
  const ArrayDifference& difference = item.compared.difference;
  if (difference.first && difference.worst) {
    const bool is_one = difference.first->cell == difference.worst->cell;
    if (!is_one) draw_cell_marker(grid, difference.worst->cell, "worst", true);
    draw_cell_marker(grid, difference.first->cell,
                     difference.wrong == 1 ? "wrong"
                     : is_one              ? "first and worst"
                                           : "first",
                     false);
  }
  if (const std::optional<NamedCell>& selection = frame.state.selection;
      selection && selection->buffer == item.compared.name && selection->index < map.length())
    draw::outline(grid.marker(selection->index), theme::selection, 4, 2.5F);
  const std::optional<int> pointed =
      pointer.hovered && !pointer.dragging ? cell_at_point(grid, item, pointer.at) : std::nullopt;
  if (pointed) ui::tooltip(cell_tooltip(item.compared, *pointed));
  return pointer.clicked ? pointed : std::nullopt;
}

}  // namespace warpwalk
