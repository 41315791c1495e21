// Follows values through registers, memory and shuffles.
#include <algorithm>
#include <cstring>

#include "gpu/ptx/walk/follower.hpp"

namespace warpwalk::ptx::walk {
namespace {

LaneNodes in_every_lane(NodeId node) {
  LaneNodes nodes;
  nodes.fill(node);
  return nodes;
}

/// Calls `use(address, lanes)` once for each address.
template <class Use>
void for_each_address(const MemoryAccess& access, Lanes lanes, Use use) {
  while (lanes != 0) {
    const std::uint64_t address = access.address(first_lane(lanes));
    Lanes same = access.is_uniform ? lanes : 0;
    for_lanes(lanes & ~same,
              [&](int lane) { same |= access.address(lane) == address ? lane_bit(lane) : 0; });
    use(address, same);
    lanes &= ~same;
  }
}

/// clang keeps the constant initializer of a local struct or array in global memory.
bool reads_initializer(const Kernel& kernel, const BufferMap& buffers, const Executed& done,
                       const MemoryAccess& access) {
  if (done.instruction->op != Op::load || access.global != done.lanes) return false;
  const std::uint64_t address = access.address(first_lane(done.lanes));
  return find_buffer(buffers, address) == nullptr &&
         std::ranges::any_of(kernel.symbols, [&](const Symbol& symbol) {
           return address - symbol.address < symbol.size && symbol.name.starts_with("__const");
         });
}

}  // namespace

LaneNodes& WarpFollower::nodes_of(const Frame& frame, Operand operand) {
  return registers_[static_cast<int>(operand.bank)][frame.row_of(operand)];
}

NodeId WarpFollower::add_node(const Now& now, ValueNode node, Operand holder,
                              std::span<const NodeRef> inputs) {
  LaneBits bits;
  for_lanes(node.lanes, [&](int lane) { bits[lane] = now.done.registers.bits(holder, lane); });
  if (node.kind != ValueNode::Kind::read && node.kind != ValueNode::Kind::write)
    node.type = holder.type;
  node.site = now.where.site;
  node.row = now.row;
  return graph_.add(node, bits, inputs);
}

LaneNodes WarpFollower::read(const Now& now, Operand operand) {
  if (operand.is_register()) return nodes_of(now.done.frame, operand);
  if (!operand.exists()) return {};
  NodeId& known = constants_[{operand.bank, operand.offset, operand.type}];
  if (known == 0) {
    const bool is_special = operand.bank == Bank::special;
    known = add_node(now,
                     {.kind = is_special ? ValueNode::Kind::special : ValueNode::Kind::constant,
                      .lanes = record_.present,
                      .extra = static_cast<int>(operand.offset / row_bytes[0])},
                     operand);
  }
  return in_every_lane(known);
}

NodeRef WarpFollower::input(const Now& now, Operand operand) {
  LaneNodes nodes = read(now, operand);
  Lanes unwritten = 0;
  for_lanes(now.done.lanes, [&](int lane) { unwritten |= nodes[lane] == 0 ? lane_bit(lane) : 0; });
  if (unwritten != 0 && operand.exists()) {
    const NodeId made = add_node(now, {.lanes = unwritten}, operand);
    for_lanes(unwritten, [&](int lane) { nodes[lane] = made; });
  }
  return graph_.pack(nodes, now.done.lanes);
}

void WarpFollower::write(const Now& now, int output, Lanes lanes, const LaneNodes& nodes) {
  const Operand operand = now.site.instruction.outputs[output];
  LaneNodes& held = nodes_of(now.done.frame, operand);
  for_each_lane(lanes, [&](int lane) { held[lane] = nodes[lane]; });
  if (now.site.named_registers[output] < 0) return;
  CallContext::NamedRegister& named = now.context.registers[now.site.named_registers[output]];
  for_each_lane(lanes, [&](int lane) { named.nodes[lane] = nodes[lane]; });
  named.operand = operand;
}

void WarpFollower::compute(const Executed& done) {
  if (!follows(*done.warp)) return;
  Now now = begin(done);
  const Instruction& instruction = *done.instruction;
  if (instruction.op == Op::print) row_of(now);
  if (done.lanes != 0 && instruction.op == Op::copy) {
    write(now, 0, done.lanes, read(now, instruction.inputs[0]));
  } else if (done.lanes != 0) {
    std::array<NodeRef, Instruction::most_inputs> inputs{};
    for (int index = 0; index < instruction.input_count; ++index)
      inputs[index] = input(now, instruction.inputs[index]);
    const auto kind =
        is_arithmetic(instruction.op) ? ValueNode::Kind::operation : ValueNode::Kind::opaque;
    for (int output = 0; output < instruction.output_count; ++output) {
      const NodeId node =
          add_node(now, {.kind = kind, .lanes = done.lanes, .extra = output},
                   instruction.outputs[output], std::span(inputs).first(instruction.input_count));
      write(now, output, done.lanes, in_every_lane(node));
      if (now.site.is_condition && now.row >= 0) record_.add_event(node);
    }
  }
  bind(now, now.site.after, done.lanes);
}

/// From local memory, or from the kernel's parameters.
void WarpFollower::load_private(Now& now, const MemoryAccess& access, int element) {
  const Instruction& instruction = now.site.instruction;
  const Operand output = instruction.outputs[element];
  const int size = size_of(instruction.type);
  const Lanes lanes = access.local | access.parameter;
  const Lanes failed = access.outside | access.faulty;
  LaneNodes nodes{};
  for_each_address(access, access.local & ~failed, [&](std::uint64_t address, Lanes group) {
    local_.load(address - local_base + element * size, size, group, nodes, true);
  });
  for_each_address(access, access.parameter & ~failed, [&](std::uint64_t address, Lanes group) {
    const auto slot = launch_slots_.find(address - parameter_base + element * size);
    const bool is_named = slot != launch_slots_.end() &&
                          scalar_size(record_.slots[slot->second].part->scalar) == size;
    const NodeId unnamed = is_named ? 0 : add_node(now, {.lanes = group}, output);
    for_lanes(group, [&](int lane) {
      nodes[lane] = is_named ? variables_.held(slot->second)[lane] : unnamed;
    });
  });
  Lanes written = 0;
  for_lanes(lanes, [&](int lane) { written |= nodes[lane] != 0 ? lane_bit(lane) : 0; });
  if (size_of(output.type) != size && written != 0) {
    const NodeId widened = add_node(now, {.kind = ValueNode::Kind::piece, .lanes = written}, output,
                                    std::array{graph_.pack(nodes, written)});
    for_lanes(written, [&](int lane) { nodes[lane] = widened; });
  }
  write(now, element, lanes, nodes);
}

void WarpFollower::store_local(Now& now, const MemoryAccess& access, int element) {
  const int size = size_of(now.site.instruction.type);
  const LaneNodes nodes = read(now, now.site.instruction.inputs[1 + element]);
  const Lanes lanes = access.local & ~access.outside & ~access.faulty;
  for_each_address(access, lanes, [&](std::uint64_t address, Lanes group) {
    const std::uint64_t offset = address - local_base + element * size;
    local_.store(offset, size, group, nodes);
    for (const int slot : variables_.slots_in(now.context, offset, size))
      assign_from_memory(&now, slot, group);
  });
}

void WarpFollower::access_buffers(Now& now, const MemoryAccess& access) {
  using Kind = ValueNode::Kind;
  const Instruction& instruction = now.site.instruction;
  const Lanes lanes = access.global | access.shared;
  const int size = size_of(instruction.type);
  const int row = row_of(now);
  const auto note = [&](NodeId node) {
    if (row >= 0) record_.add_event(node);
  };
  if (row >= 0 && instruction.op != Op::store) record_.rows[row].reading |= lanes;
  if (row >= 0 && instruction.op != Op::load) record_.rows[row].writing |= lanes;
  LaneBits bits;
  for_lanes(lanes, [&](int lane) { bits[lane] = access.address(lane); });
  const NodeId address = graph_.add(
      {Kind::address, Type::u64, lanes, now.where.site, row, static_cast<int>(access.faulty)}, bits,
      std::array{input(now, instruction.inputs[0])});
  const NodeRef branch = graph_.pack(branches_, lanes);
  for (int element = 0; element < instruction.width() / size; ++element) {
    ValueNode node{Kind::write, instruction.type, lanes, now.where.site, row, element * size};
    if (instruction.op == Op::store) {
      const Operand value = instruction.inputs[1 + element];
      note(add_node(now, node, value, std::array{address, input(now, value), branch}));
      continue;
    }
    node.kind = Kind::read;
    const Operand output = instruction.outputs[element];
    NodeId loaded = add_node(now, node, output, std::array{address});
    if (instruction.op == Op::load) {
      note(loaded);
    } else {
      for_lanes(lanes, [&](int lane) { bits[lane] = access.stored[lane]; });
      node.kind = Kind::write;
      const Operand value = instruction.inputs[instruction.input_count - 1];
      note(graph_.add(node, bits, std::array{address, input(now, value), branch, loaded}));
    }
    if (size_of(output.type) != size)
      loaded = add_node(now, {.kind = Kind::piece, .lanes = lanes}, output, std::array{loaded});
    write(now, element, lanes, in_every_lane(loaded));
  }
  if (row < 0) return;
  // Other warps may have run since this row began, and it has seen their writes.
  for (auto other = record_.writes.rbegin(); other != record_.writes.rend() && other->row > row;
       ++other)
    other->row = row;
}

void WarpFollower::log_writes(const Executed& done, const MemoryAccess& access, int row) {
  const Instruction& instruction = *done.instruction;
  if (instruction.op == Op::load) return;
  const int size = size_of(instruction.type);
  for_lanes((access.global | access.shared) & ~access.outside & ~access.faulty, [&](int lane) {
    for (int element = 0; element < instruction.width() / size; ++element) {
      const std::uint64_t address = access.address(lane) + element * size;
      const MappedBuffer* buffer = find_buffer(record_.buffers, address);
      if (buffer == nullptr) continue;
      const std::uint64_t first = buffer->info->shared ? request_.block * buffer->bytes() : 0;
      record_.writes.push_back({step_, row, buffer->buffer, size,
                                static_cast<std::int64_t>(first + address - buffer->address),
                                instruction.op == Op::atomic
                                    ? access.stored[lane]
                                    : done.registers.bits(instruction.inputs[1 + element], lane)});
    }
  });
}

void WarpFollower::access(const Executed& done, const MemoryAccess& access) {
  if (!follows(*done.warp)) {
    if (!is_done_ && done.warp->block->index == request_.block)
      log_writes(done, access, static_cast<int>(record_.rows.size()));
    return;
  }
  Now now = begin(done);
  const Instruction& instruction = *done.instruction;
  if ((access.local | access.parameter) != 0) {
    for (int element = 0; element < instruction.width() / size_of(instruction.type); ++element) {
      if (instruction.op != Op::store) load_private(now, access, element);
      if (instruction.op == Op::store) store_local(now, access, element);
    }
  }
  if (reads_initializer(*launch_.kernel, record_.buffers, done, access)) {
    for (int output = 0; output < instruction.output_count; ++output)
      write(now, output, done.lanes,
            in_every_lane(add_node(now, {.lanes = done.lanes}, instruction.outputs[output])));
  } else if ((access.global | access.shared) != 0) {
    access_buffers(now, access);
  }
  log_writes(done, access, now.row >= 0 ? now.row : static_cast<int>(record_.rows.size()));
  bind(now, now.site.after, done.lanes & ~access.faulty);
}

void WarpFollower::exchange(const Exchange& exchange) {
  if (!follows(*exchange.parts.front().warp)) return;
  std::vector<Now> parts;
  LaneNodes given{};
  for (const Executed& part : exchange.parts) {
    Now& now = parts.emplace_back(begin(part));
    row_of(now);
    const NodeRef own = input(now, part.instruction->inputs[1]);
    for_lanes(part.lanes, [&](int lane) { given[lane] = graph_.at(own, lane); });
  }
  if (parts.front().site.instruction.op == Op::warp_sync) return;
  auto& sources = record_.sources.emplace_back();
  std::ranges::copy(exchange.sources, sources.begin());
  for_lanes(exchange.from_absent,
            [&](int lane) { sources[lane] = static_cast<std::int16_t>(-1 - sources[lane]); });
  const std::array inputs = {graph_.pack(given, exchange.lanes)};
  for (Now& now : parts) {
    const Instruction& instruction = now.site.instruction;
    const Lanes lanes = now.done.lanes;
    const NodeId node = add_node(now,
                                 {.kind = ValueNode::Kind::exchange,
                                  .lanes = lanes,
                                  .extra = static_cast<int>(record_.sources.size()) - 1},
                                 instruction.outputs[0], inputs);
    write(now, 0, lanes, in_every_lane(node));
    if (instruction.output_count > 1)
      write(now, 1, lanes, in_every_lane(add_node(now, {.lanes = lanes}, instruction.outputs[1])));
    if (now.row >= 0) {
      record_.add_event(node);
      record_.rows[now.row].has_exchange = true;
    }
    bind(now, now.site.after, lanes);
  }
}

}  // namespace warpwalk::ptx::walk
