// Which buffers a call has changed, when several of them share one page of an allocation.
#pragma once

#include <set>
#include <span>

#include "app/sources/recordings/program/program_buffers.hpp"

namespace warpwalk {

class ChangeFinder {
 public:
  ChangeFinder(const ProgramRecording& recording, const ProgramBuffers& buffers, Progress& progress)
      : recording_(recording), buffers_(buffers), progress_(progress) {}

  /// `pieces` were given at `moment`. After `most_compared_pages`, all buffers in a page count.
  std::set<int> changed_by(std::span<const format::Piece> pieces, Moment moment);

 private:
  static constexpr int most_compared_pages = 1 << 15;

  void add_page(int allocation, std::uint64_t begin, std::uint64_t end, Moment moment,
                std::set<int>& changed);

  const ProgramRecording& recording_;
  const ProgramBuffers& buffers_;
  Progress& progress_;
  int compared_pages_ = 0;
};

}  // namespace warpwalk
