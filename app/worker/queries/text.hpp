// What the text view asks: a page of a buffer's bytes, and what the step's threads did to them.
#pragma once

#include "app/worker/queries/array.hpp"

namespace warpwalk {

struct TextQuery {
  struct Answer {
    Cells cells;
    std::optional<int> first_nul;  ///< Where printing the buffer as a C string would stop.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::string buffer;
  int first = 0;
  int count = 0;

  bool operator==(const TextQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

struct TouchesQuery {
  using Answer = std::vector<Touch>;
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::step;

  TextQuery page;

  bool operator==(const TouchesQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
