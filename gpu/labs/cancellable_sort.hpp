// A sort for references, which obeys the thread's `CancelScope`.
#pragma once

#include <algorithm>
#include <functional>

#include "gpu/base/cancel_scope.hpp"

namespace warpwalk {

template <class Range, class Key = std::identity>
void sort_cancellably(Range& range, Key key = {}) {
  std::size_t compared = 0;
  const auto is_less = [&compared](const auto& a, const auto& b) {
    CancelScope::check_at(compared++);
    return a < b;
  };
  std::ranges::sort(range, is_less, key);
}

}  // namespace warpwalk
