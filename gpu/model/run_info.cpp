// Names a run's steps, phases, cells and lines.
#include "gpu/model/run_info.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpwalk {

std::string as_caption(std::string text) {
  for (char& letter : text)
    letter = letter == '[' || letter == '{' ? '(' : letter == ']' || letter == '}' ? ')' : letter;
  return text;
}

std::string plain_caption(std::string caption) {
  std::erase_if(caption, [](char mark) {
    return std::string_view("[]{}").find(mark) != std::string_view::npos;
  });
  return caption;
}

std::string RunInfo::local_cell_name(int step, CellId cell) const {
  const int per_block = timeline->cells_per_block(step, cell.buffer);
  return fmt::format("{}[{}]", buffer(cell.buffer).name,
                     per_block > 0 ? cell.index % per_block : cell.index);
}

std::string RunInfo::cell_name(int step, CellId cell) const {
  const int per_block = timeline->cells_per_block(step, cell.buffer);
  if (per_block == 0 || timeline->stage_of(step).grid.count() == 1)
    return local_cell_name(step, cell);
  return fmt::format("{} of block {}", local_cell_name(step, cell), cell.index / per_block);
}

const SourceFile& RunInfo::file_of(Place place) const {
  for (const SourceFile* file : files) {
    if (file->id == place.file) return *file;
  }
  static const SourceFile unknown;
  return files.empty() ? unknown : main_file();
}

std::string RunInfo::line_name(Place place) const {
  if (place.line == 0) return "an unknown line (a * dereference)";
  const SourceFile& file = file_of(place);
  return files.empty() || &file == &main_file()
             ? fmt::format("line {}", place.line)
             : fmt::format("line {} of {}", place.line, file.name());
}

void RunInfo::name_steps() {
  for (int step = 0; step <= steps(); ++step) {
    const StepText step_text = describe(step, nullptr);
    labels.push_back(step_text.label);
    if (step == 0) continue;
    if (phases.empty() || phases.back().title != step_text.phase)
      phases.push_back({step_text.phase, step, step});
    phases.back().last = step;
  }
}

}  // namespace warpwalk
