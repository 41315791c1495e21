// Orders a pass's buffers, and tells from the shape of its last stage whether that scatters.
#include "app/worker/queries/pipeline_plan.hpp"

#include <algorithm>
#include <bit>

#include "gpu/model/digit.hpp"

namespace warpwalk {
namespace {

class PipelinePlanner {
 public:
  PipelinePlanner(const Timeline& timeline, int step)
      : timeline_(timeline), stages_(timeline.stages), now_(timeline.stage_index(step)) {}

  PipelinePlan make() {
    if (stages_.empty()) return {};
    int first = std::max(now_, 0);
    int last = first;
    while (first > 0 && in_one_pass(first - 1, last)) --first;
    while (last + 1 < std::ssize(stages_) && in_one_pass(last + 1, first)) ++last;
    for (int index = first; index <= last; ++index) add_stage(index);
    std::stable_partition(plan_.rows.begin(), plan_.rows.end(),
                          [](const Row& row) { return !row.produced; });
    if (plan_.last_stage >= 0 && !link_ranges()) link_result();
    // A result with no cells says something; scratch space with none does not.
    const int result = plan_.link != Link::none ? plan_.rows.back().last_buffer : -1;
    std::erase_if(plan_.rows,
                  [&](const Row& row) { return row.length == 0 && row.last_buffer != result; });
    if (plan_.link == Link::scatter) plan_.source = row_of(source_);
    for (Row& row : plan_.rows) {
      row.buffer = row.last_buffer;
      for (int index = last; index > now_; --index)
        row.buffer = stages_[index].name_before(row.buffer);
    }
    return std::move(plan_);
  }

 private:
  using Row = PipelinePlan::Row;
  using Link = PipelinePlan::Link;

  /// A recording keeps its stages' digits, and not their phases.
  bool in_one_pass(int one, int other) const {
    const Digit digit = digit_of(stages_[one]);
    return stages_[one].phase == stages_[other].phase &&
           digit.shift == digit_of(stages_[other]).shift &&
           digit.bits == digit_of(stages_[other]).bits;
  }

  int row_of(int buffer) const {
    const auto found = std::ranges::find(plan_.rows, buffer, &Row::last_buffer);
    return found == plan_.rows.end() ? -1 : static_cast<int>(found - plan_.rows.begin());
  }

  void move_to_end(int buffer) {
    std::stable_partition(plan_.rows.begin(), plan_.rows.end(),
                          [buffer](const Row& row) { return row.last_buffer != buffer; });
  }

  void add_stage(int index) {
    const Stage& stage = stages_[index];
    for (Row& row : plan_.rows) row.last_buffer = stage.name_after(row.last_buffer);
    if (stage.does_work()) plan_.last_stage = index;
    for (const BufferUse& use : stage.uses) {
      const BufferInfo& info = timeline_.buffers[use.buffer];
      if (use.shared || info.role == Role::tags || info.type.form != CellType::Form::number ||
          row_of(use.buffer) >= 0)
        continue;
      plan_.rows.push_back({use.buffer, use.buffer, index,
                            std::max(timeline_.content(index + 1, use.buffer).length, 0),
                            stage.may_write(use.buffer)});
    }
    for (Row& row : plan_.rows) {
      if (row.first_write < 0 && stage.may_write(row.last_buffer)) row.first_write = index;
    }
  }

  /// The rows that the last stage writes, or only reads, in the order of its arguments.
  std::vector<Row> rows_of_last_stage(bool written) const {
    std::vector<Row> rows;
    for (const BufferUse& use : stages_[plan_.last_stage].uses) {
      if (use.written == written && row_of(use.buffer) >= 0)
        rows.push_back(plan_.rows[row_of(use.buffer)]);
    }
    return rows;
  }

  bool link_ranges() {
    const std::vector<Row> written = rows_of_last_stage(true);
    const int order = timeline_.find(Role::order);
    const auto holds_indices = [&](const Row& row) {
      const BufferInfo& info = timeline_.buffers[row.last_buffer];
      return info.role == Role::cell_begin || info.role == Role::cell_end;
    };
    if (order < 0 || row_of(order) >= 0 || written.size() != 2 ||
        written[0].length != written[1].length || written[0].length == 0 ||
        written[0].last_buffer == written[1].last_buffer ||
        !std::ranges::all_of(written, holds_indices))
      return false;
    const int length = timeline_.content(plan_.last_stage + 1, order).length;
    if (length <= 0) return false;
    for (const Row& row : written) move_to_end(row.last_buffer);
    plan_.rows.push_back({order, order, plan_.last_stage, length, false});
    plan_.link = Link::ranges;
    return true;
  }

  void link_result() {
    const Stage& stage = stages_[plan_.last_stage];
    const std::vector<Row> written = rows_of_last_stage(true);
    const std::vector<Row> read = rows_of_last_stage(false);
    if (written.empty()) return;
    const Row& result = written.front();
    move_to_end(result.last_buffer);
    if (read.empty() || read.front().length == 0 || result.first_write != plan_.last_stage) return;
    // A kernel with barriers mostly works within its tile, or leaves one value for each block.
    const bool within_blocks =
        !stage.barriers.empty() && stage.name_before(result.last_buffer) == result.last_buffer &&
        (result.length == read.front().length || result.length == stage.grid.count());
    // A value for each point, computed from several buffers, has not been moved.
    if (within_blocks || timeline_.buffers[result.last_buffer].role == Role::per_item) return;
    plan_.link = Link::scatter;
    source_ = read.front().last_buffer;
  }

  const Timeline& timeline_;
  const std::vector<Stage>& stages_;
  const int now_;
  PipelinePlan plan_;
  int source_ = -1;
};

}  // namespace

PipelinePlan plan_pipeline(const Timeline& timeline, int step) {
  return PipelinePlanner(timeline, step).make();
}

int cells_of_block(const Stage& stage) {
  const auto use = std::ranges::find(stage.uses, false, &BufferUse::shared);
  const std::int64_t blocks = std::max<std::int64_t>(stage.grid.count(), 1);
  if (use == stage.uses.end()) return 1;
  const auto share = static_cast<unsigned>((use->length + blocks - 1) / blocks);
  // Blocks whose size is no power of two are taken at their word.
  const std::int64_t threads = stage.block.count();
  if (threads > 0 && !std::has_single_bit(static_cast<std::uint64_t>(threads)))
    return static_cast<int>(std::max<std::int64_t>((share + threads - 1) / threads, 1) * threads);
  return static_cast<int>(std::bit_ceil(share));
}

}  // namespace warpwalk
