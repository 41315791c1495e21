// Lays out the verdict, the picture, the first and the worst cell, and the legend.
#include "app/views/difference_panel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float verdict_line = 20;
constexpr float verdict_indent = 26;
constexpr float card_height = 64;
constexpr float cards_width = 236;

/// The inspector then says why the cell has its value.
void go_to_difference(Frame& frame, const BufferComparison& compared, int cell) {
  frame.state.go_to({BugKind::wrong_result, compared.step, "", CellId{compared.buffer, cell}},
                    frame.timeline);
  frame.state.tab = InspectorTab::cell;
}

std::string verdict_of(const DrawableComparisons& all, const BufferComparison& compared,
                       bool is_of_runs) {
  const ArrayDifference& difference = compared.difference;
  const BufferComparison& first = all.items.front().compared;
  if (is_of_runs && !first.difference.differs()) return equal_runs_text(all.every_step);
  std::string text = compared.count_text() + ".";
  if (!difference.mismatch.empty()) text = fmt::format("{}. {}", compared.first_clause(), text);
  if (!is_of_runs || &compared != &first) return text;
  if (!difference.mismatch.empty())
    return fmt::format("They first differ at step {}, where {}", first.step, text);
  return fmt::format("They first differ at step {}, where {}. {}", first.step, first.first_clause(),
                     text);
}

void draw_tolerance_field(State& state, ui::Header& header) {
  const std::string text = state.tolerance ? fmt::format("{}", *state.tolerance) : "";
  const auto typed =
      ui::text_field("tolerance", header.take(76), text, {.hint = "default", .font = Font::label});
  ui::explain(
      "Numbers are equal within this × max(1, |expected|). The default is 1e-5 for floats against "
      "a file, and otherwise 0.");
  if (typed && *typed != text) {
    state.attempt([&] {
      state.tolerance =
          trim(*typed).empty() ? std::nullopt : std::optional(parse_tolerance(*typed));
    });
  }
  if (ui::shows_controls())
    draw::text_in(header.take(62), Font::label, theme::muted, "tolerance", Align::right);
}

/// Returns whether it was clicked.
bool draw_cell_card(const Frame& frame, Rect box, const char* title,
                    const BufferComparison& compared, const CellDifference& cell) {
  const ui::Pointer pointer = ui::control(title, box);
  ui::explain(fmt::format("{} is {} instead of {}. A click shows why.", compared.cell_name(cell),
                          cell.value, cell.expected));
  draw::fill(box, pointer.hovered ? theme::rule : theme::control, theme::radius);
  if (frame.step == compared.step && frame.selected == CellId{compared.buffer, cell.cell})
    draw::outline(box, theme::selection, theme::radius);
  box = box.inset(10, 4);
  Rect row = box.cut_top(20);
  row.left = draw::text_in(row, Font::strong, theme::text, title) + 8;
  draw::text_in(row, Font::code, theme::text, compared.cell_name(cell), Align::right);
  row = box.cut_top(18);
  row.left = draw::text_in(row, Font::tiny, theme::finding, cell.value);
  draw::text_in(row, Font::tiny, theme::secondary, ", not " + cell.expected);
  std::string about = coordinates_text(compared.difference.shape, cell.cell);
  if (std::isfinite(cell.error))
    about += fmt::format("{}error {}", about.empty() ? "" : " · ", format_error(cell.error));
  draw::text_in(box, Font::axis, theme::muted, about);
  return pointer.clicked;
}

void draw_severity_legend(Rect row, const DrawableComparisons::Item& item) {
  const ArrayDifference& difference = item.compared.difference;
  const DifferenceMap& map = *item.map;
  const std::vector<Colour> colours = severity_colours(map);
  const auto entry = [&](bool occurs, int from, int to, const char* meaning) {
    const int swatches = from == to ? 1 : 3;
    const float width =
        10.0F * static_cast<float>(swatches) + draw::text_width(Font::axis, meaning);
    if (!occurs || width + 6 > row.width()) return;
    for (int swatch = 0; swatch < swatches; ++swatch)
      draw::fill(row.cut_left(10).with_height(10), colours[from + (to - from) * swatch / 2]);
    row.left = draw::text(row.left_middle() + Vec2(6, 0), Font::axis, theme::muted, meaning) + 14;
  };
  entry(difference.wrong > difference.not_finite, map.least_wrong(), map.most_wrong(),
        map.least_wrong() == map.most_wrong() ? "wrong" : "least to most wrong");
  entry(difference.not_finite > 0, severity::not_finite, severity::not_finite, "NaN or infinite");
  entry(difference.compared < map.length(), severity::surplus, severity::surplus, "too many");
  entry(difference.tolerated > 0, severity::tolerated, severity::tolerated, "within the tolerance");
  entry(difference.wrong + difference.tolerated < difference.compared, severity::equal,
        severity::equal, "equal");
}

float wrapped_height(Font font, const std::string& text, float width, float line) {
  return text.empty() ? 0 : line * static_cast<float>(draw::wrap(font, text, width).size());
}

bool has_room_for_side_cards(Rect area) { return area.width() >= 2.3F * cards_width; }

}  // namespace

std::string DifferencePanel::Choice::title() const {
  return fmt::format("{} at step {}, against {}", item->compared.name, item->compared.step,
                     item->compared.reference);
}

void DifferencePanel::draw_header(Frame& frame, Rect& area, const std::vector<Choice>& choices,
                                  const Choice* shown) {
  State& state = frame.state;
  const bool is_wide = area.width() > 700;
  ui::Header header(area, "Difference", theme::view_padding);
  if (header.chip("×", false, "Stops comparing.")) {
    if (shows_difference_of_runs(state)) state.against.reset();
    state.expected.clear();
    state.tolerance.reset();
  }
  draw_tolerance_field(state, header);
  if (shown == nullptr) return header.note("");
  if (shown->item->map != nullptr && picture_.is_zoomed()) {
    if (header.chip("Fit", false, "Shows the whole buffer.")) picture_.fit();
  } else if (const BufferComparison& compared = shown->item->compared;
             shown->item->map != nullptr && shown->item->map->length() > 64 &&
             header.chip("Zoom", false, "Zooms to the selected cell, or to the first wrong one.")) {
    const bool is_selected = state.selection && state.selection->buffer == compared.name;
    picture_.show(is_selected ? state.selection->index : compared.cell().index, true);
  }
  if (choices.size() > 1 && ui::shows_controls()) {
    std::vector<std::string> titles;
    titles.reserve(choices.size());
    for (const Choice& choice : choices)
      titles.push_back(choice.title() +
                       (choice.item->compared.difference.differs() ? "" : ": equal"));
    if (const auto picked = ui::combo("comparison", header.take(is_wide ? 130 : 96),
                                      shown->item->compared.name, titles))
      chosen_ = choices[*picked].title();
  }
  header.note(shown->title());
}

void DifferencePanel::draw_body(Frame& frame, Rect area, const DrawableComparisons::Item& item) {
  const BufferComparison& compared = item.compared;
  const ArrayDifference& difference = compared.difference;
  if (item.map != nullptr) draw_severity_legend(area.cut_bottom(24), item);
  if (difference.first && difference.worst) {
    const bool at_side = has_room_for_side_cards(area) && item.map != nullptr;
    Rect cards = at_side ? area.cut_right(cards_width) : area.cut_top(card_height + 4);
    area.cut_right(at_side ? 20 : 0);
    cards.cut_top(4);
    const float width = std::min(at_side ? cards.width() : cards.width() / 2 - 4, cards_width);
    const auto card = [&](const char* title, const CellDifference& cell) {
      Rect box = at_side ? cards.cut_top(card_height + 8) : cards.cut_left(width + 8);
      if (box.height() < card_height ||
          !draw_cell_card(frame, box.cut_top(card_height).cut_left(width), title, compared, cell))
        return;
      go_to_difference(frame, compared, cell.cell);
      picture_.show(cell.cell, false);
    };
    card("First", *difference.first);
    if (difference.wrong > 1) card("Worst", *difference.worst);
  }
  if (item.map == nullptr) return;
  if (const std::optional<int> clicked = picture_.draw(frame, area, item))
    go_to_difference(frame, compared, *clicked);
}

bool DifferencePanel::draw(Frame& frame, Rect& area) {
  const State& state = frame.state;
  const bool of_runs = shows_difference_of_runs(state);
  if (!of_runs) loader_ = nullptr;
  if ((!of_runs && state.expected.empty()) || state.future_hidden || !frame.is_current())
    return false;
  if (of_runs && loader_ == nullptr) loader_ = std::make_shared<RunLoader>();

  std::vector<Choice> choices;
  std::string problem;
  std::string notes;
  const auto collect = [&](const DrawableComparisons* all, bool is_of_runs) {
    if (all == nullptr) return;
    for (const DrawableComparisons::Item& item : all->items)
      choices.push_back({all, &item, is_of_runs});
    for (const std::string& note : all->notes) notes += note + " ";
    if (problem.empty()) problem = all->problem;
  };
  if (!state.expected.empty()) collect(frame.session.ask(ExpectedQuery(state)).answer, false);
  if (of_runs)
    collect(frame.session.ask(AgainstQuery{*state.against, state.tolerance, loader_}).answer, true);
  const auto differs = [](const Choice& one) { return one.item->compared.difference.differs(); };
  auto found = std::ranges::find(choices, chosen_, &Choice::title);
  if (found == choices.end()) found = std::ranges::find_if(choices, differs);
  if (found == choices.end()) found = choices.begin();
  const Choice* shown = choices.empty() || !problem.empty() ? nullptr : &*found;

  const bool is_wrong = shown != nullptr && differs(*shown);
  const std::string verdict =
      shown != nullptr       ? verdict_of(*shown->all, shown->item->compared, shown->is_of_runs)
      : !problem.empty()     ? problem
      : frame.session.busy() ? "Comparing…"
                             : "The comparison was stopped.";
  const float width = area.width() - 2 * theme::view_padding;
  const float verdict_height =
      std::min(wrapped_height(Font::control, verdict, width - verdict_indent, verdict_line), 80.0F);
  const float notes_height = std::min(wrapped_height(Font::axis, notes, width, 16), 32.0F);
  float body_height = is_wrong && shown->item->compared.difference.first ? card_height + 8 : 0;
  const bool has_picture = is_wrong && shown->item->map != nullptr;
  if (has_picture) {
    const bool at_side = has_room_for_side_cards(area.inset(theme::view_padding, 0));
    const float picture = DifferencePicture::wanted_height(
        *shown->item->map, width - (at_side ? cards_width + 60 : 40));
    body_height = 24 + (at_side ? std::max(picture, 2 * body_height + 4) : picture + body_height);
  }
  Rect box = area.cut_top(
      std::round(std::min(theme::header_height + verdict_height + notes_height + body_height + 14,
                          area.height() * (state.against ? 0.52F : 0.62F))));

  const ui::Scope scope("comparison");
  draw::rule_above(box);
  const draw::Clip clip(box);
  draw_header(frame, box, choices, shown);
  box = {box.left + theme::view_padding, box.top - 4, box.right - theme::view_padding,
         box.bottom - 6};
  Rect words = box.cut_top(verdict_height + 4);
  if (is_wrong && ui::control("difference", words).clicked)
    go_to_difference(frame, shown->item->compared, shown->item->compared.cell().index);
  const Vec2 sign = words.cut_left(verdict_indent).corner() + Vec2(8, verdict_line / 2);
  if (is_wrong || !problem.empty()) {
    draw::warning(sign, 14);
  } else {
    draw::dot(sign, 4, shown != nullptr ? theme::good : theme::muted);
  }
  draw::paragraph(words, Font::control, is_wrong || shown == nullptr ? theme::text : theme::good,
                  verdict, verdict_line);
  if (Rect small = box.cut_top(notes_height); !notes.empty()) {
    const draw::Clip lines(small);
    ui::area("notes", small);
    ui::explain(notes);
    draw::paragraph(small, Font::axis, theme::muted, notes, 16);
  }
  if (is_wrong) draw_body(frame, box.inset(0, 2), *shown->item);
  return has_picture;
}

}  // namespace warpwalk
