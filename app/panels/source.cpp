// Finds the lines of a step in its trace, and draws the text.
#include "app/panels/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/panels/syntax.hpp"
#include "app/state/queries/launch.hpp"

namespace warpwalk {
namespace {

constexpr float line_height = 20;

/// The colour of each lit line, by file and line.
using Lights = std::map<std::pair<int, int>, Colour>;

void light(Lights& lights, Place place, Colour colour) {
  Colour& lit = lights[{place.file, place.line}];
  if (lit != theme::write || colour == theme::finding) lit = colour;
}

bool same_code(const Script& script, int first, int second) {
  if (first == 0 || second == 0 ||
      script.stage_of(first).code.plain != script.stage_of(second).code.plain)
    return false;
  const auto barrier = [&](int step) {
    return script.ends_at_barrier(step)
               ? script.stage_of(step).barriers[script.barriers_before(step)]
               : Place();
  };
  return barrier(first) == barrier(second);
}

Lights traced_lights(const Frame& frame) {
  Lights lights;
  const Reply<BlockQuery> block = frame.session.ask(BlockQuery{frame.state.threads.block});
  const Stage* stage = frame.stage();
  if (stage == nullptr) return lights;
  if (stage->library != nullptr) light(lights, stage->call, theme::write);
  if (frame.script.ends_at_barrier(frame.step))
    light(lights, stage->barriers[frame.script.barriers_before(frame.step)], theme::keyword);
  if (!block || block->trace == nullptr || !same_code(frame.script, block.step, frame.step))
    return lights;
  for (const Access& access : block->trace->accesses) {
    if (access.barriers != frame.script.barriers_before(block.step)) continue;
    light(lights, access.place,
          access.buffer < 0                 ? theme::keyword
          : access.kind == AccessKind::read ? theme::read
                                            : theme::write);
  }
  return lights;
}

Lights lights_of(const Frame& frame) {
  Lights lights = traced_lights(frame);
  for (const Finding* finding : frame.findings_here()) {
    for (const Place place : finding->places) light(lights, place, theme::finding);
  }
  return lights;
}

/// The number of the line at or before a file's first change, or 0 if no fault has patched it.
int first_change(const SourceFile& file) {
  const auto changed = std::ranges::find_if(
      file.rows, [](const SourceFile::Row& row) { return row.added || row.number == 0; });
  return changed == file.rows.end() ? 0 : static_cast<int>(changed - file.rows.begin());
}

/// The line on which a function is defined, or 0.
int line_of_function(const SourceFile& file, const std::string& name) {
  const std::string heading = fmt::format("void {}(", name);
  const auto found = std::ranges::find_if(file.lines, [&](std::string_view line) {
    return line.find(heading) != std::string_view::npos;
  });
  return found == file.lines.end() ? 0 : static_cast<int>(found - file.lines.begin()) + 1;
}

/// The first and last of the largest group of lit lines in a file, and how many it has.
std::tuple<int, int, int> lit_stretch(const Lights& lights, const SourceFile& file) {
  constexpr int widest_gap = 9;
  std::tuple<int, int, int> best;
  auto [first, last, count] = best;
  for (const auto& [place, colour] : lights) {
    if (place.first != file.place(0).file) continue;
    if (count == 0 || place.second > last + widest_gap)
      std::tie(first, count) = std::pair(place.second, 0);
    last = place.second;
    if (++count > std::get<2>(best)) best = {first, last, count};
  }
  return best;
}

void draw_line(Rect row, const SourceFile::Row& line, Colour light, bool in_stretch, bool pointed,
               bool dimmed) {
  const std::string_view text = line.text;
  const bool removed = line.number == 0;
  if (line.added || removed)
    draw::fill(row, with_alpha(theme::finding, line.added ? 0.16F : 0.07F));
  if (light != 0 || in_stretch) {
    draw::fill(row, light != 0 ? with_alpha(light, pointed ? 0.34F : 0.14F)
                               : with_alpha(theme::secondary, 0.06F));
    draw::fill({row.left, row.top, row.left + 3, row.bottom}, light != 0 ? light : theme::raised);
  }
  draw::text({row.left + 34, row.centre().y}, Font::tiny,
             line.added || removed ? theme::finding
             : light != 0          ? light
                                   : theme::faint,
             removed ? "-" : (line.added ? "+" : "") + std::to_string(line.number), Align::right);
  const Font font = row.width() < 430 ? Font::tiny : Font::code;
  const float advance = draw::text_width(font, "0");
  for (const Token& token : colour_line(text)) {
    const auto column = static_cast<float>(token.text.data() - text.data());
    draw::text({row.left + 42 + column * advance, row.centre().y}, font,
               removed                 ? theme::secondary
               : dimmed && !line.added ? mix(token.colour, theme::panel, 0.3F)
                                       : token.colour,
               token.text);
  }
  if (!removed || text.empty()) return;
  const auto x_of = [&](std::size_t column) {
    return row.left + 42 + static_cast<float>(column) * advance;
  };
  draw::rule_above({x_of(text.find_first_not_of(' ')), row.centre().y, x_of(text.size()), 0},
                   theme::finding);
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

void SourcePanel::draw(Frame& frame, Rect area) {
  const ui::Scope scope("source");
  const std::vector<const SourceFile*>& files = frame.outline.files;
  const Lights lights = lights_of(frame);
  Focus focus{files.front(), 1, 1};
  int most_lit = 0;
  for (const SourceFile* file : files) {
    const int heading = frame.step > 0 ? line_of_function(*file, frame.stage()->name) : 0;
    if (heading > 0 && most_lit == 0) focus = {file, heading, heading + 8};
    if (const auto [first, last, count] = lit_stretch(lights, *file); count > most_lit)
      std::tie(focus, most_lit) = std::pair(Focus{file, first, last}, count);
  }
  // While the findings are on show, so is the bug.
  for (const SourceFile* file : files) {
    if (const int line = first_change(*file);
        line > 0 && frame.state.tab == InspectorTab::findings) {
      focus = {file, line, line + 5};
      most_lit = 0;
    }
  }

  ui::Header header(area, "Source", theme::panel_padding);
  const double visible = (area.height() - 6) / line_height;
  if (std::exchange(focus_, focus) != focus) {
    const bool in_sight =
        file_ == focus.file && focus.first > scroll_ + 1 && focus.last < scroll_ + visible;
    if (!in_sight)
      scroll_ =
          std::min(std::round((focus.first + focus.last - visible) / 2 - 2), focus.first - 2.0);
    file_ = focus.file;
  }
  if (const SourceFile* chosen = choose_file(header, files, file_, area.width() - 110);
      std::exchange(file_, chosen) != chosen)
    scroll_ = 0;
  header.note(files.size() > 1 ? "" : file_->path);

  ui::scroll(area, scroll_, static_cast<double>(file_->rows.size()), visible, 3);
  const draw::Clip clip(area);
  const ui::Pointer pointer = ui::area("text", area);
  for (auto index = static_cast<int>(scroll_);
       index < std::ssize(file_->rows) && index < scroll_ + visible; ++index) {
    const int number = file_->rows[index].number;
    const float top = area.top + std::round(static_cast<float>(index - scroll_) * line_height);
    const Rect row{area.left + 1, top, area.right, top + line_height};
    const Place place = file_->place(number);
    const auto lit = lights.find({place.file, place.line});
    const bool hovered = pointer.hovered && row.contains(pointer.at) && lit != lights.end();
    if (hovered) frame.pointing.line = place;
    const bool pointed = hovered || frame.pointed.line == place ||
                         std::ranges::count(frame.pointed.lines_of_cell, place) > 0;
    const bool in_stretch =
        most_lit > 0 && file_ == focus.file && number >= focus.first && number <= focus.last;
    const Colour light = lit != lights.end() ? lit->second : pointed ? theme::secondary : 0;
    draw_line(row, file_->rows[index], light, in_stretch, pointed,
              most_lit > 0 && !in_stretch && light == 0);
  }
}

}  // namespace warpwalk
