// The kinds of view, and which of them suit a run. That follows from its buffers alone.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// In their order on the screen, from the top.
enum class View : std::uint8_t {
  space,
  tree,
  cost,
  image,
  text,
  digits,
  states,
  array,
  flow,
  threads
};

struct ViewName {
  View view;
  const char* name;
  const char* title;
};

inline constexpr std::array view_names = {
    ViewName{View::space, "space", "Space"},    ViewName{View::tree, "tree", "Tree"},
    ViewName{View::cost, "cost", "Cost"},       ViewName{View::image, "image", "Image"},
    ViewName{View::text, "text", "Text"},       ViewName{View::digits, "digits", "Digits"},
    ViewName{View::states, "states", "States"}, ViewName{View::array, "array", "Array"},
    ViewName{View::flow, "flow", "Flow"},       ViewName{View::threads, "threads", "Threads"}};

/// Throws `BadInput`, listing the views, if there is none of this name.
View view_named(std::string_view name);

class ViewSet {
 public:
  bool has(View view) const { return (bits_ & bit(view)) != 0; }
  bool empty() const { return bits_ == 0; }
  ViewSet with(View view, bool on) const {
    return ViewSet(on ? bits_ | bit(view) : bits_ & ~bit(view));
  }
  ViewSet operator&(ViewSet other) const { return ViewSet(bits_ & other.bits_); }
  bool operator==(const ViewSet&) const = default;

  ViewSet() = default;

 private:
  explicit ViewSet(unsigned bits) : bits_(bits) {}
  static unsigned bit(View view) { return 1U << static_cast<unsigned>(view); }

  unsigned bits_ = 0;
};

ViewSet possible_views(const RunInfo& run_info);
ViewSet usual_views(const RunInfo& run_info);

/// The buffer of points or triangles, or -1.
int geometry_buffer(const Timeline& timeline);
/// The first picture, which the others are laid over, or -1.
int image_buffer(const Timeline& timeline);
/// The first text, or -1.
int text_buffer(const Timeline& timeline);
/// A buffer of named states other than a search's marks, or -1.
int states_buffer(const Timeline& timeline);

}  // namespace warpwalk
