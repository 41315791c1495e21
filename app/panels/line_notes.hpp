// What stands beside the source while a warp is walked: shares of active lanes, and one lane's
// values.
#pragma once

#include <map>

#include "app/views/warp/position.hpp"

namespace warpwalk {

class LineNotes {
 public:
  struct Note {
    std::string text;
    std::string result;      ///< It follows the text, and is highlighted on the current line.
    bool is_single = false;  ///< The result can stand alone.
  };

  void update(const WarpPosition& at);

  /// Null for a line that the warp never runs.
  const WarpLines::LineShare* share(Place place) const;
  /// What the selected lane did on its latest pass over the line, or null.
  const Note* note(Place place) const;

 private:
  void add_notes(int row, int lane);

  std::shared_ptr<const WarpLines> lines_;
  std::pair<int, std::optional<int>> row_and_lane_;
  std::vector<WarpLines::LineShare> shares_;
  std::map<std::pair<unsigned, int>, Note> notes_;
};

}  // namespace warpwalk
