// Infers each buffer's pitch from the launch that first uses it.
#include "app/worker/alignment.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpwalk {

Alignment::Alignment(const Timeline& timeline)
    : timeline_(timeline), pitches_(timeline.buffers.size()) {
  std::fill_n(pitches_.begin(), timeline.initial.size(), 1.0);
  const double input = std::max(timeline.primary_length(), 1);
  columns_ = input;
  for (const Stage& stage : timeline.stages) {
    const auto anchor = std::ranges::find_if(stage.uses, [this](const BufferUse& known) {
      return !known.shared && pitches_[known.buffer] > 0;
    });
    for (const BufferUse& fresh : stage.uses) {
      if (fresh.shared || pitches_[fresh.buffer] > 0 || anchor == stage.uses.end()) continue;
      const bool one_per_warp =
          fresh.length > 1 && fresh.length == (anchor->length + warp_size - 1) / warp_size;
      const auto partner = std::ranges::find_if(stage.uses, [&](const BufferUse& known) {
        return !known.shared && pitches_[known.buffer] > 0 && known.length == fresh.length;
      });
      const bool one_per_block = !stage.barriers.empty() && fresh.length == stage.grid.count();
      pitches_[fresh.buffer] = partner != stage.uses.end() ? pitches_[partner->buffer]
                               : one_per_block             ? columns_of_block(stage)
                               : one_per_warp              ? warp_size * pitches_[anchor->buffer]
                                                           : 1;
    }
    for (const BufferUse& array : stage.uses) {
      if (natural_pitch(stage.first_step, array.buffer) != 1) continue;
      const int length = timeline.length(stage.first_step, array.buffer);
      if (timeline.buffers[array.buffer].input || timeline.buffers[array.buffer].shared)
        columns_ = std::max(columns_, length < 2 * input ? length : input);
    }
  }
}

double Alignment::columns_of_block(const Stage& stage) const {
  for (const BufferUse& use : stage.uses) {
    if (use.shared || pitches_[use.buffer] == 0) continue;
    const auto share = static_cast<unsigned>(std::ceil(
        1.0 * use.length / static_cast<double>(std::max<std::int64_t>(stage.grid.count(), 1))));
    return std::bit_ceil(share) * pitches_[use.buffer];
  }
  return 1;
}

double Alignment::natural_pitch(int step, int buffer) const {
  if (!timeline_.buffers[buffer].shared) return pitches_[buffer] > 0 ? pitches_[buffer] : 1;
  const int cells = timeline_.cells_per_block(step, buffer);
  return cells == 0 ? 1 : columns_of_block(timeline_.stage_of(step)) / cells;
}

double Alignment::pitch(int step, int buffer) const {
  return std::min(natural_pitch(step, buffer),
                  columns_ / std::max(timeline_.length(step, buffer), 1));
}

}  // namespace warpwalk
