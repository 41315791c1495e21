// The matrix view: a launch's buffers in rows and columns, and the inside of one of its blocks.
#include "app/views/view.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/views/marks.hpp"
#include "app/views/matrix/cells.hpp"
#include "app/views/matrix/links.hpp"
#include "app/views/matrix/variable.hpp"
#include "app/views/memory_marks.hpp"
#include "app/views/warp/position.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr int small_launch_threads = 4096;
/// Of the query for the cell under the mouse. Those of the panes count from 0.
constexpr int pointed_slot = -1;

/// "(2, 1)", or "5" in one dimension.
std::string coordinates_in(Extent extent, std::int64_t index) {
  if (extent.count() == extent.x) return format_count(index);
  const std::string plane = fmt::format("{}, {}", index % extent.x, index / extent.x % extent.y);
  return extent.z > 1 ? fmt::format("({}, {})", plane, index / extent.x / extent.y)
                      : "(" + plane + ")";
}

std::string sides_of_extent(Extent extent) {
  std::string text = format_count(extent.x);
  if (extent.count() > extent.x) text += " × " + format_count(extent.y);
  return extent.z > 1 ? text + " × " + format_count(extent.z) : text;
}

/// What one frame shows.
struct MatrixScene {
  const Stage* launch = nullptr;
  bool is_running = false;  ///< The step is in `launch`, which is a kernel.
  bool is_small = false;    ///< Running it again takes no time to speak of.
  std::int64_t block = 0;
  std::vector<MatrixPane> matrices;
  std::vector<MatrixPane> tiles;
  const BlockTiles* traced = nullptr;
  MatrixColours colours;
  std::optional<Rect> variable;
  std::string note;

  const MatrixPane* find(int buffer) const {
    for (const auto* panes : {&matrices, &tiles}) {
      const auto found = std::ranges::find(*panes, buffer, &MatrixPane::buffer);
      if (found != panes->end()) return &*found;
    }
    return nullptr;
  }
  const SharedTile* tile(int buffer) const {
    return traced != nullptr && traced->tiles.contains(buffer) ? &traced->tiles.at(buffer)
                                                               : nullptr;
  }
  /// The box of a matrix that the block writes.
  std::optional<CellBox> own_cells(const MatrixPane& like) const {
    for (const MatrixPane& pane : matrices) {
      if (traced != nullptr && pane.sides() == like.sides() &&
          traced->written.contains(pane.buffer))
        return bounds_of(boxes_of(traced->written.at(pane.buffer), pane.columns));
    }
    return std::nullopt;
  }
};

/// The scale does not end at the largest count, so that two runs of one size can be compared.
void ask_for_read_counts(Frame& frame, int stage, MatrixScene& scene) {
  MatrixColours& colours = scene.colours;
  colours.shows_reads = true;
  const Reply<ReadCountQuery> reply = frame.session.ask_exactly(ReadCountQuery{stage});
  scene.note = reply ? "the reads of this launch could not be counted" : "counting the reads…";
  if (!reply || *reply == nullptr) return;
  colours.reads = *reply;
  std::int64_t total = 0;
  for (const auto& [buffer, counts] : colours.reads->buffers) {
    total += counts.total;
    colours.top_count = std::max(colours.top_count, counts.most);
  }
  for (const MatrixPane& pane : scene.matrices) {
    colours.top_count =
        std::max<std::uint32_t>(colours.top_count, std::min(pane.columns, pane.rows()));
  }
  for (const MatrixPane& pane : scene.tiles) {
    if (const SharedTile* tile = scene.tile(pane.buffer))
      colours.top_count = std::max(colours.top_count, std::ranges::max(tile->reads));
  }
  scene.note = counted(total, "global read");
}

void draw_count_legend(Rect box, std::uint32_t top) {
  box.left = draw::text(box.left_middle(), Font::axis, theme::muted, "1") + 5;
  box.right -= draw::text_width(Font::axis, format_count(top)) + 13;
  draw::text({box.right + 5, box.centre().y}, Font::axis, theme::muted, format_count(top));
  constexpr int shades = 12;
  for (int shade = 0; shade < shades; ++shade) {
    draw::fill(Rect{box.across(1.0 * shade / shades), box.top, box.across((shade + 1.0) / shades),
                    box.bottom}
                   .with_height(8),
               value_colour(static_cast<float>(shade) / (shades - 1)));
  }
}

/// Returns whether any tile has a halo.
bool draw_tile_links(const MatrixScene& scene) {
  bool has_halo = false;
  for (const MatrixPane& source : scene.matrices) {
    RangeSet loaded;
    for (const MatrixPane& pane : scene.tiles) {
      if (const SharedTile* tile = scene.tile(pane.buffer)) {
        for (const KeyRange range : cells_in(source, tile->sources).ranges()) loaded.add(range);
      }
    }
    if (!loaded.empty()) dim_outside(source, bounds_of(boxes_of(loaded, source.columns)));
  }
  for (const MatrixPane& pane : scene.tiles) {
    const SharedTile* tile = scene.tile(pane.buffer);
    for (const MatrixPane& source : scene.matrices) {
      if (tile == nullptr) break;
      const auto from = outline_region(source, cells_in(source, tile->sources), theme::read);
      if (from) draw_ribbon(from->inset(-2, -2), pane.port.inset(-2, -2), theme::read);
      const std::optional<CellBox> own = scene.own_cells(source);
      const auto inside = own ? inside_of_halo(*tile, pane.columns, source, *own) : std::nullopt;
      if (!inside) continue;
      has_halo = true;
      for (const auto& [shown, cells] : {std::pair(&pane, *inside), std::pair(&source, *own)}) {
        const draw::Clip clip(shown->port);
        draw::outline(shown->box(cells), theme::canvas, 0, 3.5F);
        draw::outline(shown->box(cells), theme::write, 0, 1.5F);
      }
    }
  }
  return has_halo;
}

class MatrixView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 2.6F}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  void draw_controls(Frame& frame, ui::Header& header);
  /// `nullopt` until the row widths are known.
  std::optional<MatrixScene> compose(Frame& frame);
  void lay_out(Frame& frame, MatrixScene& scene, Rect area);
  void draw_block_panel(Frame& frame, MatrixScene& scene, Rect box);
  void draw_block_text(Frame& frame, const MatrixScene& scene, Rect box) const;
  void draw_pane(Frame& frame, MatrixScene& scene, const MatrixPane& pane, int slot);
  void mark_block(MatrixScene& scene) const;
  void mark_selection(Frame& frame, MatrixScene& scene);

  BlockVariable variable_;
  Camera tile_camera_;
  std::optional<bool> shows_block_;    ///< `nullopt` shows it if it has anything.
  std::optional<NamedCell> followed_;  ///< The last selection whose writer was chosen.
  bool was_clicked_ = false;
  bool has_panel_ = false;
  /// What a block writes, which is kept while the next step is traced.
  std::pair<const Stage*, glm::ivec2> block_result_;
};

void MatrixView::draw_controls(Frame& frame, ui::Header& header) {
  State& state = frame.state;
  if (header.chip("Fit", false, "Shows each matrix whole (F).")) state.camera = tile_camera_ = {};
  if (!frame.run_info.can.trace) return;
  if (header.chip("Reads", state.colours_reads,
                  "Colours each cell by how often the launch reads it."))
    state.colours_reads = !state.colours_reads;
  if (header.chip("Block", shows_block_.value_or(has_panel_),
                  "Shows one block’s shared tiles, and a variable of its threads."))
    shows_block_ = !shows_block_.value_or(has_panel_);
}

std::optional<MatrixScene> MatrixView::compose(Frame& frame) {
  const Timeline& timeline = frame.timeline;
  const int stage = launch_to_show(timeline, frame.step);
  MatrixScene scene{.launch = stage >= 0 ? &timeline.stages[stage] : nullptr};
  const Stage* launch = scene.launch;
  const bool has_trace = launch != nullptr && launch->is_kernel() && launch->traceable();
  std::map<int, int> widths;
  if (has_trace && std::ranges::any_of(launch->uses, [&](const BufferUse& use) {
        return timeline.buffers[use.buffer].width == 0 && (!use.shared || launch == frame.stage());
      })) {
    const Reply<RowWidthQuery> reply = frame.session.ask(RowWidthQuery{stage});
    if (reply.query == nullptr && image_buffer(timeline) < 0) return std::nullopt;
    if (reply) widths = *reply;
  }
  scene.matrices =
      matrix_panes(timeline, frame.step, widths,
                   {timeline.find(frame.state.buffer), frame.selected.value_or(CellId()).buffer});
  if (launch == nullptr || !launch->is_kernel()) return scene;
  scene.note = fmt::format("{} block{} of {} threads", sides_of_extent(launch->grid),
                           launch->grid.count() == 1 ? "" : "s", sides_of_extent(launch->block));
  scene.is_running = launch == frame.stage();
  scene.is_small = frame.run_info.is_quick && launch->threads() <= small_launch_threads;
  scene.block = std::clamp<std::int64_t>(frame.state.threads.block, 0,
                                         std::max<std::int64_t>(launch->grid.count() - 1, 0));
  if (scene.is_running && shows_block_.value_or(true))
    scene.tiles = tile_panes(timeline, *launch, widths, scene.block);
  if (scene.is_running && has_trace) {
    const Reply<TileQuery> reply = frame.session.ask_exactly(TileQuery{scene.block});
    if (reply && *reply) scene.traced = &**reply;
  }
  // A block may compute more cells than it has threads, or fewer.
  for (const MatrixPane& pane : scene.matrices) {
    if (const auto own = scene.block == 0 ? scene.own_cells(pane) : std::nullopt)
      block_result_ = {launch, own->end};
  }
  if (block_result_.first == launch && launch->grid.y > 1 && block_result_.second != glm::ivec2(1))
    cover_with_blocks(scene.matrices, *launch, block_result_.second);
  if (frame.state.colours_reads && has_trace) ask_for_read_counts(frame, stage, scene);
  if (frame.state.colours_reads && !has_trace) scene.note = "this launch has no trace of its reads";
  return scene;
}

void MatrixView::lay_out(Frame& frame, MatrixScene& scene, Rect area) {
  const bool is_wanted = shows_block_.value_or(scene.is_small || !frame.state.variable.empty());
  variable_.update(frame, scene.block, scene.is_running && is_wanted && !scene.colours.shows_reads,
                   shows_block_.value_or(false));
  const bool has_panel = !scene.tiles.empty() || variable_.is_shown();
  has_panel_ = has_panel;
  const auto count = static_cast<int>(scene.matrices.size());
  const Vec2 gap(std::clamp(area.width() * 0.07F, 20.0F, 72.0F), has_panel ? 22 : 12);
  MatrixSlots slots = divide_into_slots(area, count, has_panel, gap);
  // In one row, the block stands between the matrices that it loads.
  if (has_panel && count > 1 && slots.panes.back().top == slots.lead.top)
    std::swap(slots.lead, slots.panes.front());
  for (int index = 0; index < count; ++index) {
    MatrixPane& pane = scene.matrices[index];
    Camera& camera = frame.state.camera;
    pane.place(slots.panes[index], camera);
    if (!frame.revealing || !frame.selected || frame.selected->buffer != pane.buffer) continue;
    if (const Vec2 at = pane.cell(frame.selected->index).centre(); !pane.port.contains(at))
      camera.pan += (pane.fitted.centre() - at) / pane.fitted.height();
  }
  if (has_panel) draw_block_panel(frame, scene, slots.lead);
}

void MatrixView::draw_block_panel(Frame& frame, MatrixScene& scene, Rect box) {
  const ui::Scope scope("block");
  box = {box.left - 8, box.top, box.right + 8, box.bottom + 4};
  draw::fill(box, theme::panel, theme::radius);
  draw::outline(box, theme::rule, theme::radius);
  const bool has_variable = variable_.is_shown();
  const auto count = static_cast<int>(scene.tiles.size()) + (has_variable ? 1 : 0);
  box = box.inset(12, 8);
  MatrixSlots slots = divide_into_slots(box, count, true, {14, 6});
  // The words go above the panes instead, if that leaves those much larger.
  const Rect top = box.cut_top(has_variable && box.height() > 200 ? 72 : 28);
  const std::vector<Rect> below = divide_into_slots(box, count, false, {14, 6}).panes;
  if (slots.lead.width() < 80 ||
      square_in(below.front()) > (count == 3 ? 1.3F : 1) * square_in(slots.panes.front()))
    slots = {top, below};
  // In one row, the second tile stands last, so that its ribbon does not cross the variable.
  const bool is_between = has_variable && count == 3 && slots.panes[1].top == slots.panes[2].top;
  if (is_between) std::swap(slots.panes[1], slots.panes[2]);
  draw_block_text(frame, scene, slots.lead);
  for (std::size_t index = 0; index < scene.tiles.size(); ++index)
    scene.tiles[index].place(slots.panes[index], tile_camera_);
  if (has_variable) scene.variable = variable_.draw(frame, slots.panes.back(), tile_camera_);
  if (is_between) scene.variable = Rect{box.right, box.bottom, box.right + 8, box.bottom + 4};
}

void MatrixView::draw_block_text(Frame& frame, const MatrixScene& scene, Rect box) const {
  const Stage& launch = *scene.launch;
  const std::int64_t blocks = launch.grid.count();
  Rect row = box.cut_top(24);
  const std::string place = coordinates_in(launch.grid, scene.block);
  const bool is_roomy =
      draw::text_width(Font::strong, "Inside block " + place) + (box.height() < 24 ? 60 : 0) <=
      row.width();
  row.left = draw::text_in(row, Font::strong, theme::text,
                           (is_roomy ? "Inside block " : "Block ") + place);
  if (blocks > 1 && ui::shows_controls()) {
    if (row.width() < 60 && box.height() >= 24) row = box.cut_top(24);
    ThreadChoice& threads = frame.state.threads;
    if (ui::chip("←", row.cut_left(30), false, "Shows the block before."))
      threads.block = (scene.block + blocks - 1) % blocks;
    if (ui::chip("→", row.cut_left(30), false, "Shows the next block."))
      threads.block = (scene.block + 1) % blocks;
  }
  const draw::Clip clip(box);
  if (scene.traced != nullptr && scene.traced->is_cut)
    draw::paragraph(box, Font::label, theme::muted, "Its trace is too long to reach this step.");
  const int thread = frame.state.threads.thread.value_or(0);
  const std::string arithmetic = variable_.arithmetic(thread);
  if (arithmetic.empty() || thread >= launch.block.count() || box.height() < 40) return;
  box.cut_top(std::clamp(box.height() - 100, 0.0F, 14.0F));
  const std::string owner = "thread " + coordinates_in(launch.block, thread);
  const std::string full = variable_.name() + " of " + owner;
  draw::text_in(box.cut_top(20), Font::label, theme::muted,
                draw::text_width(Font::label, full) <= box.width() ? full : owner);
  const bool is_short = draw::text_width(Font::value, arithmetic) <= box.width();
  draw::paragraph(box, is_short ? Font::value : Font::code, theme::write, arithmetic, 22);
}

void MatrixView::draw_pane(Frame& frame, MatrixScene& scene, const MatrixPane& pane, int slot) {
  const BufferInfo& info = frame.run_info.buffer(pane.buffer);
  const ui::Scope scope(info.name);
  const SharedTile* tile = scene.tile(pane.buffer);
  draw_matrix_pane(frame, pane, slot, scene.colours, tile,
                   scene.is_running && scene.is_small && !frame.state.future_hidden);
  const ui::Pointer pointer = ui::area("cells", pane.port);
  const std::optional<int> index =
      steer_matrix_pane(pane, pointer, info.shared ? tile_camera_ : frame.state.camera);
  if (!index) return;
  const auto name_of = [&](const MatrixPane& in, int cell) {
    return fmt::format("{}[{}][{}]", frame.run_info.buffer(in.buffer).name, cell / in.columns,
                       cell % in.columns);
  };
  std::string words = name_of(pane, *index);
  const auto pointed = frame.session.ask_exactly(
      MatrixQuery{
          info.name, pane.columns, scene.block, {*index % pane.columns, *index / pane.columns}},
      pointed_slot);
  if (pointed && !pointed->values.empty() && pointed->values.front().size() > 0) {
    words += " = " + info.text(pointed->values.front());
  } else if (tile != nullptr && !tile->values.empty()) {
    words += " = " + info.text(tile->values[*index]);
  }
  words += "\ncell " + format_count(*index);
  const CellId origin = tile != nullptr ? tile->origins[*index] : CellId();
  if (const MatrixPane* source = scene.find(origin.buffer))
    words += "\nloaded from " + name_of(*source, origin.index);
  if (const auto& reads = scene.colours.reads;
      reads && reads->buffers.contains(pane.buffer) &&
      *index < std::ssize(reads->buffers.at(pane.buffer).cells))
    words += "\n" + counted(reads->buffers.at(pane.buffer).cells.at(*index), "read");
  ui::tooltip(words);
  if (!pointer.clicked) return;
  frame.select({pane.buffer, pane.first + *index});
  was_clicked_ = true;
}

void MatrixView::mark_block(MatrixScene& scene) const {
  if (scene.traced == nullptr || scene.colours.shows_reads) return;
  if (draw_tile_links(scene)) scene.note += " · the halo is outside the orange line";
  for (const MatrixPane& pane : scene.matrices) {
    if (scene.tiles.empty())
      outline_region(pane, cells_in(pane, scene.traced->read), theme::read, 1.5F);
    const auto own =
        outline_region(pane, cells_in(pane, scene.traced->written), theme::write, 1.5F);
    if (own && scene.variable && variable_.stored_to() == pane.buffer)
      draw_dashed_arrow(scene.variable->inset(-3, -3), own->inset(-3, -3), theme::write);
  }
}

void MatrixView::mark_selection(Frame& frame, MatrixScene& scene) {
  State& state = frame.state;
  CellRanges marked;
  if (frame.selected && frame.run_info.can.trace) {
    const auto sources =
        frame.session.ask_exactly(CellSourcesQuery{*state.selection, !state.future_hidden});
    if (sources) marked = sources->cells;
    if (!marked.empty() && !scene.colours.shows_reads)
      scene.note =
          fmt::format("outlined: {} {} {} from", sources->is_complete ? "what" : "some of what",
                      frame.run_info.local_cell_name(frame.step, *frame.selected),
                      sources->is_later ? "will come" : "comes");
    // A thread that a flag or a lesson has chosen stays chosen.
    const bool is_free = was_clicked_ || (state.threads.block == 0 && !state.threads.thread);
    if (sources && std::exchange(followed_, state.selection) != state.selection) {
      if (const auto writer = sources->writer; writer && is_free)
        state.threads = {writer->first, writer->second / warp_size, writer->second};
      was_clicked_ = false;
    }
  }
  if (const WarpPosition at = warp_position(frame); at.current() != nullptr) {
    std::erase_if(marked,
                  [&](const auto& entry) { return frame.run_info.buffer(entry.first).shared; });
    for (const LaneAccess& access : at.lines->accesses(at.row)) {
      if (access.cell.buffer >= 0 && access.lane == at.lane.value_or(access.lane))
        add_cell(marked, access.cell);
    }
  }
  for (const auto* panes : {&scene.matrices, &scene.tiles}) {
    for (const MatrixPane& pane : *panes) {
      outline_region(pane, cells_in(pane, marked), theme::selection, 1.5F);
      const auto box_of = [&](CellId cell) {
        const bool is_here = cell.buffer == pane.buffer && cell.index >= pane.first &&
                             cell.index - pane.first < pane.count;
        return is_here ? std::optional(pane.cell(cell.index - pane.first)) : std::nullopt;
      };
      const draw::Clip clip(pane.port.inset(-10, -10));
      mark_selection_and_findings(frame, box_of);
    }
  }
}

void MatrixView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  ui::Header header(area, "Matrix", theme::view_padding);
  draw_controls(frame, header);
  // A cell in shared memory is shown by choosing its block.
  if (const int each =
          frame.selected ? frame.timeline.cells_per_block(frame.step, frame.selected->buffer) : 0;
      frame.revealing && each > 0)
    frame.state.threads.block = frame.selected->index / each;
  std::optional<MatrixScene> scene = compose(frame);
  if (!scene || scene->matrices.empty()) {
    draw::text(area.centre(), Font::control, theme::muted,
               scene ? "No matrix is in use at this step." : "Finding the row widths…",
               Align::centre);
    return;
  }
  lay_out(frame, *scene,
          {area.left + theme::view_padding, area.top - 4, area.right - theme::view_padding,
           area.bottom - 14});
  int slot = 0;
  for (const MatrixPane& pane : scene->matrices) draw_pane(frame, *scene, pane, slot++);
  for (const MatrixPane& pane : scene->tiles) draw_pane(frame, *scene, pane, slot++);
  mark_block(*scene);
  mark_selection(frame, *scene);
  if (scene->colours.reads != nullptr && area.width() > 560)
    draw_count_legend(header.take(120), scene->colours.top_count);
  header.note(scene->note);
}

bool matrix_applies(const RunInfo& run) {
  return image_buffer(*run.timeline) >= 0 ||
         (run.program && std::ranges::any_of(run.timeline->stages, &Stage::is_kernel));
}

}  // namespace

ViewType matrix_view() { return {"matrix", "Matrix", make_view<MatrixView>, matrix_applies}; }

}  // namespace warpwalk
