// Shadow values for each lane of each register, and of each word of local memory.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx::check {

constexpr int most_warps = 32;

/// A `T` for each lane, where `T{}` is false and means nothing. Lanes that agree share one.
template <class T>
class ShadowRow {
 public:
  /// The lanes that have a value.
  Lanes marked() const { return marked_; }
  /// The value of `lanes` if they are known to agree, and else null.
  const T* shared_by(Lanes lanes) const {
    if ((marked_ & lanes) == 0) return &nothing;
    if ((lanes & ~common_) == 0) return &value_;
    return (lanes & (lanes - 1)) == 0 ? &(*own_)[first_lane(lanes)] : nullptr;
  }
  const T& operator[](int lane) const {
    return !has_lane(marked_, lane) ? nothing : has_lane(common_, lane) ? value_ : (*own_)[lane];
  }

  void clear(Lanes lanes) {
    marked_ &= ~lanes;
    common_ &= ~lanes;
  }
  void set(Lanes lanes, const T& value) {
    clear(lanes);
    if (!value) return;
    marked_ |= lanes;
    if (common_ != 0 && value_ != value) return set_own(lanes, value);
    value_ = value;
    common_ |= lanes;
  }
  void copy(Lanes lanes, const ShadowRow& from) {
    if (const T* value = from.shared_by(lanes)) return set(lanes, *value);
    from.for_groups(lanes, [&](Lanes group, const T& value) { set(group, value); });
  }

  /// Calls `use(group, value)` until all of `lanes` are covered. It may set that group's values.
  template <class Use>
  void for_groups(Lanes lanes, Use use) const {
    const Lanes own = lanes & marked_ & ~common_;
    const Lanes unmarked = lanes & ~marked_;
    if ((lanes & common_) != 0) use(lanes & common_, T(value_));
    if (unmarked != 0) use(unmarked, nothing);
    for_lanes(own, [&](int lane) { use(lane_bit(lane), T((*own_)[lane])); });
  }

 private:
  static constexpr T nothing{};

  [[gnu::noinline]] void set_own(Lanes lanes, const T& value) {
    if (!own_) own_ = std::make_unique<std::array<T, warp_size>>();
    for_lanes(lanes, [&](int lane) { (*own_)[lane] = value; });
  }

  Lanes marked_ = 0;
  Lanes common_ = 0;  ///< They have `value_`.
  T value_{};
  std::unique_ptr<std::array<T, warp_size>> own_;
};

/// The rows of one warp.
template <class T>
class WarpRows {
 public:
  /// Makes room for a frame. Its rows keep what an earlier frame left in them.
  void enter(const Frame& frame, const Routine& routine) {
    for (int bank = 0; bank < stacked_banks; ++bank)
      grow(banks_[bank], frame.rows[bank] + routine.rows[bank]);
    grow(local_, (frame.local + routine.local_reach) / 4 + 2);
  }

  ShadowRow<T>& row(int bank, std::uint32_t index) { return banks_[bank][index]; }
  /// An operand that is no register has a row with no values.
  ShadowRow<T>& row(const Frame& frame, Operand operand) {
    if (!operand.is_register()) return empty_;
    return banks_[static_cast<int>(operand.bank)][frame.row_of(operand)];
  }
  /// The four bytes of local memory around a generic address. Those past all frames share a row.
  ShadowRow<T>& word(std::uint64_t address) {
    const std::uint64_t index = (address - local_base) / 4;
    return index < local_.size() ? local_[index] : beyond_;
  }

  /// The lanes in which some input has a value.
  Lanes marked_inputs(const Executed& done) {
    Lanes marked = 0;
    for (int i = 0; i < done.instruction->input_count; ++i)
      marked |= row(done.frame, done.instruction->inputs[i]).marked();
    return marked & done.lanes;
  }
  void clear_outputs(const Executed& done) {
    for (int i = 0; i < done.instruction->output_count; ++i)
      row(done.frame, done.instruction->outputs[i]).clear(done.lanes);
  }
  /// Sets an output, which need not exist.
  void set(const Frame& frame, Operand output, Lanes lanes, const T& value) {
    if (output.is_register()) row(frame, output).set(lanes, value);
  }

  /// What each lane offers to a shuffle.
  std::array<T, warp_size> offered(const Exchange& exchange) {
    std::array<T, warp_size> values{};
    for (const Executed& part : exchange.parts) {
      const ShadowRow<T>& input = row(part.frame, part.instruction->inputs[1]);
      for_lanes(part.lanes & input.marked(), [&](int lane) { values[lane] = input[lane]; });
    }
    return values;
  }
  /// Clears the outputs of an exchange, and returns the lanes in which an input has a value.
  Lanes begin_exchange(const Exchange& exchange) {
    Lanes marked = 0;
    for (const Executed& part : exchange.parts) {
      marked |= marked_inputs(part);
      clear_outputs(part);
    }
    return marked;
  }

 private:
  static void grow(std::vector<ShadowRow<T>>& rows, std::size_t size) {
    if (rows.size() < size) rows.resize(size);
  }

  std::array<std::vector<ShadowRow<T>>, stacked_banks> banks_;
  std::vector<ShadowRow<T>> local_;
  ShadowRow<T> empty_;
  ShadowRow<T> beyond_;
};

/// A `T` for each running block. A later block in the same slot finds what the last one left.
template <class T>
class PerBlock {
 public:
  T& begin(const BlockState& block) {
    while (slots_.size() <= static_cast<std::size_t>(block.slot))
      slots_.push_back(std::make_unique<T>());
    return (*this)[block];
  }
  T& operator[](const BlockState& block) const { return *slots_[block.slot]; }

 private:
  std::vector<std::unique_ptr<T>> slots_;
};

/// The rows of each running warp.
template <class T>
class ShadowRows {
 public:
  WarpRows<T>& enter(const WarpState& warp, const Frame& frame, const Routine& routine) {
    if (warps_.size() <= index_of(warp)) warps_.resize(index_of(warp) + 1);
    WarpRows<T>& rows = (*this)[warp];
    rows.enter(frame, routine);
    return rows;
  }
  WarpRows<T>& operator[](const WarpState& warp) { return warps_[index_of(warp)]; }

 private:
  static std::size_t index_of(const WarpState& warp) {
    return warp.block->slot * most_warps + warp.index;
  }

  std::vector<WarpRows<T>> warps_;
};

}  // namespace warpwalk::ptx::check
