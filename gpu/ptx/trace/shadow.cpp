// Stores origins only where there are some.
#include "gpu/ptx/trace/shadow.hpp"

namespace warpwalk::ptx {

const Origin& RegisterOrigins::get(const Frame& frame, Operand operand, int lane) const {
  static constexpr Origin empty;
  const Row* row = find(frame, operand);
  return row != nullptr && has_lane(row->tracked, lane) ? (*row->origins)[lane] : empty;
}

void RegisterOrigins::set(const Frame& frame, Operand operand, int lane, const Origin& origin) {
  if (!operand.is_register() || origin.is_empty()) return clear(frame, operand, lane_bit(lane));
  std::vector<Row>& bank = banks_[static_cast<int>(operand.bank)];
  if (frame.row_of(operand) >= bank.size()) bank.resize(frame.row_of(operand) + 1);
  Row& row = bank[frame.row_of(operand)];
  if (row.origins == nullptr) {
    row.origins = std::make_unique<Origins>();
    ++stored_rows_;
  }
  row.tracked |= lane_bit(lane);
  (*row.origins)[lane] = origin;
}

void RegisterOrigins::clear(const Frame& frame, Operand operand, Lanes lanes) {
  if (find(frame, operand) != nullptr)
    banks_[static_cast<int>(operand.bank)][frame.row_of(operand)].tracked &= ~lanes;
}

void RegisterOrigins::clear_frame(const Frame& frame, const Routine& routine, Lanes lanes) {
  for (int bank = 0; bank < stacked_banks; ++bank) {
    const std::size_t end =
        std::min<std::size_t>(frame.rows[bank] + routine.rows[bank], banks_[bank].size());
    for (std::size_t row = frame.rows[bank]; row < end; ++row) banks_[bank][row].tracked &= ~lanes;
  }
}

MemoryOrigins::Page* MemoryOrigins::find(std::uint64_t page) {
  if (page != last_number_) {
    const auto found = pages_.find(page);
    last_number_ = page;
    last_page_ = found == pages_.end() ? nullptr : &found->second;
  }
  return last_page_;
}

MemoryOrigins::Byte MemoryOrigins::get(std::uint64_t address) {
  const Page* page = find(address / page_size);
  return page == nullptr ? Byte{{unwritten_}} : (*page)[address % page_size];
}

void MemoryOrigins::set(std::uint64_t address, const Byte& byte) {
  if (find(address / page_size) == nullptr) {
    if (byte.origin.sources == unwritten_ && byte.deciders == ReadSets::none) return;
    last_page_ = &pages_[last_number_];
    last_page_->fill({{unwritten_}});
  }
  (*last_page_)[address % page_size] = byte;
}

void OpenBranches::open(int lane, int depth, int join, ReadSet deciders) {
  std::vector<Branch>& stack = stacks_[lane];
  while (join < 0 && !stack.empty() && stack.back().depth == depth) stack.pop_back();
  // The passes of a loop share one entry.
  if (stack.empty() || stack.back().depth != depth || stack.back().join != join)
    stack.push_back({depth, join, deciders});
  stack.back().deciders = deciders;
  lanes_ |= lane_bit(lane);
}

void OpenBranches::arrive(Lanes lanes, int depth, int pc) {
  for_lanes(lanes & lanes_, [&](int lane) {
    std::vector<Branch>& stack = stacks_[lane];
    while (!stack.empty() &&
           (stack.back().depth > depth || (stack.back().depth == depth && stack.back().join == pc)))
      stack.pop_back();
    if (stack.empty()) lanes_ &= ~lane_bit(lane);
  });
}

}  // namespace warpwalk::ptx
