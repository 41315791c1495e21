// Follows each pointer back to the allocation, shared array or frame that it came from.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/check/device_memory.hpp"
#include "gpu/ptx/check/tags.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::ptx::check {

/// The bytes that a pointer may reach.
struct Region {
  enum class Kind : std::uint8_t {
    anywhere,
    allocation,
    variable,
    dynamic_shared,
    frame,
    heap_block
  };

  Kind kind = Kind::anywhere;
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
  std::uint64_t pointer = 0;  ///< What the kernel was given, within [begin, begin + size].
  /// If the pointer is also the end of the allocation before this one: the size of that.
  std::uint64_t size_before = 0;
  const Symbol* symbol = nullptr;
  bool is_argument = false;
  bool is_used = false;  ///< A thread has accessed [begin, begin + size) through it.
  std::optional<Place> freed_at;

  /// Whether it holds all of [lowest, highest + width).
  bool holds(std::uint64_t lowest, std::uint64_t highest, std::uint64_t width) const {
    return lowest >= begin && width <= size && highest - begin <= size - width;
  }
};

class Origins {
 public:
  /// Its value was computed from pointers in a way that says nothing of where it points.
  static constexpr Tag unknown = 1;

  Origins(const KernelLaunch& launch, DeviceMemory& memory, const BufferMap* buffers);

  void enter(const WarpState& warp, const Frame& frame, const Routine& routine) {
    rows_.enter(warp, frame, routine);
  }
  void compute(const Executed& done);
  void access(const Access& access);
  void exchange(const Exchange& exchange) {
    exchange_tags(rows_[*exchange.parts[0].warp], exchange);
  }
  void clear_outputs(const Executed& done) { rows_[*done.warp].clear_outputs(done); }

  /// The origin of an access's address in `lanes`, or `nullopt` if they may differ.
  std::optional<Tag> of_address(const Executed& done, Lanes lanes) {
    const Instruction& instruction = *done.instruction;
    if (!instruction.inputs[0].is_register()) return of_symbol(instruction);
    const Tag* tag = rows_[*done.warp].row(done.frame, instruction.inputs[0]).shared_by(lanes);
    return tag != nullptr ? std::optional(*tag) : std::nullopt;
  }
  Region& operator[](Tag tag) { return regions_[tag]; }

 private:
  Tag of_symbol(const Instruction& instruction) const {
    return instruction.symbol >= 0 ? symbols_[instruction.symbol] : 0;
  }
  Tag add(const Region& region);
  /// One tag for each `key`. The region may be newer than the tag.
  Tag intern(std::uint64_t key, const Region& region);
  std::optional<Region> region_at(std::uint64_t pointer) const;
  std::optional<Region> heap_block_at(std::uint64_t pointer) const;
  Tag of_pointer(std::uint64_t pointer);
  Tag of_frame(const Executed& done);
  Tag narrowed(Tag tag, const Executed& done, int lane);
  void derive(const Executed& done, WarpRows<Tag>& rows);
  void change_heap(const Executed& done);
  void tag_arguments(const Access& access, WarpRows<Tag>& rows);
  void tag_loaded(const Access& access, WarpRows<Tag>& rows);

  const KernelLaunch& launch_;
  DeviceMemory& memory_;
  const BufferMap* buffers_;
  ShadowRows<Tag> rows_;
  std::vector<Region> regions_;
  std::vector<Tag> symbols_;
  std::vector<Tag> arguments_;  ///< For each 8 bytes.
  std::unordered_map<std::uint64_t, Tag> interned_;
  std::optional<Tag> shared_arrays_;  ///< Of the memory that holds a lab's `Shared` arguments.
  Tag last_loaded_ = 0;
};

}  // namespace warpwalk::ptx::check
