// The loops over lanes for memory accesses, with one for each width that is common.
#include "gpu/ptx/execute/rows.hpp"

#include <cstring>

namespace warpwalk::ptx {
namespace {

using Word = std::uint32_t;
using Wide = std::uint64_t;

constexpr Wide local_position(Wide offset, int lane) {
  return (offset / 4 * warp_size + lane) * 4 + offset % 4;
}

template <class T>
T value_at(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

Wide extended(Wide value, Type type) {
  const int unused = 64 - 8 * size_of(type);
  return is_signed(type) ? static_cast<Wide>(static_cast<std::int64_t>(value << unused) >> unused)
                         : value;
}

/// One element of an access, of any width and into any register.
void move_any(const Executed& now, int element, std::byte* memory, Wide offset, int lane,
              bool is_local) {
  const Instruction& instruction = *now.instruction;
  const int size = size_of(instruction.type);
  if (instruction.op == Op::store) {
    write_lane(memory, offset, size, lane, is_local,
               now.registers.bits(instruction.inputs[element + 1], lane));
  } else {
    now.registers.set_bits(
        instruction.outputs[element], lane,
        extended(read_lane(memory, offset, size, lane, is_local), instruction.type));
  }
}

/// The same for a type that fills its row, in plain memory.
template <class T>
[[gnu::always_inline]] inline void move_whole(T* __restrict row, std::byte* memory,
                                              const Wide* __restrict offsets, Lanes lanes,
                                              bool is_store) {
  if (!is_store) {
    for_each_lane(lanes, [&](int lane) { row[lane] = value_at<T>(memory + offsets[lane]); });
    return;
  }
  // Where lanes write the same bytes, the last one stays, so this loop is never vectorized.
  for_lanes(lanes, [&](int lane) { std::memcpy(memory + offsets[lane], &row[lane], sizeof(T)); });
}

Operand value_operand(const Instruction& instruction, int element) {
  return instruction.op == Op::store ? instruction.inputs[element + 1]
                                     : instruction.outputs[element];
}

int elements_of(const Instruction& instruction) {
  return instruction.op == Op::store ? instruction.input_count - 1 : instruction.output_count;
}

}  // namespace

WARPWALK_VECTORIZED bool find_addresses(const Executed& now, Wide* __restrict addresses) {
  const Instruction& instruction = *now.instruction;
  const Operand base = instruction.inputs[0];
  const auto offset = static_cast<Wide>(instruction.immediate);
  const bool is_single = !base.is_register();
  const int count = is_single && base.bank != Bank::special ? 1 : warp_size;
  if (count == 1) {
    addresses[0] = (base.exists() ? now.registers.bits(base, 0) : 0) + offset;
  } else if (base.is_wide()) {
    const Wide* __restrict row = now.registers.row<Wide>(base);
    for (int lane = 0; lane < warp_size; ++lane) addresses[lane] = row[lane] + offset;
  } else {
    const Word* __restrict row = now.registers.row<Word>(base);
    for (int lane = 0; lane < warp_size; ++lane) addresses[lane] = row[lane] + offset;
  }
  if (instruction.space == Space::shared || instruction.space == Space::local) {
    const Wide origin = instruction.space == Space::local ? local_base : shared_base - shared_start;
    const auto place = [&](Wide& address) {
      address = origin + static_cast<std::int32_t>(address);
    };
    if (count == 1) place(addresses[0]);
    for (int lane = 0; count > 1 && lane < warp_size; ++lane) place(addresses[lane]);
  }
  if (count == 1) return true;
  const Wide first = addresses[first_lane(now.lanes)];
  Wide differences = 0;
  for_each_lane(now.lanes, [&](int lane) { differences |= addresses[lane] ^ first; });
  if (differences == 0) addresses[0] = first;
  return differences == 0;
}

WARPWALK_VECTORIZED bool find_offsets(const MemoryAccess& access, Lanes lanes, Wide base, Wide last,
                                      int width, Wide* __restrict offsets) {
  const Wide* __restrict addresses = access.addresses;
  if (access.is_uniform) {
    for (int lane = 0; lane < warp_size; ++lane) offsets[lane] = addresses[0] - base;
    return offsets[0] <= last && addresses[0] % width == 0;
  }
  Wide signs = 0;
  Wide low_bits = 0;
  for_each_lane(lanes, [&](int lane) {
    offsets[lane] = addresses[lane] - base;
    signs |= offsets[lane] | (last - offsets[lane]);
    low_bits |= addresses[lane];
  });
  return signs >> 63 == 0 && (low_bits & (width - 1)) == 0;
}

Wide read_lane(const std::byte* memory, Wide offset, int size, int lane, bool is_local) {
  const std::byte* place = memory + (is_local ? local_position(offset, lane) : offset);
  if (size == 1) return value_at<std::uint8_t>(place);
  if (size == 2) return value_at<std::uint16_t>(place);
  if (size == 4) return value_at<Word>(place);
  return value_at<Word>(place) | Wide{value_at<Word>(place + (is_local ? row_bytes[0] : 4))} << 32;
}

void write_lane(std::byte* memory, Wide offset, int size, int lane, bool is_local, Wide value) {
  std::byte* place = memory + (is_local ? local_position(offset, lane) : offset);
  if (size == 1) {
    std::memcpy(place, &value, 1);
  } else if (size == 2) {
    std::memcpy(place, &value, 2);
  } else {
    std::memcpy(place, &value, 4);
    value >>= 32;
    if (size == 8) std::memcpy(place + (is_local ? row_bytes[0] : 4), &value, 4);
  }
}

WARPWALK_VECTORIZED void move_uniform(const Executed& now, std::byte* memory, Wide offset,
                                      bool is_local) {
  const Instruction& instruction = *now.instruction;
  const bool is_store = instruction.op == Op::store;
  const int size = size_of(instruction.type);
  const Lanes lanes = now.lanes;
  for (int element = 0; element < elements_of(instruction); ++element, offset += size) {
    const Operand value = value_operand(instruction, element);
    Word* __restrict narrow = now.registers.row<Word>(value);
    Wide* __restrict wide = now.registers.row<Wide>(value);
    if (!is_local) {
      const Wide bits = extended(read_lane(memory, offset, size, 0, false), instruction.type);
      if (value.is_wide()) for_each_lane(lanes, [&](int lane) { wide[lane] = bits; });
      if (!value.is_wide()) for_each_lane(lanes, [&](int lane) { narrow[lane] = Word(bits); });
      continue;
    }
    auto* __restrict words = reinterpret_cast<Word*>(memory) + offset / 4 * warp_size;
    if (size == 8 && is_store) {
      for_each_lane(lanes, [&](int lane) {
        words[lane] = static_cast<Word>(wide[lane]);
        words[warp_size + lane] = static_cast<Word>(wide[lane] >> 32);
      });
    } else if (size == 8) {
      for_each_lane(
          lanes, [&](int lane) { wide[lane] = words[lane] | Wide{words[warp_size + lane]} << 32; });
    } else if (value.is_wide() || (size < 4 && is_signed(instruction.type))) {
      for_lanes(lanes, [&](int lane) { move_any(now, element, memory, offset, lane, true); });
    } else {
      const int shift = static_cast<int>(offset % 4) * 8;
      const Word mask = ~Word{0} >> (32 - 8 * size) << shift;
      if (is_store) {
        for_each_lane(lanes, [&](int lane) {
          words[lane] = (words[lane] & ~mask) | (narrow[lane] << shift & mask);
        });
      } else {
        for_each_lane(lanes, [&](int lane) { narrow[lane] = (words[lane] & mask) >> shift; });
      }
    }
  }
}

void move_scattered(const Executed& now, std::byte* memory, const Wide* offsets, Lanes lanes,
                    bool is_local) {
  const Instruction& instruction = *now.instruction;
  const bool is_store = instruction.op == Op::store;
  const int size = size_of(instruction.type);
  for (int element = 0; element < elements_of(instruction); ++element) {
    const Operand value = value_operand(instruction, element);
    const int shift = element * size;
    if (!is_local && size == 8) {
      move_whole(now.registers.row<Wide>(value), memory + shift, offsets, lanes, is_store);
    } else if (!is_local && size == 4 && !value.is_wide()) {
      move_whole(now.registers.row<Word>(value), memory + shift, offsets, lanes, is_store);
    } else {
      for_lanes(lanes, [&](int lane) {
        move_any(now, element, memory, offsets[lane] + shift, lane, is_local);
      });
    }
  }
}

}  // namespace warpwalk::ptx
