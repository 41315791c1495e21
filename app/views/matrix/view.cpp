// The matrix view: a launch's buffers in rows and columns, and the inside of one of its blocks.
#include "app/views/view.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/views/marks.hpp"
#include "app/views/matrix/block_panel.hpp"
#include "app/views/matrix/scene_marks.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr int small_launch_threads = 4096;
/// Of the query for the cell under the mouse. Those of the panes count from 0.
constexpr int pointed_slot = -1;

std::string sides_of_extent(Extent extent) {
  std::string text = format_count(extent.x);
  if (extent.count() > extent.x) text += " × " + format_count(extent.y);
  return extent.z > 1 ? text + " × " + format_count(extent.z) : text;
}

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

class MatrixView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 2.6F}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  void draw_controls(Frame& frame, ui::Header& header);
  /// `nullopt` until the row widths are known.
  std::optional<MatrixScene> compose(Frame& frame);
  void lay_out(Frame& frame, MatrixScene& scene, Rect area);
  void draw_pane(Frame& frame, MatrixScene& scene, const MatrixPane& pane, int slot);

  BlockVariable variable_;
  SelectionMarks selection_;
  Camera tile_camera_;
  std::optional<bool> shows_block_;  ///< `nullopt` shows it if it has anything.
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
  if (has_panel) draw_block_panel(frame, scene, variable_, tile_camera_, slots.lead);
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
  selection_.note_click();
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
  mark_block(*scene, variable_);
  selection_.draw(frame, *scene);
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
