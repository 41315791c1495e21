// Draws the text, and scrolls to the lines of the step.
#include "app/panels/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/views/warp/moves.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float line_height = 20;

constexpr float share_gutter = 26;

Font code_font(Rect row) { return row.width() < 430 ? Font::tiny : Font::code; }

/// The width at the right of the tokens, while the shares of lanes are shown.
float room_after(Rect row, std::span<const Token> tokens) {
  float room = row.width() - share_gutter - 42;
  for (const Token& token : tokens) room -= draw::text_width(code_font(row), token.text);
  return room;
}

/// The share of the lanes that are active on a line, over a bar of that length.
void draw_share(Rect box, double share) {
  box = {box.left + 6, box.top + 3, box.left + 35, box.bottom - 3};
  draw::fill(box, theme::band, 2);
  draw::fill({box.left, box.top, box.across(share), box.bottom}, theme::rule, 2);
  draw::text_in(box.inset(1, 0), Font::tiny, share < 1 ? theme::text : theme::muted,
                format_share(share), Align::right);
}

float note_width(const LineNotes::Note& note, Font font) {
  return draw::text_width(font, note.text + note.result) + 20;
}

/// At the right of `row`.
void draw_note(Rect row, const LineNotes::Note& note, Font font, bool is_current) {
  Rect box = row.cut_right(note_width(note, font));

  box = {box.left + 6, box.top, box.right - 13, box.bottom};
  draw::text_in(box.cut_right(draw::text_width(font, note.result)), font,
                is_current ? theme::write : theme::secondary, note.result);
  draw::text_in(box, font, is_current ? theme::text : theme::muted, note.text);
}

void draw_line(Rect row, const SourceFile::Row& line, std::span<const Token> tokens,
               Colour highlight, bool in_focus, bool pointed, bool dimmed, float indent = 0) {
  const std::string_view text = line.text;
  const bool removed = line.number == 0;
  if (line.added || removed)
    draw::fill(row, with_alpha(theme::finding, line.added ? 0.16F : 0.07F));
  if (highlight != 0 || in_focus) {
    draw::fill(row, highlight != 0 ? with_alpha(highlight, pointed ? 0.34F : 0.14F)
                                   : with_alpha(theme::secondary, 0.06F));
    draw::fill({row.left, row.top, row.left + 3, row.bottom},
               highlight != 0 ? highlight : theme::raised);
  }
  const Font font = code_font(row);
  row.left += indent;
  draw::text({row.left + 34, row.centre().y}, Font::tiny,
             line.added || removed ? theme::finding
             : highlight != 0      ? highlight
                                   : theme::faint,
             removed ? "-" : (line.added ? "+" : "") + std::to_string(line.number), Align::right);
  const float advance = draw::text_width(font, "0");
  const auto x_of = [&](std::size_t column) {
    return row.left + 42 + static_cast<float>(column) * advance;
  };
  std::size_t columns = 0;
  for (const Token& token : tokens) {
    if (x_of(columns) > row.right) break;
    draw::text({x_of(columns), row.centre().y}, font,
               removed                 ? theme::secondary
               : dimmed && !line.added ? mix(token.colour(), theme::panel, 0.3F)
                                       : token.colour(),
               token.text);
    // A UTF-8 continuation byte takes no column.
    columns += std::ranges::count_if(token.text, [](char byte) { return (byte & 0xC0) != 0x80; });
  }
  if (!removed || text.empty()) return;
  draw::rule_above({x_of(text.find_first_not_of(' ')), row.centre().y, x_of(columns), 0},
                   theme::finding);
}

double visible_lines(Rect area) { return (area.height() - 6) / line_height; }

/// The last lines of what a user's code printed, at the bottom of the panel.
void draw_printed(std::string_view printed, Rect& area) {
  constexpr std::size_t most_lines = 5;
  if (trim(printed).empty()) return;
  const std::vector<std::string_view> all = split(trim(printed), '\n');
  const std::span lines = std::span(all).last(std::min(all.size(), most_lines));
  Rect box = area.cut_bottom(18.0F * static_cast<float>(lines.size()) + 30);
  draw::rule_above(box);
  box = box.inset(theme::panel_padding, 4);
  draw::text_in(box.cut_top(20), Font::label, theme::muted,
                all.size() > most_lines ? "Output (last lines)" : "Output");
  for (const std::string_view line : lines)
    draw::text_in(box.cut_top(18), Font::tiny, theme::secondary, line.substr(0, 200));
}

/// A tab for each file, or a list if they do not fit in `room`.
const SourceFile* choose_file(ui::Header& header, const std::vector<const SourceFile*>& files,
                              const SourceFile* shown, float room) {
  const auto name_of = [](const SourceFile* file) { return std::string(file->name()); };
  std::vector<std::string> names;
  for (const SourceFile* file : files)
    room -= ui::chip_width(names.emplace_back(name_of(file))) + 3;
  if (room < 0) {
    const auto picked = ui::combo("file", header.take(160), name_of(shown), names);
    return picked ? files[*picked] : shown;
  }
  for (auto file = files.rbegin(); file != files.rend() && files.size() > 1; ++file) {
    if (header.chip(name_of(*file), *file == shown)) shown = *file;
  }
  return shown;
}

}  // namespace

SourcePanel::Request SourcePanel::draw(Frame& frame, Rect area) {
  const ui::Scope scope("source");
  const CompileError* compile_error = frame.state.compile_error.get();
  const std::vector<const SourceFile*>& files =
      compile_error != nullptr ? compile_error->files : frame.run_info.files;
  const LineHighlights highlights = highlights_of(frame);
  SourceFocus focus = focus_of(frame, highlights);
  if (compile_error != nullptr) {
    const Diagnostic& first = compile_error->diagnostics.front();
    focus = {first.file, first.line, first.line + 4};
  }
  ui::Header header(area, "Source", theme::panel_padding);
  if (compile_error == nullptr) draw_printed(frame.run_info.printed, area);

  // Another run of a program has its own copy of each file.
  const auto earlier_files = std::exchange(files_owner_, frame.run_info.files_owner);
  if (earlier_files != files_owner_) {
    const auto same =
        file_ != nullptr ? std::ranges::find(files, file_->path, &SourceFile::path) : files.end();
    file_ = same != files.end() ? *same : nullptr;
    tokenized_ = nullptr;
    focus_ = {};
  }
  if (std::exchange(focus_, focus) != focus) {
    const double visible = visible_lines(area);
    const bool is_visible =
        file_ == focus.file && focus.first > scroll_ + 1 && focus.last < scroll_ + visible - 1;
    if (!is_visible)
      scroll_ =
          std::min(std::round((focus.first + focus.last - visible) / 2 - 2), focus.first - 2.0);
    file_ = focus.file;
  }
  const bool is_own = frame.session.spec().source->can.edit_code;
  const bool edits =
      is_own ? header.chip("Edit", false, "Opens the file in your editor.")
             : !frame.run_info.program &&
                   header.chip(
                       "Edit a copy", false,
                       "Saves this variant as a file of your own, which the window then runs.");
  if (warp_position(frame) &&
      header.chip("PTX", frame.state.shows_ptx, "Shows the instructions beside the source (A)."))
    frame.state.shows_ptx = !frame.state.shows_ptx;
  if (files.size() == 1 && !shows_warp_view(frame.state) && compile_error == nullptr &&
      why_no_lines(frame.run_info, frame.step).empty() &&
      header.chip("Step through", false, "Follows one warp, line by line (↓)."))
    move_by_line(frame.state, {});
  if (const SourceFile* chosen = choose_file(header, files, file_, area.width() - 240);
      std::exchange(file_, chosen) != chosen)
    scroll_ = 0;
  header.note(compile_error != nullptr
                  ? (compile_error->lacks_main ? "has no main()" : "does not compile")
              : files.size() > 1 ? ""
                                 : file_->short_path());
  tokenize();
  const bool writes_main =
      compile_error != nullptr && compile_error->lacks_main &&
      ui::button("Write a main() for it…",
                 area.cut_top(theme::control_height + 10)
                     .inset(theme::panel_padding, 0)
                     .cut_top(theme::control_height),
                 "Saves a program that allocates, fills, launches and prints, and opens it.");
  compile_error != nullptr ? draw_compile_errors(*compile_error, area)
                           : draw_text(frame, area, highlights, focus);
  return writes_main ? Request::write_main : edits ? Request::edit : Request::none;
}

void SourcePanel::tokenize() {
  if (std::exchange(tokenized_, file_) == file_) return;
  tokens_.clear();
  Tokenizer tokenizer;
  for (const SourceFile::Row& row : file_->rows) tokens_.push_back(tokenizer.next_line(row.text));
}

void SourcePanel::draw_compile_errors(const CompileError& compile_error, Rect area) {
  const auto rows = static_cast<double>(file_->rows.size() + 4 * compile_error.diagnostics.size());
  ui::scroll(area, scroll_, rows, visible_lines(area), 3);
  const draw::Clip clip(area);
  Rect room{area.left + 1, area.top, area.right, INFINITY};
  for (auto index = static_cast<int>(scroll_);
       index < std::ssize(file_->rows) && room.top < area.bottom; ++index) {
    const auto is_here = [&](const Diagnostic& diagnostic) {
      return diagnostic.file == file_ && diagnostic.line == index + 1;
    };
    const bool faulty = std::ranges::any_of(compile_error.diagnostics, is_here);
    draw_line(room.cut_top(line_height), file_->rows[index], tokens_[index],
              faulty ? theme::finding : 0, false, false, false);
    for (const Diagnostic& diagnostic : compile_error.diagnostics) {
      if (!is_here(diagnostic)) continue;
      Rect box = room.cut_top(
          18.0F * static_cast<float>(
                      draw::wrap(Font::label, diagnostic.message, room.width() - 58).size()) +
          10);
      draw::fill(box, with_alpha(theme::finding, 0.07F));
      draw::warning(box.corner() + Vec2(26, 14), 12);
      box = {box.left + 42, box.top + 5, box.right - 16, box.bottom};
      draw::paragraph(box, Font::label, theme::text, diagnostic.message, 18);
    }
  }
}

void SourcePanel::draw_text(Frame& frame, Rect area, const LineHighlights& highlights,
                            const SourceFocus& focus) {
  const double visible = visible_lines(area);
  ui::scroll(area, scroll_, static_cast<double>(file_->rows.size()), visible, 3);
  const draw::Clip clip(area);
  const ui::Pointer pointer = ui::area("text", area);
  const WarpPosition at = warp_position(frame);
  notes_.update(at);
  Rect room{area.left + 1,
            area.top - std::round(static_cast<float>(std::fmod(scroll_, 1)) * line_height),
            area.right, INFINITY};
  for (auto index = static_cast<int>(scroll_);
       index < std::ssize(file_->rows) && room.top < area.bottom - 6; ++index) {
    const int number = file_->rows[index].number;
    Rect row = room.cut_top(line_height);
    const Place place = file_->place(number);
    const auto found = highlights.find({place.file, place.line});
    const WarpLines::LineShare* share = frame.state.future_hidden ? nullptr : notes_.share(place);
    const bool hovered = pointer.hovered && row.contains(pointer.at) &&
                         (found != highlights.end() || share != nullptr);
    if (hovered) frame.pointing.line = place;
    if (hovered && share != nullptr) {
      ui::explain(
          fmt::format("The warp runs this line {}, with {} of its lanes active.\nClick to "
                      "go to the next time, or with Shift to the previous.",
                      counted(share->rows, "time"), format_share(share->share)));
      if (pointer.clicked)
        move_by_line(frame.state, {LineMove::Kind::place, ui::is_shift_down() ? -1 : 1, {place}});
    }
    const bool pointed = hovered || frame.pointed.line == place ||
                         std::ranges::count(frame.pointed.lines_of_cell, place) > 0;
    const bool in_focus = focus.is_highlighted && file_ == focus.file && number >= focus.first &&
                          number <= focus.last;
    const Colour highlight = found != highlights.end() ? found->second
                             : pointed                 ? theme::secondary
                                                       : 0;
    const LineNotes::Note* note = notes_.note(place);
    std::span<const Token> tokens = tokens_[index];
    // A note may take the place of a comment, but not of code.
    if (note != nullptr && note_width(*note, code_font(row)) > room_after(row, tokens))
      tokens = without_last_comment(tokens);
    draw_line(row, file_->rows[index], tokens, highlight, in_focus, pointed,
              focus.is_highlighted && !in_focus && highlight == 0, at ? share_gutter : 0);
    if (share != nullptr) draw_share(row, share->share);
    if (note == nullptr) continue;
    const bool is_current = at.current() != nullptr && at.current()->place == place;
    const float free = room_after(row, tokens);
    if (note_width(*note, Font::tiny) <= free) {
      const bool is_large = is_current && note_width(*note, code_font(row)) <= free;
      draw_note(row, *note, is_large ? code_font(row) : Font::tiny, is_current);
    } else if (is_current) {
      row = room.cut_top(line_height);
      if (highlight != 0) draw::fill(row, with_alpha(highlight, 0.14F));
      draw_note(row, *note, code_font(row), true);
    } else if (const LineNotes::Note brief{"", note->result};
               note->is_single && note_width(brief, Font::tiny) <= free) {
      draw_note(row, brief, Font::tiny, false);
    }
  }
}

}  // namespace warpwalk
