// Stores origins only where there are some.
#include "gpu/ptx/trace/shadow.hpp"

namespace warpwalk::ptx {

void RegisterOrigins::set(const Frame& frame, Operand operand, int lane, const Origin& origin) {
  if (!operand.is_register() || origin.is_empty()) return clear(frame, operand, lane_bit(lane));
  assign(frame, operand, lane_bit(lane))[lane] = origin;
}

RegisterOrigins::Origins& RegisterOrigins::assign(const Frame& frame, Operand operand,
                                                  Lanes lanes) {
  std::vector<Row>& bank = banks_[static_cast<int>(operand.bank)];
  if (frame.row_of(operand) >= bank.size()) bank.resize(frame.row_of(operand) + 1);
  Row& row = bank[frame.row_of(operand)];
  if (row.origins == nullptr) {
    row.origins = std::make_unique<Origins>();
    ++stored_rows_;
  }
  row.tracked |= lanes;
  return *row.origins;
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

LocalOrigins::Word* LocalOrigins::find(std::uint64_t address) {
  const std::uint64_t number = address / word_size;
  auto& [recent, word] = recent_[number % recent_.size()];
  if (recent != number) {
    const auto found = words_.find(number);
    recent = number;
    word = found == words_.end() ? nullptr : &found->second;
  }
  return word;
}

LocalOrigins::Word& LocalOrigins::at(std::uint64_t address) {
  if (Word* word = find(address)) return *word;
  const std::uint64_t number = address / word_size;
  return *(recent_[number % recent_.size()].second = &words_[number]);
}

MemoryOrigins::Byte LocalOrigins::get(std::uint64_t address, int lane) {
  const Word* word = find(address);
  const std::uint64_t at = address % word_size;
  if (word == nullptr || !has_lane(word->tracked[at], lane)) return {};
  return {word->lanes[lane].origins[at], word->lanes[lane].deciders[at]};
}

void LocalOrigins::set(std::uint64_t address, int lane, const MemoryOrigins::Byte& byte) {
  if (byte.origin.is_empty() && byte.deciders == ReadSets::none && find(address) == nullptr) return;
  Word& word = at(address);
  const std::uint64_t index = address % word_size;
  word.tracked[index] |= lane_bit(lane);
  word.lanes[lane].origins[index] = byte.origin;
  word.lanes[lane].deciders[index] = byte.deciders;
}

void ByteSet::add(std::uint64_t address, int width) {
  for (const std::uint64_t end = address + width; address < end;) {
    std::bitset<page_size>& page = pages_[address / page_size];
    do {
      page[address % page_size] = true;
    } while (++address < end && address % page_size != 0);
  }
}

bool ByteSet::has_any(std::uint64_t address, int width) const {
  for (const std::uint64_t end = address + width; address < end;) {
    const auto page = pages_.find(address / page_size);
    do {
      if (page != pages_.end() && page->second[address % page_size]) return true;
    } while (++address < end && address % page_size != 0);
  }
  return false;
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
