// warpwalk render: the caption and the views of a step, or of each of several, as PNG files.
#include <fmt/core.h>

#include <cstdio>

#include "app/cli/request.hpp"
#include "app/views/offscreen.hpp"
#include "gpu/runtime/error.hpp"

namespace warpwalk {
namespace {

constexpr std::string_view step_mark = "%03d";

glm::ivec2 parse_resolution(const std::string& text) {
  const std::vector<std::string_view> sides = split(text, 'x');
  const auto side = [&](int index) {
    return sides.size() == 2 ? parse_number(sides[index]).value_or(0) : 0;
  };
  const glm::dvec2 size(side(0), side(1));
  if (!(size.x >= 320 && size.y >= 180 && size.x <= gl::Headless::max_side &&
        size.y <= gl::Headless::max_side) ||
      size != glm::round(size)) {
    throw BadInput(fmt::format("--resolution takes WxH, from 320x180 to {0}x{0}, and got '{1}'.",
                               gl::Headless::max_side, text));
  }
  return size;
}

std::pair<int, int> steps_to_draw(const Options& options, bool several, int steps) {
  if (!options.steps) {
    const int step = step_within(options.step.value_or("end"), steps);
    return {several && !options.step ? 0 : step, step};
  }
  const std::size_t dots = options.steps->find("..");
  if (dots != std::string::npos) {
    const std::pair range(step_within(options.steps->substr(0, dots), steps),
                          step_within(options.steps->substr(dots + 2), steps));
    if (range.first <= range.second) return range;
  }
  throw BadInput(fmt::format("--steps takes A..B with A first, such as 0..end, and got '{}'.",
                             *options.steps));
}

void check_choices(const State& state, const Outline& outline, int step) {
  for (const ViewName& name : view_names) {
    if (state.views && state.views->has(name.view) && !possible_views(outline).has(name.view)) {
      throw BadInput(fmt::format("This run of {} has nothing for the {} view to show.",
                                 outline.lab->name, name.name));
    }
  }
  if (state.selection) require_cell(*outline.script, step, *state.selection);
}

}  // namespace

int render_command(const Options& options) {
  State state = state_of(options);
  const glm::ivec2 pixels = parse_resolution(options.resolution);
  check_picture_name(options.output);
  const std::size_t mark = options.output.find(step_mark);
  if (options.steps && mark == std::string::npos)
    throw BadInput("--steps gives a file for each step, so the name needs %03d in it.");
  const ChosenDevice chosen = choose_device(options.device);
  Offscreen screen(*chosen.device, pixels, options.display);
  const Outline& outline = screen.open(state);
  print_notes(outline);
  const auto [first, last] = steps_to_draw(options, mark != std::string::npos, outline.steps());
  check_choices(state, outline, last);
  if (options.via) {
    state.playback.go_to(step_within(*options.via, outline.steps()));
    screen.draw(state);
  }
  for (int step = first; step <= last; ++step) {
    state.playback.go_to(step);
    screen.draw(state);
    std::string name = options.output;
    if (mark != std::string::npos) name.replace(mark, step_mark.size(), fmt::format("{:03}", step));
    save_png(screen.image(), name);
  }
  return 0;
}

}  // namespace warpwalk
