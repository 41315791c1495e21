// The same few cells of several buffers.
#pragma once

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"

namespace warpwalk {

struct StripsQuery {
  using Answer = std::vector<Cells>;
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::vector<std::string> buffers;
  int first = 0;
  int count = 0;

  bool operator==(const StripsQuery&) const = default;

  Answer answer(QueryContext& context) const {
    Answer rows;
    for (const std::string& name : buffers) {
      const int buffer = context.timeline().find(name);
      rows.push_back(buffer >= 0 ? context.cells(buffer, first, count) : Cells());
    }
    return rows;
  }
};

}  // namespace warpwalk
