// One offline HTML file, from a lesson or from some steps of a run.
#pragma once

#include "app/lessons/lesson.hpp"
#include "app/views/offscreen.hpp"

namespace warpwalk {

std::string lesson_as_html(const Lesson& lesson, Offscreen& screen, Device& device,
                           Progress& progress);

/// `state` must be open on `screen`. Throws `BadInput` if there are too many steps for one page.
std::string run_as_html(State& state, const RunInfo& run_info, int first, int last,
                        Offscreen& screen, Progress& progress);
std::string lines_as_html(State& state, const RunInfo& run_info, std::span<const Position> lines,
                          Offscreen& screen, Progress& progress);

}  // namespace warpwalk
