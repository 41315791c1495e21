// What the text view asks: a page of a buffer's bytes, and what the step's threads did to them.
#pragma once

#include "app/state/queries/array.hpp"

namespace warpwalk {

struct TextQuery {
  struct Answer {
    Cells cells;
    std::optional<int> first_nul;  ///< Where printing the buffer as a C string would stop.
  };
  static constexpr Rank rank = Rank::picture;
  static constexpr Life life = Life::step;

  std::string buffer;
  int first = 0;
  int count = 0;

  bool operator==(const TextQuery&) const = default;
  Answer answer(Scene& scene) const;
};

struct TouchesQuery {
  using Answer = std::vector<Touch>;
  static constexpr Rank rank = Rank::detail;
  static constexpr Life life = Life::step;

  TextQuery page;

  bool operator==(const TouchesQuery&) const = default;
  Answer answer(Scene& scene) const;
};

}  // namespace warpwalk
