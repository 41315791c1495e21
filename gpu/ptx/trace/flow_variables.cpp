// Origins through local variables, a warp at a time. Most accesses of unoptimized code are these.
#include <algorithm>

#include "gpu/ptx/trace/flow_observer.hpp"

namespace warpwalk::ptx {

bool FlowObserver::access_variable(const Executed& done, const MemoryAccess& access,
                                   WarpOrigins& warp) {
  const Instruction& instruction = *done.instruction;
  if (done.lanes == 0 || access.local != done.lanes || (access.outside | access.faulty) != 0 ||
      instruction.op == Op::atomic)
    return false;
  const int size = size_of(instruction.type);
  const std::uint64_t address = access.address(first_lane(done.lanes));
  bool is_uniform = true;
  if (!access.is_uniform)
    for_lanes(done.lanes, [&](int lane) { is_uniform &= access.address(lane) == address; });
  if (!is_uniform || address % size != 0) return false;

  LaneDeciders deciders{done.lanes & (decided_lanes(done, warp) |
                                      warp.registers.tracked(done.frame, instruction.inputs[0]))};
  for_lanes(deciders.lanes, [&](int lane) {
    const ReadSet chose_address = influences(done, warp, instruction.inputs[0], lane);
    deciders.sets[lane] = origins_.unite(chose_address, control_of(done, warp, lane));
  });
  for (int index = 0; index * size < instruction.width(); ++index) {
    const std::uint64_t element = address + std::uint64_t{1} * index * size;
    if (instruction.op == Op::load) {
      load_variable(done, warp, element, instruction.outputs[index], deciders);
    } else {
      store_variable(done, warp, element, instruction.inputs[index + 1], deciders);
    }
  }
  return true;
}

void FlowObserver::load_variable(const Executed& done, WarpOrigins& warp, std::uint64_t address,
                                 Operand to, const LaneDeciders& deciders) {
  if (!to.is_register()) return;
  const Type type = done.instruction->type;
  const int size = size_of(type);
  const auto first = static_cast<int>(address % LocalOrigins::word_size);
  const LocalOrigins::Word* word = warp.local.find(address);
  Lanes held = 0;
  for (int byte = 0; word != nullptr && byte < size; ++byte) held |= word->tracked[first + byte];
  const Lanes lanes = (held & done.lanes) | deciders.lanes;
  warp.registers.clear(done.frame, to, done.lanes & ~lanes);
  if (lanes == 0) return;

  RegisterOrigins::Origins& origins = warp.registers.assign(done.frame, to, lanes);
  for_lanes(lanes, [&](int lane) {
    Origin& origin = origins[lane] = {};
    if (word != nullptr && has_lane(held, lane)) {
      const LocalOrigins::Word::Lane& kept = word->lanes[lane];
      for (int byte = 0; byte < size; ++byte) {
        if (!has_lane(word->tracked[first + byte], lane)) continue;
        origin.bytes[byte] = kept.origins[first + byte];
        origin.deciders = origins_.unite(origin.deciders, kept.deciders[first + byte]);
      }
      if (is_signed(type)) origin.extend_sign(size);
    }
    origin.deciders = origins_.unite(origin.deciders, deciders.sets[lane]);
  });
}

void FlowObserver::store_variable(const Executed& done, WarpOrigins& warp, std::uint64_t address,
                                  Operand from, const LaneDeciders& deciders) {
  const int size = size_of(done.instruction->type);
  const auto first = static_cast<int>(address % LocalOrigins::word_size);
  const Lanes lanes = (warp.registers.tracked(done.frame, from) & done.lanes) | deciders.lanes;
  LocalOrigins::Word* word = lanes != 0 ? &warp.local.at(address) : warp.local.find(address);
  if (word == nullptr) return;
  for (Lanes& tracked : std::span(word->tracked).subspan(first, size))
    tracked = (tracked & ~done.lanes) | lanes;
  const RegisterOrigins::View stored = warp.registers.view(done.frame, from);
  for_lanes(lanes, [&](int lane) {
    const Origin& origin = stored[lane];
    const ReadSet all = origins_.unite(origin.deciders, deciders.sets[lane]);
    LocalOrigins::Word::Lane& kept = word->lanes[lane];
    for (int byte = 0; byte < size; ++byte) {
      kept.origins[first + byte] = origin.bytes[byte];
      kept.deciders[first + byte] = all;
    }
  });
}

}  // namespace warpwalk::ptx
