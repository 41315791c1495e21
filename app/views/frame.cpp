// Answers the questions about the selection that all views share.
#include "app/views/frame.hpp"

#include <algorithm>
#include <cmath>

#include "app/gl/textures.hpp"
#include "app/state/comparison.hpp"
#include "app/state/explain.hpp"

namespace warpwalk {

namespace {

bool wants_checking(const State& state, const RunInfo& run_info) {
  const bool wanted = state.checking == Checking::if_quick || run_info.fault != nullptr;
  if (state.future_hidden) return false;
  return !run_info.can.trace || state.checking == Checking::always ||
         (wanted && run_info.is_quick_to_check);
}

}  // namespace

Frame::Frame(State& chosen, Session& shown, Gui& gui, Pointing earlier)
    : state(chosen),
      session(shown),
      run_info(*shown.run_info()),
      timeline(*run_info.timeline),
      step(shown.step()),
      scale(gui.scale()),
      blend(ease(chosen.playback.blend())),
      pointed(std::move(earlier)),
      selected(find_cell(timeline, step, chosen.selection)),
      link(chosen.selection ? shown.ask_exactly(LinkQuery{*chosen.selection}) : Reply<LinkQuery>()),
      is_checked(wants_checking(chosen, run_info)),
      findings(is_checked ? shown.ask(FindingsQuery()) : Reply<FindingsQuery>()),
      textures_(gui.textures()) {
  session.start_step(state);
  if (!state.expected.empty() && !state.future_hidden && is_current()) add_wrong_results();
}

void Frame::add_wrong_results() {
  const Reply<ExpectedQuery> expected = session.ask(ExpectedQuery(state));
  if (!expected || (is_checked && !findings)) return;
  Findings all = findings ? *findings : Findings();
  for (const DrawableComparisons::Item& item : expected->items) {
    if (item.compared.difference.differs()) all.all.push_back(item.compared.finding());
  }
  if (all.all.empty()) return;
  all_findings_ = std::make_shared<const Findings>(std::move(all));
  findings.answer = all_findings_.get();
}

std::string Frame::where_timed() const {
  if (run_info.ran_on) return run_info.ran_on->empty() ? "" : " on " + *run_info.ran_on;
  return session.device().backend() == Backend::cpu ? " on the CPU" : "";
}

bool Frame::is_selected(CellId cell) const {
  return cell == selected || (link && std::ranges::find(link->cells, cell) != link->cells.end());
}

std::vector<const Finding*> Frame::findings_here() const {
  std::vector<const Finding*> here;
  if (!findings) return here;
  for (const Finding& finding : findings->all) {
    if (finding.step == step) here.push_back(&finding);
  }
  return here;
}

bool Frame::has_finding(CellId cell) const {
  return findings && std::ranges::any_of(findings->all, [&](const Finding& finding) {
           return finding.step == step && marked_cell(finding, timeline) == cell;
         });
}

bool Frame::is_highlighted(const Touch& touch) const {
  if (pointed.line) return touch.place == pointed.line;
  return touch.thread == state.threads.thread && touch.block == state.threads.block;
}

void Frame::point_at(int index, const std::vector<Touch>& touches) {
  for (const Touch& touch : touches) {
    if (touch.index == index) pointing.lines_of_cell.push_back(touch.place);
  }
}

Reply<PastQuery> Frame::past() const {
  if (!state.selection) return {};
  return session.ask_exactly(PastQuery{*state.selection, state.trace_fully || run_info.is_quick});
}

Reply<FutureQuery> Frame::future() const {
  return state.selection && state.follow_forwards && !state.future_hidden
             ? session.ask_exactly(FutureQuery{*state.selection})
             : Reply<FutureQuery>();
}

std::optional<CellId> Frame::editable_origin(CellId cell) const {
  if (!run_info.can.editable) return std::nullopt;
  const BufferInfo& info = run_info.buffer(cell.buffer);
  const bool untouched =
      step == 0 || timeline.content(timeline.stage_index(step) + 1, cell.buffer).id ==
                       timeline.content(0, cell.buffer).id;
  std::optional<CellId> origin;
  if (info.input && untouched) {
    origin = cell;
  } else if (const Reply<PastQuery> known = past(); known && cell == selected) {
    origin = original_of(*known);
  }
  return origin && run_info.buffer(origin->buffer).role != Role::tags ? origin : std::nullopt;
}

void Frame::show(const std::shared_ptr<const Picture>& picture, Rect box, Colour tint) const {
  // Align it to whole pixels, so that a picture of the right size is not resampled.
  const Vec2 corner = glm::round(box.corner() * scale) / scale;
  const Vec2 size = glm::round(box.size() * scale) / scale;
  if (picture != nullptr)
    draw::image(textures_.texture_of(picture),
                {corner.x, corner.y, corner.x + size.x, corner.y + size.y}, tint);
}

int Frame::pixels(float length) const {
  return std::clamp(static_cast<int>(std::lround(length * scale)), 1, max_picture_side);
}

}  // namespace warpwalk
