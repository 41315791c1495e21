// Draws few cells as shapes, and many as a picture from the device.
#include "app/views/matrix/cells.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/views/marks.hpp"
#include "gpu/base/format.hpp"
#include "gpu/raster/image_jobs.hpp"

namespace warpwalk {
namespace {

constexpr float smallest_shape = 9;
constexpr float later_dimming = 0.62F;

void hatch_overhang(Rect box) {
  if (box.width() <= 0 || box.height() <= 0) return;
  draw::fill(box, with_alpha(theme::control, 0.75F));
  const draw::Clip clip(box);
  for (int stripe = 0; 7.0F * static_cast<float>(stripe) < box.width() + box.height(); ++stripe) {
    const float x = box.left + 7.0F * static_cast<float>(stripe);
    draw::line({x, box.top}, {x - box.height(), box.bottom}, theme::faint);
  }
}

void draw_block_grid(const MatrixPane& pane) {
  if (pane.block_cells.x == 0) return;
  const glm::ivec2 end = pane.covered();
  hatch_overhang(pane.box({{pane.columns, 0}, end}).within(pane.port));
  hatch_overhang(pane.box({{0, pane.rows()}, {pane.columns, end.y}}).within(pane.port));
  const Vec2 size = Vec2(pane.block_cells) * pane.cell_size();
  const float side = std::min(size.x, size.y);
  if (side <= 3) return;
  const Colour colour = with_alpha(theme::canvas, std::min((side - 3) / 14, 1.0F));
  const float half = pane.cell_size().y >= 18 ? 3 : side >= 64 ? 1.5F : 0.5F;
  const CellBox shown = pane.visible();
  const Rect all = pane.box({{0, 0}, end});
  for (int axis = 0; axis < 2; ++axis) {
    const int each = pane.block_cells[axis];
    for (int at = (shown.begin[axis] / each + 1) * each; at < shown.end[axis]; at += each) {
      const Vec2 edge = glm::round(pane.box({{at, at}, end}).corner() + half) - half;
      draw::fill(axis == 0 ? Rect{edge.x - half, all.top, edge.x + half, all.bottom}
                           : Rect{all.left, edge.y - half, all.right, edge.y + half},
                 colour);
    }
  }
}

class PanePainter {
 public:
  PanePainter(Frame& frame, const MatrixPane& pane, int slot)
      : frame_(frame),
        pane_(pane),
        info_(frame.run_info.buffer(pane.buffer)),
        slot_(slot),
        shown_(pane.visible()),
        has_shapes_(std::min(pane.cell_size().x, pane.cell_size().y) >= smallest_shape) {}

  /// Each of these returns the facts for the title.
  std::string draw_values(int later_step, std::map<int, Interval>& ranges) const {
    MatrixQuery query = query_for_window();
    if (ranges.contains(pane_.buffer)) query.range = ranges[pane_.buffer];
    query.later_step = later_step;
    const Reply<MatrixQuery> reply = frame_.session.ask(query, slot_);
    if (!reply || reply.query->buffer != info_.name || reply.query->columns != pane_.columns ||
        reply.query->reads != nullptr)
      return "";
    const Interval range = reply->range.value_or(Interval());
    ranges[pane_.buffer] = range;
    const CellBox window{reply.query->corner, reply.query->corner + reply.query->extent};
    const bool has_later = !reply->later_values.empty() || reply->later_picture != nullptr;
    if (reply.query->pixels.x > 0) {
      draw::fill(whole(), theme::control);
      frame_.show(reply->later_picture, box_of(*reply.query));
      if (has_later) draw::fill(whole(), with_alpha(theme::canvas, later_dimming));
      frame_.show(reply->picture, box_of(*reply.query));
    } else {
      draw_shapes(window, reply->values, reply->later_values, range);
    }
    if (has_later) return fmt::format("dim until step {}", later_step);
    if (frame_.timeline.length(frame_.step, pane_.buffer) <= 0) return "does not exist yet";
    if (!reply->range || info_.type.field_count() > 1) return "";
    std::string facts =
        fmt::format("{} to {}", format_short(range.low, 6), format_short(range.high, 6));
    for (const double number : reply->not_finite) facts += ", " + format_short(number, 4);
    return facts;
  }

  /// The run keeps a shared array only at barriers, and only for so many blocks.
  void draw_traced_values(const SharedTile* tile, const std::map<int, Interval>& ranges) const {
    if (tile == nullptr || tile->values.empty())
      return draw::outline(whole(), theme::rule, theme::cell_radius);
    Interval range{INFINITY, -INFINITY};
    for (const Value& value : tile->values) {
      const double number = value.number(info_.type.fields[0]);
      if (!value.is_unwritten() && std::isfinite(number))
        range = {std::min(range.low, number), std::max(range.high, number)};
    }
    if (ranges.contains(pane_.buffer)) range = ranges.at(pane_.buffer);
    draw_shapes({{0, 0}, pane_.sides()}, tile->values, {}, range);
  }

  std::string draw_global_reads(const MatrixColours& colours) const {
    const ReadCounts::Buffer none;
    const bool is_read = colours.reads != nullptr && colours.reads->buffers.contains(pane_.buffer);
    const ReadCounts::Buffer& counts = is_read ? colours.reads->buffers.at(pane_.buffer) : none;
    if (has_shapes_) {
      draw_counts(counts.cells, colours.top_count);
    } else {
      draw::fill(whole(), theme::control);
    }
    if (!is_read) return colours.reads != nullptr ? "never read" : "";
    if (!has_shapes_) {
      MatrixQuery query = query_for_window();
      query.reads = colours.reads;
      query.top_count = colours.top_count;
      const Reply<MatrixQuery> reply = frame_.session.ask(query, slot_);
      if (reply && reply.query->reads == query.reads && reply.query->buffer == query.buffer)
        frame_.show(reply->picture, box_of(*reply.query));
    }
    return describe_reads(counts.fewest, counts.most);
  }

  std::string draw_shared_reads(const SharedTile* tile, std::uint32_t top) const {
    draw_counts(tile != nullptr ? tile->reads : std::vector<std::uint32_t>(), top);
    if (tile == nullptr) return "";
    const auto [fewest, most] = std::ranges::minmax(tile->reads);
    return describe_reads(fewest, most);
  }

 private:
  static std::string describe_reads(std::uint32_t fewest, std::uint32_t most) {
    return fmt::format("{}{} each", fewest == most ? "" : format_count(fewest) + " to ",
                       counted(most, "read"));
  }

  Rect whole() const { return pane_.box({{0, 0}, pane_.sides()}); }

  MatrixQuery query_for_window() const {
    MatrixQuery query{.buffer = info_.name,
                      .columns = pane_.columns,
                      .block = info_.shared ? frame_.state.threads.block : 0,
                      .corner = shown_.begin,
                      .extent = shown_.size()};
    const Rect box = pane_.grid.within(pane_.port);
    if (has_shapes_ || box.width() <= 0 || box.height() <= 0) return query;
    query.corner = glm::max(pane_.cells_at(box.corner()), glm::dvec2(0));
    query.extent = glm::dvec2(box.size() / pane_.cell_size());
    query.pixels = {frame_.pixels(box.width()), frame_.pixels(box.height())};
    return query;
  }

  /// An answer may be for an earlier position of the camera.
  Rect box_of(const MatrixQuery& query) const {
    const glm::dvec2 cell(pane_.cell_size());
    const Vec2 corner(glm::dvec2(pane_.grid.corner()) + query.corner * cell);
    const Vec2 end = corner + Vec2(query.extent * cell);
    return {corner.x, corner.y, end.x, end.y};
  }

  Colour colour_of_cell(const Value& value, Interval range) const {
    if (info_.type.field_count() == 4 && info_.type.size == 4) return value.as<Colour>() | rgb(0);
    const double number = value.number(info_.type.fields[0]);
    // A tile's padding may be outside the range of its matrix.
    const bool is_outside = std::isfinite(number) && (number < range.low || number > range.high);
    return is_outside ? theme::raised : colour_of(number, range);
  }

  void fill_cell(glm::ivec2 at, Colour colour) const {
    draw::fill(inside_of_cell(pane_, at), colour, pane_.cell_size().y >= 18 ? 3 : 0);
  }

  float label_width() const { return pane_.cell_size().y >= 13 ? pane_.cell_size().x : 0; }

  void draw_shapes(CellBox window, const std::vector<Value>& now, const std::vector<Value>& later,
                   Interval range) const {
    std::vector<Value> values = now.empty() ? later : now;
    std::vector<bool> is_later(values.size(), now.empty());
    for (std::size_t at = 0; at < later.size() && !now.empty(); ++at) {
      is_later[at] = info_.is_unwritten(now[at]);
      if (is_later[at]) values[at] = later[at];
    }
    const CellLabels labels(info_, values, 0, info_.type.field_count() == 1 ? label_width() : 0);
    for (int index = 0; index < std::ssize(values); ++index) {
      const glm::ivec2 at =
          window.begin + glm::ivec2(index % window.size().x, index / window.size().x);
      const Value& value = values[index];
      if (value.size() == 0) continue;
      const bool is_unwritten = info_.is_unwritten(value);
      const Colour own = is_unwritten ? theme::control : colour_of_cell(value, range);
      const Colour colour = is_later[index] ? mix(own, theme::canvas, later_dimming) : own;
      fill_cell(at, colour);
      labels.write(pane_.box({at, at + 1}), value,
                   is_unwritten      ? theme::faint
                   : is_later[index] ? mix(own, theme::secondary, 0.6F)
                                     : theme::ink_on(colour));
    }
  }

  void draw_counts(const std::vector<std::uint32_t>& counts, std::uint32_t top) const {
    const bool has_numbers = draw::text_width(Font::tiny, std::to_string(top)) + 2 <= label_width();
    const Font font = draw::text_width(Font::code, std::to_string(top)) + 8 <= label_width()
                          ? Font::code
                          : Font::tiny;
    for (int y = shown_.begin.y; y < shown_.end.y; ++y) {
      for (int x = shown_.begin.x; x < shown_.end.x && y * pane_.columns + x < pane_.count; ++x) {
        const int index = y * pane_.columns + x;
        const std::uint32_t count = index < std::ssize(counts) ? counts[index] : 0;
        const Colour colour = count > 0 ? read_count_colour(count, top) : theme::control;
        fill_cell({x, y}, colour);
        if (has_numbers && count > 0)
          draw::text(pane_.box({{x, y}, {x + 1, y + 1}}).centre(), font, theme::ink_on(colour),
                     std::to_string(count), Align::centre);
      }
    }
  }

  Frame& frame_;
  const MatrixPane& pane_;
  const BufferInfo& info_;
  int slot_;
  CellBox shown_;
  bool has_shapes_;
};

/// Rows that the code does not state can be corrected here, as with `--as`.
void draw_row_width_field(Frame& frame, const MatrixPane& pane, Rect box) {
  const std::string& name = frame.run_info.buffer(pane.buffer).name;
  const auto typed = ui::text_field("row width", box, std::to_string(pane.columns),
                                    {.on_enter = true, .font = Font::label});
  ui::explain("The cells in a row. Type another number to correct it, or none to infer it again.");
  if (!typed) return;
  std::map<std::string, std::string>& forms = frame.state.spec.shown_as;
  const int width = parse_index(trim(*typed)).value_or(0);
  if (trim(*typed).empty()) {
    forms.erase(name);
  } else if (width < 1 || width > pane.count) {
    frame.state.notice = {
        fmt::format("A row of {} has from 1 to {} cells.", name, format_count(pane.count)), true};
  } else {
    forms[name] = fmt::format("image:{}", width);
  }
}

void draw_matrix_title(Frame& frame, const MatrixPane& pane, const std::string& facts,
                       bool needs_facts) {
  const BufferInfo& info = frame.run_info.buffer(pane.buffer);
  Rect row = pane.title;
  row.bottom -= 4;
  const auto form = frame.state.spec.shown_as.find(info.name);
  const bool is_corrected =
      form != frame.state.spec.shown_as.end() && form->second.starts_with("image:");
  const bool is_open =
      form == frame.state.spec.shown_as.end() && pane.rows_from != MatrixPane::Rows::stated;
  row.left = draw::text_in(row, Font::code, info.shared ? theme::read : theme::text, info.name) + 8;
  const auto add = [&](const std::string& words, Colour colour = theme::muted) {
    if (!words.empty() && draw::text_width(Font::label, words) <= row.width())
      row.left = draw::text_in(row, Font::label, colour, words) + 6;
  };
  if (needs_facts && !facts.empty()) return add(facts, theme::secondary);
  if (info.shared) return add("shared");
  const bool is_wrapped = pane.rows_from == MatrixPane::Rows::wrapped;
  if (is_wrapped && pane.rows() == 1) return add(counted(pane.count, "cell"));
  add(is_wrapped ? "flat, wrapped at" : format_count(pane.rows()) + " ×");
  if ((is_open || is_corrected) && frame.state.spec.source->can.retype_buffers &&
      ui::shows_controls() && row.width() > 56) {
    draw_row_width_field(
        frame, pane,
        row.cut_left(draw::text_width(Font::label, std::to_string(pane.columns)) + 26));
    row.left += 6;
  } else {
    row.left -= 2;
    add(format_count(pane.columns));
  }
  if (pane.rows_from == MatrixPane::Rows::from_addresses) add("inferred");
  if (pane.rows_from == MatrixPane::Rows::from_launch) add("as the grid");
  row.left -= 2;
  if (const CellBox shown = pane.visible(); shown.size() != pane.sides())
    add(fmt::format("· from [{}][{}]", shown.begin.y, shown.begin.x));
  if (!facts.empty()) add("· " + facts);
  if (pane.cell_size().x * frame.scale * samples_across_pixel < 1) add("· sampled");
}

}  // namespace

Rect inside_of_cell(const MatrixPane& pane, glm::ivec2 at) {
  const float side = std::min(pane.cell_size().x, pane.cell_size().y);
  const float gap = side >= 18 ? 1 : side >= 12 ? 0.5F : 0;
  const Rect box = pane.cell(at.y * pane.columns + at.x);
  return box.inset(gap, gap);
}

void draw_matrix_pane(Frame& frame, const MatrixPane& pane, int slot, MatrixColours& colours,
                      const SharedTile* tile, bool may_look_ahead) {
  const BufferInfo& info = frame.run_info.buffer(pane.buffer);
  if (tile != nullptr && tile->is_copy && tile->sources.size() == 1 &&
      colours.ranges.contains(tile->sources.begin()->first))
    colours.ranges[pane.buffer] = colours.ranges[tile->sources.begin()->first];
  std::string facts;
  {
    const draw::Clip clip(pane.port);
    const PanePainter painter(frame, pane, slot);
    const int launch = launch_to_show(frame.timeline, frame.step);
    const bool looks_ahead = may_look_ahead && !info.shared && launch >= 0 &&
                             frame.timeline.stages[launch].may_write(pane.buffer);
    if (colours.shows_reads) {
      facts = info.shared ? painter.draw_shared_reads(tile, colours.top_count)
                          : painter.draw_global_reads(colours);
    } else if (info.shared && pane.first >= frame.timeline.length(frame.step, pane.buffer)) {
      painter.draw_traced_values(tile, colours.ranges);
    } else {
      facts = painter.draw_values(looks_ahead ? frame.timeline.stages[launch].last_step() : 0,
                                  colours.ranges);
    }
    draw_block_grid(pane);
  }
  draw_matrix_title(frame, pane, facts, colours.shows_reads);
}

std::optional<int> steer_matrix_pane(const MatrixPane& pane, const ui::Pointer& pointer,
                                     Camera& camera) {
  if (pointer.wheel != 0 || pointer.dragging) {
    constexpr float fewest_cells = 3;
    const float closest =
        std::max(static_cast<float>(std::max(pane.columns, pane.rows())) / fewest_cells, 1.0F);
    ui::Pointer limited = pointer;
    if (camera.zoom >= closest) limited.wheel = std::min(pointer.wheel, 0.0F);
    apply_mouse(camera, limited, pane.fitted, true);
    camera.zoom = std::max(camera.zoom, 1.0F);
    const Vec2 reach = (camera.zoom - 1) / 2 * pane.fitted.size() / pane.fitted.height();
    camera.pan = glm::clamp(camera.pan, -reach, reach);
  }
  return pointer.hovered && !pointer.dragging ? pane.cell_at(pointer.at) : std::nullopt;
}

}  // namespace warpwalk
