// What the events view asks: the focused node's boxes along one axis, and their events.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/worker/queries/focus.hpp"
#include "app/worker/queries/rows.hpp"

namespace warpwalk {

struct EventsQuery {
  /// A triangle's box, along the axis.
  struct Extent {
    int box = 0;  ///< Its place in its level.
    int triangle = -1;
    Interval along;
    std::array<bool, 2> goes{};  ///< Left and right.
    /// In each child that has got it: its place there, and its box as that is now.
    std::array<std::optional<std::pair<int, Interval>>, 2> copies;
  };
  struct Event {
    /// As the low bits of a key have them.
    enum class Kind : std::uint8_t { end, planar_open, planar_close, start };

    int index = 0;
    float position = 0;
    Kind kind = Kind::end;
    int box = 0;
    int triangle = -1;
  };
  /// The two children's ranges of the next level's boxes.
  struct Children {
    int first = 0;
    std::array<int, 2> counts{};
  };
  struct Answer {
    std::optional<TreeNode> node;
    int step = 0;  ///< The one that is shown: for a node of an earlier level, that level's last.
    int axis = 0;
    std::vector<Extent> extents;  ///< By place; of many, an even sample.
    std::vector<Event> events;    ///< Likewise.
    bool sorted = false;
    std::vector<ValueRow> event_rows;   ///< With a cell for each of `events`.
    std::vector<Candidate> candidates;  ///< Likewise, once they are priced.
    bool classified = false;
    std::vector<ValueRow> box_rows;  ///< With a cell for each of `extents`.
    std::optional<Children> children;
    bool handed_down = false;
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::optional<NamedCell> selection;
  std::optional<int> axis;  ///< Without one: the node's own, or else its widest.

  bool operator==(const EventsQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
