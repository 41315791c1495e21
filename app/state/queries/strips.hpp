// The same few cells of several buffers.
#pragma once

#include "app/state/query.hpp"
#include "app/state/scene.hpp"

namespace warpwalk {

struct StripsQuery {
  using Answer = std::vector<Cells>;
  static constexpr Rank rank = Rank::picture;
  static constexpr Life life = Life::step;

  std::vector<std::string> buffers;
  int first = 0;
  int count = 0;

  bool operator==(const StripsQuery&) const = default;

  Answer answer(Scene& scene) const {
    Answer rows;
    for (const std::string& name : buffers) {
      const int buffer = scene.script().find(name);
      rows.push_back(buffer >= 0 ? scene.cells(buffer, first, count) : Cells());
    }
    return rows;
  }
};

}  // namespace warpwalk
