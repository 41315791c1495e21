// Paints in layers: backdrops, wires, the selected path, and cells.
#include "app/views/flow_painter.hpp"

#include <fmt/core.h>

#include "app/views/marks.hpp"

namespace warpwalk {
namespace {

class FlowPainter {
 public:
  FlowPainter(const Frame& frame, const FlowQuery::Answer& flow, const FlowLayout& layout,
              Rect whole)
      : frame_(frame),
        flow_(flow),
        layout_(layout),
        whole_(whole),
        path_(path_of_selection(frame, flow)) {
    for (int row = 0; row < std::ssize(flow.rows); ++row) {
      if (layout.is_visible(row)) visible_.push_back(row);
      labels_.emplace_back(info(row), at(row).cells.values, 0,
                           layout.cell(row, at(row).cells.first).width());
    }
  }

  void paint() const {
    for (const int row : visible_) backdrop(row);
    for (int row = 0; row < std::ssize(flow_.rows); ++row) outline_shared(row);
    for (const int row : visible_) label(row);
    const draw::Clip clip(layout_.area().inset(-4, 0));
    for (const bool on_path : {false, true}) {
      for (int row = 0; row < std::ssize(flow_.rows); ++row) wires(row, on_path);
    }
    for (const int row : visible_) cells(row);
    for (const int row : visible_) plus_signs(row);
    for (const int row : visible_) {
      if (is_present(row)) present_extras(row);
    }
  }

 private:
  const FlowRow& at(int row) const { return flow_.rows[row]; }
  const BufferInfo& info(int row) const { return frame_.run_info.buffer(at(row).cells.buffer); }
  bool is_present(int row) const { return at(row).step == frame_.step; }
  bool is_future(int row) const { return at(row).step > frame_.step; }
  bool is_animating(int row) const {
    return is_present(row) && frame_.blend < 1 && frame_.state.playback.direction() > 0;
  }
  int stage_of(int row) const { return frame_.timeline.stage_index(at(row).step); }

  Colour colour(int buffer, const Value& value) const {
    const auto range = flow_.ranges.find(buffer);
    return colour_of(value.number(frame_.run_info.buffer(buffer).type.fields[0]),
                     range != flow_.ranges.end() ? range->second : Interval());
  }

  void backdrop(int row) const {
    const Rect band = layout_.band(row);
    if (is_present(row))
      draw::fill({whole_.left + 12, band.top, whole_.right - 12, band.bottom + 2}, theme::band,
                 theme::radius);
    const int per_block = frame_.timeline.cells_per_block(at(row).step, at(row).cells.buffer);
    for (int index = at(row).cells.first + 1; per_block > 0 && index < at(row).cells.end();
         ++index) {
      if (index % per_block == 0)
        draw::rule_left_of({layout_.x_of(index * at(row).pitch, 0), band.top, 0, band.bottom},
                           theme::raised);
    }
  }

  /// One frame goes round all the rows of a launch that are in shared memory.
  void outline_shared(int first) const {
    const auto same_launch = [&](int row) {
      return row >= 0 && row < std::ssize(flow_.rows) && stage_of(row) == stage_of(first);
    };
    if (!info(first).shared) return;
    for (int row = first - 1; same_launch(row); --row) {
      if (info(row).shared) return;
    }
    int last = first;
    for (int row = first; same_launch(row); ++row)
      last = info(row).shared && !at(row).is_echo ? row : last;
    const float reach = layout_.cell_height() / 2 + 4;
    draw::outline({whole_.left + 12, layout_.y_of(first) - reach, whole_.right - 12,
                   layout_.y_of(last) + reach},
                  theme::raised, 8);
  }

  void label(int row) const {
    const float y = layout_.y_of(row);
    const Rect cells = layout_.area();
    const Colour ink = is_present(row)  ? theme::text
                       : is_future(row) ? theme::faint
                                        : theme::secondary;
    if (!at(row).is_echo && (row == 0 || at(row - 1).step != at(row).step || at(row - 1).is_echo)) {
      draw::text({whole_.left + 42, y}, Font::tiny, is_present(row) ? ink : theme::muted,
                 std::to_string(at(row).step), Align::right);
      draw::text_in({whole_.left + 52, y, cells.left - 2, y},
                    is_present(row) ? Font::strong : Font::label, ink,
                    frame_.run_info.labels[at(row).step]);
    }
    const bool is_new = row == visible_.front() || at(row - 1).cells.buffer != at(row).cells.buffer;
    const Rect name{cells.right + 6, y, whole_.right - 16, y};
    if (is_new || is_present(row))
      draw::text_in(name, Font::tiny, is_future(row) ? theme::faint : theme::secondary,
                    info(row).name);
    if (!is_new && !is_present(row) && info(row).shared &&
        (row < 2 || at(row - 2).cells.buffer != at(row).cells.buffer)) {
      draw::text_in(name, Font::axis, theme::muted, "shared");
    }
    if (!at(row).traced) {
      const Rect band = layout_.band(row);
      draw::text({cells.centre().x, (band.top + y - layout_.cell_height() / 2) / 2}, Font::axis,
                 theme::faint, is_present(row) ? "this step leaves no trace" : "", Align::centre);
    }
  }

  bool starts_at_echo(int row, const Wire& wire) const {
    return wire.from_row != Wire::no_row && at(wire.from_row).is_echo &&
           at(wire.from_row).step == at(row).step;
  }

  /// Where a wire starts to bend: at the row above, under its source, or at the echo of that.
  Vec2 bend_of(int row, const Wire& wire) const {
    const double pitch = wire.from_row != Wire::no_row ? at(wire.from_row).pitch : 0;
    return {layout_.x_of(wire.from_column, pitch),
            layout_.band(starts_at_echo(row, wire) ? wire.from_row + 1 : row).top - 3};
  }

  /// A straight line from a source further up is drawn if it crosses no other buffer's cells.
  bool has_lead(int row, const Wire& wire) const {
    if (wire.from_row == Wire::no_row) return false;
    for (int between = wire.from_row + 1; between < row; ++between) {
      if (at(between).cells.buffer != at(wire.from_row).cells.buffer &&
          at(between).pitch == at(wire.from_row).pitch)
        return false;
    }
    return true;
  }

  void wires(int row, bool on_path) const {
    const Rect area = layout_.area();
    if (layout_.band(row).bottom < area.top || at(row).is_echo || layout_.is_cut(row)) return;
    for (const Wire& wire : at(row).wires) {
      if (path_.wires.contains(&wire) != on_path ||
          (wire.from_row >= 0 && layout_.y_of(wire.from_row) > area.bottom))
        continue;
      const Vec2 bend = bend_of(row, wire);
      const Rect to = layout_.cell(row, wire.to);
      const Vec2 end(to.centre().x, to.top);
      const Colour plain = wire.carried ? theme::rule
                           : wire.copied
                               ? mix(colour(wire.from.buffer, wire.value), theme::secondary, 0.2F)
                               : theme::faint;
      Colour first = with_alpha(plain, is_future(row) ? 0.45F : 0.85F);
      Colour second = first;
      if (on_path) {
        first = second = with_alpha(theme::selection, is_future(row) ? 0.75F : 1);
      } else if (is_present(row) && (!wire.carried || std::ranges::count(at(row).touches, wire.to,
                                                                         &Touch::index) > 0)) {
        first = theme::read;
        second = wire.carried ? theme::read : theme::write;
      }
      // No value goes along it.
      if (wire.decides) first = second = with_alpha(first, 0.3F);
      const bool crowded = to.width() < 12 || at(row).wires.size() > 4 * at(row).drawn.size();
      const float thickness = on_path && path_.wires.size() < 400
                                  ? (wire.copied ? 2.2F : theme::wire)
                              : is_present(row) && !crowded ? theme::wire
                                                            : 1.1F;
      if (has_lead(row, wire)) {
        draw::line({bend.x, layout_.y_of(wire.from_row) + layout_.cell_height() / 2}, bend,
                   on_path ? first : theme::raised, on_path ? thickness : 1.1F);
      }
      draw::wire(bend, end - Vec2(0, is_present(row) && !wire.carried && !crowded ? 3 : 0), first,
                 second, thickness);
      if (is_present(row) && !wire.carried && !wire.added && !wire.decides && !crowded)
        draw::arrowhead(end, {0, 1}, 6, second);
    }
  }

  void cell(Rect box, int row, const Value& value, float strength, bool outlined) const {
    const bool unwritten = info(row).is_unwritten(value);
    const Colour full = colour(at(row).cells.buffer, value);
    const Colour fill = mix(theme::canvas, unwritten ? theme::panel : full, strength);
    draw::fill(box, fill, theme::cell_radius);
    if (outlined)
      draw::outline(box.inset(-1.5F, -1.5F), theme::selection, theme::cell_radius + 1,
                    box.width() > 12 ? 2 : 1);
    const Colour tinted =
        mix(theme::canvas, mix(full, theme::selection, 0.68F), 0.25F + 1.9F * strength);
    labels_[row].write(box, value,
                       unwritten         ? theme::faint
                       : strength > 0.7F ? theme::ink_on(fill)
                                         : tinted);
  }

  /// Where the wires of a sum meet. They are left out of a row whose cells are too narrow or too
  /// close for them.
  void plus_signs(int row) const {
    std::set<int> sums;
    for (const Wire& wire : at(row).wires) {
      if (wire.added) sums.insert(wire.to);
    }
    const float radius = is_present(row) ? 7 : 5;
    if (!is_present(row) && layout_.band(row).height() < layout_.cell_height() + 11) return;
    for (const int index : sums) {
      const Rect box = layout_.cell(row, index);
      if (box.width() < 11) return;
      const Vec2 centre(box.centre().x, box.top - radius + 1);
      const Colour fill = is_present(row)  ? theme::write
                          : is_future(row) ? theme::rule
                                           : theme::faint;
      draw::dot(centre, radius, fill);
      for (const Vec2 arm : {Vec2(radius * 0.6F, 0), Vec2(0, radius * 0.6F)})
        draw::line(centre - arm, centre + arm, is_future(row) ? theme::muted : theme::ink_on(fill),
                   is_present(row) ? 1.8F : 1.2F);
    }
  }

  /// A value that was written further up, shown again where it is read.
  void ghost(int row, int index, const Value& value, Colour ink) const {
    const Rect box = layout_.cell(row, index);
    draw::fill(box, theme::canvas, theme::cell_radius);
    draw::outline(box, with_alpha(ink, 0.5F), theme::cell_radius);
    labels_[row].write(box, value, ink);
  }

  void cells(int row) const {
    const FlowRow& data = at(row);
    std::set<int> arriving;
    for (const Wire& wire : data.wires) {
      if (is_animating(row) && !wire.carried) arriving.insert(wire.to);
    }
    for (int index = data.cells.first; index < data.cells.end(); ++index) {
      const Rect box = layout_.cell(row, index);
      const bool on_path = path_.nodes.contains({row, index});
      const bool selected = is_present(row) && frame_.selected == CellId{data.cells.buffer, index};
      if (data.is_echo) {
        if (data.has(index))
          ghost(row, index, *data.cells.at(index),
                on_path          ? theme::selection
                : is_future(row) ? theme::raised
                                 : theme::secondary);
      } else if (arriving.contains(index)) {
        draw::outline(box, theme::raised, theme::cell_radius);
      } else if (data.has(index)) {
        const float strength = is_present(row) || on_path ? 1 : is_future(row) ? 0.17F : 0.4F;
        cell(box, row, *data.cells.at(index), strength,
             selected || (on_path && path_.nodes.size() <= flow_.rows.size() + 1));
      } else if (is_present(row)) {
        draw::fill(box, theme::band, theme::cell_radius);
        labels_[row].write(box, *data.cells.at(index), theme::muted);
        if (selected) draw::outline(box, theme::selection, theme::cell_radius, 2);
      }
    }
  }

  /// Draws values read from earlier rows, highlights for the mouse or a thread, and animated
  /// values.
  void present_extras(int row) const {
    const FlowRow& data = at(row);
    for (const Wire& wire : data.wires) {
      if (row == 0 || wire.from.buffer != at(row - 1).cells.buffer || wire.from_row == row - 1 ||
          at(row - 1).cells.at(wire.from.index) == nullptr)
        continue;
      if (!data.is_echo) ghost(row - 1, wire.from.index, wire.value, theme::secondary);
    }
    for (int index = data.cells.first; index < data.cells.end() && !data.is_echo; ++index)
      mark_if_has_finding(frame_, {data.cells.buffer, index}, layout_.cell(row, index));
    for (const Touch& touch : data.touches) {
      if (frame_.is_highlighted(touch) || !frame_.run_info.can.trace)
        draw::outline(layout_.cell(row, touch.index).inset(-3, -3),
                      touch.writes ? theme::write : theme::read, theme::radius, 2);
    }
    for (const Wire& wire : data.wires) {
      if (!is_animating(row) || wire.carried) continue;
      const Rect to = layout_.cell(row, wire.to);
      const Vec2 place = draw::along_wire(bend_of(row, wire) - Vec2(0, to.height() / 2),
                                          to.centre(), frame_.blend);
      if (wire.copied) {
        cell(Rect::around(place, to.width(), to.height()), row, wire.value, 1,
             path_.wires.contains(&wire));
      } else {
        if (frame_.blend > 0.7F)
          cell(to, row, *data.cells.at(wire.to), (frame_.blend - 0.7F) / 0.3F, false);
        draw::dot(place, 4 * std::min(1.0F, 6 * (1 - frame_.blend)),
                  frame_.blend < 0.5F ? theme::read : theme::write);
      }
    }
  }

  const Frame& frame_;
  const FlowQuery::Answer& flow_;
  const FlowLayout& layout_;
  Rect whole_;
  FlowPath path_;
  std::vector<int> visible_;
  std::vector<CellLabels> labels_;  ///< By row.
};

}  // namespace

void paint_flow(const Frame& frame, const FlowQuery::Answer& flow, const FlowLayout& layout,
                Rect whole) {
  const draw::Clip clip(whole);
  FlowPainter(frame, flow, layout, whole).paint();
}

}  // namespace warpwalk
