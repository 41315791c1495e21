// The threads view: which blocks, warps and lanes worked in this step, and what their addresses
// cost.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/views/view.hpp"
#include "app/worker/queries/launch.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float row_height = 26;
constexpr float wire_room = 24;

bool has_blocks(const Timeline& timeline) {
  return std::ranges::any_of(timeline.stages,
                             [](const Stage& stage) { return stage.grid.count() > 1; });
}

bool has_warps(const Timeline& timeline) {
  return std::ranges::any_of(timeline.stages,
                             [](const Stage& stage) { return stage.block.count() > warp_size; });
}

/// A labelled row of 32 boxes.
class Row {
 public:
  Row(Rect& area, Gutters gutters, std::string_view label)
      : box_(area.cut_top(row_height).inset(0, 3)) {
    draw::text({box_.left + theme::view_padding, box_.centre().y}, Font::label, theme::secondary,
               label);
    box_.left += std::min(gutters.left, 88.0F);
    box_.right -= theme::view_padding;
  }

  Rect box() const { return box_; }
  Rect place(int index) const {
    return Rect{box_.across(1.0 * index / warp_size), box_.top,
                box_.across((index + 1.0) / warp_size), box_.bottom}
        .inset(1.5F, 0);
  }

  /// `busy` is from 0 to 1.
  void mark(int index, std::string_view text, float busy, Colour colour, bool chosen) const {
    const Colour fill = busy > 0 ? mix(theme::control, colour, 0.35F + 0.65F * busy) : theme::band;
    draw::fill(place(index), fill, theme::cell_radius);
    if (chosen)
      draw::outline(place(index).inset(-2, -2), theme::selection, theme::radius, theme::wire);
    if (draw::text_width(Font::tiny, text) <= place(index).width()) {
      draw::text(place(index).centre(), Font::tiny, busy > 0 ? theme::ink_on(fill) : theme::muted,
                 text, Align::centre);
    }
  }

  bool clicked(int index) const {
    return ui::area(fmt::format("{} {}", box_.top, index), place(index)).clicked;
  }

 private:
  Rect box_;
};

void draw_blocks(Frame& frame, const Row& row, const BlockQuery::Answer& block,
                 const Stage& stage) {
  ThreadChoice& choice = frame.state.threads;
  const std::int64_t blocks = stage.grid.count();
  if (blocks <= warp_size) {
    for (int index = 0; index < blocks; ++index) {
      const float busy = block.working.empty() ? 0
                                               : static_cast<float>(block.working[index]) /
                                                     static_cast<float>(stage.block.count());
      row.mark(index, std::to_string(index), busy, theme::secondary,
               index == static_cast<int>(block.block));
      if (row.clicked(index)) choice.block = index;
    }
    return;
  }
  Rect box = row.box();
  const std::string total = "of " + format_count(blocks);
  draw::text_in(box.cut_right(draw::text_width(Font::label, total)), Font::label, theme::muted,
                total);
  const std::int64_t shown = std::min(choice.block, blocks - 1);
  if (const auto typed = ui::text_field("block number", box.cut_right(96), std::to_string(shown),
                                        {.bare = true, .font = Font::label})) {
    choice.block = std::llround(
        std::clamp(parse_number(*typed).value_or(0), 0.0, static_cast<double>(blocks - 1)));
  }
  const auto last = static_cast<double>(blocks - 1);
  if (const auto share =
          ui::slider("block", box, static_cast<float>(static_cast<double>(shown) / last)))
    choice.block = std::llround(*share * last);
}

void draw_warps(Frame& frame, const Row& row, const std::set<int>& working, int threads, int warp) {
  for (int index = 0; index * warp_size < threads; ++index) {
    const auto busy = std::distance(working.lower_bound(index * warp_size),
                                    working.lower_bound((index + 1) * warp_size));
    row.mark(index, std::to_string(index), static_cast<float>(busy) / warp_size, theme::secondary,
             index == warp);
    if (row.clicked(index)) frame.state.threads.warp = index;
  }
}

Colour colour_of(const LaneRequest& request) {
  return request.buffer < 0                 ? theme::keyword
         : request.kind == AccessKind::read ? theme::read
                                            : theme::write;
}

std::string subject_of(const Frame& frame, const LaneRequest& request) {
  return request.buffer >= 0                ? frame.run_info.buffer(request.buffer).name
         : request.kind == AccessKind::vote ? "ballot"
                                            : "shuffle";
}

std::string price_of(const LaneRequest& request) {
  if (request.buffer < 0) return "no memory";
  if (request.queue > 1) return fmt::format("{} atomics meet", request.queue);
  return request.sectors > 0 ? counted(request.sectors, "sector")
                             : counted(request.conflicts, "bank conflict");
}

/// Returns the one that was clicked.
std::optional<int> draw_requests(Frame& frame, const Row& row,
                                 const std::vector<const LaneRequest*>& requests, int chosen) {
  const auto count = static_cast<int>(requests.size());
  const int fitting = std::max(static_cast<int>(row.box().width() / 24), 1);
  const int first = std::clamp(chosen - fitting / 2, 0, std::max(count - fitting, 0));
  const float width =
      std::min(row.box().width() / static_cast<float>(std::min(count, fitting)), 170.0F);
  Rect room = row.box();
  std::optional<int> clicked;
  for (int index = first; index < std::min(count, first + fitting); ++index) {
    const LaneRequest& request = *requests[index];
    const std::string buffer = subject_of(frame, request);
    const Rect box = room.cut_left(width).inset(1.5F, 0);
    const ui::Pointer pointer = ui::area(fmt::format("request {}", index), box);
    if (pointer.clicked) clicked = index;
    if (pointer.hovered) {
      frame.pointing.line = request.place;
      ui::tooltip(fmt::format("Line {} {} {}: {}", request.place.line,
                              request.buffer < 0                 ? "holds a"
                              : request.kind == AccessKind::read ? "reads"
                                                                 : "writes",
                              buffer, price_of(request)));
    }
    draw::fill(box, index == chosen ? theme::rule : theme::band, theme::cell_radius);
    Rect words = box.inset(width > 50 ? 6 : 2, 0);
    words.left = draw::text(words.left_middle(), Font::tiny, colour_of(request),
                            std::to_string(request.place.line)) +
                 6;
    const std::string price = request.sectors > 0     ? fmt::format("{}×32 B", request.sectors)
                              : request.conflicts > 0 ? fmt::format("{}-way", request.conflicts + 1)
                                                      : "";
    if (const float needed = draw::text_width(Font::tiny, price + buffer);
        needed + 4 < words.width()) {
      draw::text_in(words, Font::tiny, request.conflicts > 0 ? theme::text : theme::muted, price,
                    Align::right);
    }
    draw::text_in(words, Font::tiny, index == chosen ? theme::text : theme::secondary, buffer);
  }
  return clicked;
}

/// Draws a line from each lane to its bank or sector. Distant sectors are drawn side by side.
void draw_memory(const Row& lanes, const Row& row, const LaneRequest& request, bool shared,
                 std::optional<int> chosen_lane) {
  std::map<std::int64_t, std::set<std::int64_t>> units;
  const auto unit_of = [&](std::int64_t address) {
    return shared ? address / bank_bytes % bank_count : address / sector_bytes;
  };
  for (int lane = 0; lane < warp_size; ++lane) {
    const std::int64_t address = request.addresses[lane];
    if (request.is_active(lane)) units[unit_of(address)].insert(address / bank_bytes);
  }
  const std::int64_t first = shared ? 0 : units.begin()->first;
  const bool packed = units.rbegin()->first - first >= warp_size;
  const auto place_of = [&](std::int64_t unit) {
    return static_cast<int>(packed ? std::distance(units.begin(), units.find(unit)) : unit - first);
  };
  for (int index = 0; index < warp_size && !packed; ++index)
    row.mark(index, std::to_string(first + index), 0, 0, false);
  for (const auto& [unit, words] : units) {
    const bool queued = shared && words.size() > 1;
    row.mark(place_of(unit), queued ? fmt::format("×{}", words.size()) : std::to_string(unit), 1,
             colour_of(request), false);
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!request.is_active(lane)) continue;
    const Rect from = lanes.place(lane);
    const Rect to = row.place(place_of(unit_of(request.addresses[lane])));
    const Colour colour = lane == chosen_lane
                              ? theme::selection
                              : with_alpha(colour_of(request), chosen_lane ? 0.45F : 0.9F);
    draw::wire({from.centre().x, from.bottom}, {to.centre().x, to.top}, colour, colour, 1.2F);
  }
}

/// Draws a line from each lane to the lane that receives its value, or shows the ballot's bits.
void draw_lane_exchange(const Row& lanes, const Row& row, const LaneRequest& request) {
  for (int lane = 0; lane < warp_size; ++lane) {
    const std::int64_t from = request.addresses[lane];
    if (!request.is_active(lane)) continue;
    const bool vote = request.kind == AccessKind::vote;
    const bool active = vote ? from != 0 : from != lane;
    row.mark(lane, std::to_string(vote ? from : lane), active ? 1 : 0, theme::keyword, false);
    const Rect source = lanes.place(vote ? lane : static_cast<int>(from));
    if (active)
      draw::wire({source.centre().x, source.bottom},
                 {row.place(lane).centre().x, row.place(lane).top}, theme::keyword, theme::keyword,
                 1.2F);
  }
}

void write_totals(ui::Header& header, const BlockQuery::Answer& block, int working, int threads) {
  int sectors = 0;
  int conflicts = 0;
  bool shared = false;
  std::map<CellId, int> atomics;
  for (const LaneRequest& request : block.requests) {
    sectors += request.sectors;
    conflicts += request.conflicts;
    shared = shared || (request.sectors == 0 && request.buffer >= 0);
  }
  int queue = 0;
  for (const Access& access : block.accesses)
    queue = is_atomic(access.kind) ? std::max(queue, ++atomics[cell_of(access)]) : queue;
  const auto write = [&](int count, std::string_view words) {
    draw::text_in(header.take(draw::text_width(Font::label, words)), Font::label, theme::secondary,
                  words);
    const std::string number = format_count(count);
    draw::text_in(header.take(draw::text_width(Font::strong, number) + 14), Font::strong,
                  theme::text, number, Align::right);
  };
  if (queue > 0) write(queue, queue == 1 ? "atomic at an address" : "atomics at one address");
  if (shared) write(conflicts, conflicts == 1 ? "bank conflict" : "bank conflicts");
  if (sectors > 0) write(sectors, sectors == 1 ? "sector" : "sectors");
  write(threads - working, "idle");
  write(working, "working");
}

/// A trace that is cut short still has all of the steps before its last.
bool holds_whole_step(const BlockQuery::Answer& block, int barriers) {
  const Trace& trace = *block.trace;
  return !trace.truncated || (!trace.transfers.empty() &&
                              trace.accesses[trace.transfers.back().write].barriers > barriers);
}

class ThreadsView final : public View {
 public:
  /// The same at every step of a run, so that the views above it do not move.
  static float height(const Timeline& timeline);

  ViewSize size(const Frame& frame, Rect area) const override {
    return {.fixed = std::min(height(frame.timeline), area.height() / 2)};
  }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  int chosen_request_ = -1;  ///< An index into the warp's requests. -1 chooses the most expensive.
  int chosen_at_ = 0;
};

float ThreadsView::height(const Timeline& timeline) {
  return theme::header_height + wire_room + 8 +
         row_height * (3.0F + (has_blocks(timeline) ? 1.0F : 0) + (has_warps(timeline) ? 1.0F : 0));
}

void ThreadsView::draw(Frame& frame, Rect area, Gutters gutters) {
  ThreadChoice& choice = frame.state.threads;
  ui::Header header(area, "Threads", theme::view_padding);
  area.top -= 4;
  const Reply<BlockQuery> block = frame.session.ask(BlockQuery{choice.block});
  if (!block || block->trace == nullptr) {
    const bool known = block && block.step == frame.step;
    const char* why = frame.step == 0 ? "No kernel has run yet."
                      : known         ? "This step’s threads are not traced."
                                      : "";
    draw::text(area.centre() - Vec2(0, 12), Font::control, theme::muted, why, Align::centre);
    return;
  }
  const bool is_whole = holds_whole_step(*block, frame.timeline.barriers_before(block.step));
  if (!is_whole && block->accesses.empty()) {
    draw::text(area.centre() - Vec2(0, 12), Font::control, theme::muted,
               "This block makes too many accesses to be traced as far as this step.",
               Align::centre);
    return;
  }
  const Stage& stage = frame.timeline.stage_of(block.step);
  const auto threads = static_cast<int>(stage.block.count());
  const int warp = std::min(choice.warp, (threads - 1) / warp_size);
  std::set<int> working;
  for (const Access& access : block->accesses) working.insert(access.thread);
  if (is_whole) {
    write_totals(header, *block, static_cast<int>(working.size()), threads);
  } else {
    constexpr const char* partial = "only the first accesses were traced";
    draw::text_in(header.take(draw::text_width(Font::label, partial)), Font::label,
                  theme::secondary, partial);
  }
  if (has_blocks(frame.timeline)) draw_blocks(frame, Row(area, gutters, "block"), *block, stage);
  if (has_warps(frame.timeline))
    draw_warps(frame, Row(area, gutters, "warp"), working, threads, warp);

  std::vector<const LaneRequest*> requests;
  for (const LaneRequest& request : block->requests) {
    if (request.warp == warp) requests.push_back(&request);
  }
  if (std::exchange(chosen_at_, frame.step) != frame.step ||
      chosen_request_ >= std::ssize(requests))
    chosen_request_ = -1;
  const auto most_expensive =
      std::ranges::max_element(requests, {}, [&](const LaneRequest* request) {
        return std::tuple(request->place == frame.pointed.line, request->conflicts + request->queue,
                          request->buffer < 0, request->sectors, request->kind != AccessKind::read);
      });
  const bool by_line =
      most_expensive != requests.end() && (*most_expensive)->place == frame.pointed.line &&
      (chosen_request_ < 0 || requests[chosen_request_]->place != frame.pointed.line);
  const int chosen = chosen_request_ < 0 || by_line
                         ? static_cast<int>(most_expensive - requests.begin())
                         : chosen_request_;
  const LaneRequest* request = requests.empty() ? nullptr : requests[chosen];
  chosen_request_ =
      draw_requests(frame, Row(area, gutters, "line"), requests, chosen).value_or(chosen_request_);

  const Row lanes(area, gutters, "lane");
  std::optional<int> chosen_lane;
  for (int lane = 0; lane < std::min(warp_size, threads - warp * warp_size); ++lane) {
    const int thread = warp * warp_size + lane;
    const float busy = request != nullptr && request->is_active(lane) ? 1
                       : working.contains(thread)                     ? 0.01F
                                                                      : 0;
    if (thread == choice.thread) chosen_lane = lane;
    lanes.mark(lane, std::to_string(lane), busy, theme::text, thread == choice.thread);
    if (!lanes.clicked(lane)) continue;
    choice = {block->block, warp, thread == choice.thread ? std::nullopt : std::optional(thread)};
    frame.state.tab = choice.thread ? InspectorTab::thread : InspectorTab::cell;
  }
  header.note(fmt::format(
      "block {} · warp {}{}", format_count(block->block), warp,
      request != nullptr ? fmt::format(" · line {}: {}", request->place.line, price_of(*request))
                         : ""));
  if (request == nullptr) return;
  area.cut_top(wire_room);
  if (request->buffer < 0)
    return draw_lane_exchange(
        lanes, Row(area, gutters, request->kind == AccessKind::vote ? "vote" : "to lane"),
        *request);
  const bool shared = frame.run_info.buffer(request->buffer).shared;
  draw_memory(lanes, Row(area, gutters, shared ? "bank" : "sector"), *request, shared, chosen_lane);
}

bool threads_applies(const RunInfo& run) { return run.can.trace; }

bool threads_is_default(const RunInfo& run, const ViewSet& special) {
  if (special.contains("space")) return false;
  // Several matrices need all the room.
  if (special.contains("matrix"))
    return std::ranges::count(run.timeline->buffers, true, &BufferInfo::input) == 1;
  return is_small(run) && special.empty() && !works_in_place(*run.timeline);
}

}  // namespace

ViewType threads_view() {
  return {"threads", "Threads", make_view<ThreadsView>, threads_applies, threads_is_default};
}

}  // namespace warpwalk
