// Decides what counts as a use of an unwritten value, and reports it at the line that read it.
#include "gpu/ptx/check/unwritten_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <string_view>
#include <vector>

namespace warpwalk::ptx::check {
namespace {

/// The sizes of the arguments that a format of printf takes.
std::vector<int> argument_sizes(std::string_view format) {
  std::vector<int> sizes;
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at)) {
    const std::size_t end = format.find_first_not_of("-+ #0123456789.*hlzjt", at + 1);
    if (end == std::string_view::npos) break;
    const std::string_view conversion = format.substr(at, end + 1 - at);
    sizes.insert(sizes.end(), std::ranges::count(conversion, '*'), 4);
    if (format[end] != '%')
      sizes.push_back(conversion.find_first_of("lzjtaAeEfFgGps") != std::string_view::npos ? 8 : 4);
    at = end + 1;
  }
  return sizes;
}

std::string_view text_at(const AddressSpace& memory, std::uint64_t address) {
  const Allocation* allocation = memory.find(address);
  if (allocation == nullptr || allocation->bytes == nullptr || allocation->is_freed) return {};
  const std::string_view rest =
      std::string_view(reinterpret_cast<const char*>(allocation->bytes), allocation->size)
          .substr(address - allocation->address);
  return rest.substr(0, rest.find('\0'));
}

bool is_from_global(const Unwritten& value) {
  return value.source == Unwritten::Source::memory && space_of(value.address) == Space::global;
}

Unwritten as_computed(Unwritten value, std::uint64_t bits) {
  value.state = Unwritten::State::computed;
  return value.with(bits);
}

}  // namespace

void UnwrittenCheck::enter(const WarpState& warp, Lanes lanes, const Frame& frame,
                           const Routine& routine) {
  WarpRows<Unwritten>& rows = rows_.enter(warp, frame, routine);
  for (int bank = 0; bank < stacked_banks; ++bank) {
    for (std::uint32_t row = 0; row < routine.lasting_rows[bank]; ++row)
      rows.row(bank, frame.rows[bank] + row).set(lanes, never_written);
  }
  const auto mark = [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t offset = begin; offset < end; offset += 4)
      rows.word(local_base + frame.local + offset).set(lanes, never_written);
  };
  if (!routine.function->results.empty()) mark(0, routine.function->results[0].size / 4 * 4);
  mark((routine.variables_offset + 3) / 4 * 4, routine.local_reach);
}

void UnwrittenCheck::compute(const Executed& done) {
  const Instruction& instruction = *done.instruction;
  WarpRows<Unwritten>& rows = rows_[*done.warp];
  if (instruction.guard.exists()) use(done, instruction.guard, done.reached, Use::branch);
  rows.clear_outputs(done);
  if (is_arithmetic(instruction.op)) {
    if (const Lanes marked = rows.marked_inputs(done))
      spread_unwritten(rows, reporter_, done, marked);
  } else if (instruction.op == Op::print) {
    check_print(done);
  } else if (instruction.op == Op::allocate || instruction.op == Op::release) {
    use(done, instruction.inputs[0], done.lanes,
        instruction.op == Op::allocate ? Use::size : Use::address);
  }
}

void UnwrittenCheck::control(const Executed& done) {
  const Instruction& instruction = *done.instruction;
  use(done, instruction.guard, done.reached, Use::branch);
  if (instruction.op == Op::jump || instruction.op == Op::call)
    use(done, instruction.inputs[0], instruction.op == Op::jump ? done.reached : done.lanes,
        Use::branch);
}

void UnwrittenCheck::arrive(const Executed& arrival) {
  if (arrival.instruction->output_count == 0) return;
  use(arrival, arrival.instruction->inputs[2], arrival.lanes, Use::branch);
  rows_[*arrival.warp].clear_outputs(arrival);
}

void UnwrittenCheck::access(const Access& access) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  WarpRows<Unwritten>& rows = rows_[*done.warp];
  if (instruction.guard.exists()) use(done, instruction.guard, done.reached, Use::branch);
  use(done, instruction.inputs[0], done.lanes, Use::address);
  rows.clear_outputs(done);
  if (instruction.op == Op::load) {
    memory_.load(rows, access);
  } else if (instruction.op == Op::store) {
    memory_.store(rows, access, access.global != 0 ? check_global_store(access) : 0);
  } else {
    check_atomic(access);
  }
}

Lanes UnwrittenCheck::check_global_store(const Access& access) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  WarpRows<Unwritten>& rows = rows_[*done.warp];
  const std::uint64_t element = low_bits(size_of(instruction.type));
  Lanes reported = 0;
  for_lanes(rows.marked_inputs(done) & access.global, [&](int lane) {
    Unwritten stored;
    bool has_written_part = false;
    for (int i = 1; i < instruction.input_count; ++i) {
      const Unwritten& part = rows.row(done.frame, instruction.inputs[i])[lane];
      stored = either(stored, part.with(part.bits & element));
      has_written_part |= (part.bits & element) == 0 || part.state == Unwritten::State::packed;
    }
    if (!stored) return;
    // Bytes that are only moved along with a struct stay unwritten where they arrive. Clearing a
    // bit-field puts the other bits back where they were.
    if (stored.state != Unwritten::State::computed &&
        (has_written_part || reporter_.in_library(instruction) ||
         patterns_.is_struct_copy(done.pc()) ||
         (is_from_global(stored) && stored.address == access.address(lane))))
      return;
    if (report(done, lane, stored, Use::store)) reported |= lane_bit(lane);
  });
  return reported;
}

void UnwrittenCheck::check_atomic(const Access& access) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  for (int i = 1; i < instruction.input_count; ++i)
    use(done, instruction.inputs[i], done.lanes, Use::atomic);
  if (memory_.is_all_written(access)) return;
  const auto op = static_cast<AtomicOp>(instruction.mode);
  for_lanes(access.global | access.shared, [&](int lane) {
    const Unwritten old = memory_.read(done, lane, access.address(lane));
    if (!old) return;
    memory_.write(done, lane, access.address(lane), {});
    // An atomic on fewer bytes than a word is made of a bitwise one, or a swap, on the whole word.
    const bool may_spare_bytes = op >= AtomicOp::bit_and && old.state == Unwritten::State::packed;
    if (op == AtomicOp::exchange) {
      rows_[*done.warp].set(done.frame, instruction.outputs[0], lane_bit(lane), old);
    } else if (!may_spare_bytes) {
      report(done, lane, old, Use::atomic);
    }
  });
}

void UnwrittenCheck::check_print(const Executed& done) {
  const Instruction& instruction = *done.instruction;
  WarpRows<Unwritten>& rows = rows_[*done.warp];
  for_lanes(done.lanes, [&](int lane) {
    std::uint64_t address = done.registers.bits(instruction.inputs[1], lane);
    if (space_of(address) != Space::local) return;
    const std::uint64_t format = done.registers.bits(instruction.inputs[0], lane);
    for (const int size : argument_sizes(text_at(*launch_.memory, format))) {
      address = (address + size - 1) / size * size;
      const Unwritten value =
          either(rows.word(address)[lane], size == 8 ? rows.word(address + 4)[lane] : Unwritten{});
      // What is unread was never passed: the format asks for more than there is.
      if (value && value.state != Unwritten::State::unread) report(done, lane, value, Use::print);
      address += size;
    }
  });
}

void UnwrittenCheck::shuffle(WarpRows<Unwritten>& rows, const Exchange& exchange) {
  const std::array<Unwritten, warp_size> offered = rows.offered(exchange);
  for (const Executed& part : exchange.parts) {
    const Instruction& instruction = *part.instruction;
    for_lanes(part.lanes, [&](int lane) {
      const int from = exchange.sources[lane] & (warp_size - 1);
      Unwritten value = as_read(offered[from], reporter_, part, lane);
      if (value.thread < 0) value.thread = part.warp->index * warp_size + from;
      if (has_lane(exchange.from_absent, lane)) {
        value = as_computed(as_read(never_written, reporter_, part, lane), ~std::uint64_t{0});
        value.source = Unwritten::Source::absent_lane;
        value.address = from;
      } else if (const Unwritten& choice = rows.row(part.frame, instruction.inputs[2])[lane]) {
        value = as_computed(as_read(choice, reporter_, part, lane), ~std::uint64_t{0});
      }
      rows.set(part.frame, instruction.outputs[0], lane_bit(lane), value);
    });
  }
}

void UnwrittenCheck::exchange(const Exchange& exchange) {
  const Executed& first = exchange.parts[0];
  WarpRows<Unwritten>& rows = rows_[*first.warp];
  if ((rows.begin_exchange(exchange) | exchange.from_absent) == 0) return;
  for (const Executed& part : exchange.parts)
    use(part, part.instruction->inputs[0], part.lanes, Use::branch);
  const Op op = first.instruction->op;
  if (op == Op::shuffle) return shuffle(rows, exchange);
  if (op == Op::warp_sync) return;

  const std::array<Unwritten, warp_size> offered = rows.offered(exchange);
  Lanes givers = 0;
  for_lanes(exchange.lanes, [&](int lane) { givers |= offered[lane] ? lane_bit(lane) : 0; });
  if (givers == 0) return;
  const int giver = first_lane(givers);
  Unwritten value = as_read(offered[giver], reporter_, first, first_lane(first.lanes));
  if (value.thread < 0) value.thread = first.warp->index * warp_size + giver;
  // In a mask of lanes, each lane decides only its own bit.
  const bool is_mask = op != Op::reduce && first.instruction->outputs[0].type != Type::pred;
  for (const Executed& part : exchange.parts) {
    for (int i = 0; i < part.instruction->output_count; ++i) {
      rows.set(part.frame, part.instruction->outputs[i], part.lanes,
               as_computed(value, is_mask ? givers : ~std::uint64_t{0}));
    }
  }
}

void UnwrittenCheck::use_lanes(const Executed& done, Operand operand, Lanes lanes, Use how) {
  const ShadowRow<Unwritten>& row = rows_[*done.warp].row(done.frame, operand);
  for_lanes(lanes, [&](int lane) {
    if ((row[lane].bits & low_bits(size_of(operand.type))) != 0) report(done, lane, row[lane], how);
  });
}

std::string UnwrittenCheck::describe(const Unwritten& value, const Actor& reader, const Actor& user,
                                     Use how) const {
  constexpr std::array effects = {"decides a branch",    "decides an address",
                                  "goes into an atomic", "is stored in global memory",
                                  "is printed",          "is the size given to malloc"};
  const std::string effect =
      fmt::format("the value {}{}", effects[static_cast<int>(how)],
                  user.place == reader.place ? "" : reporter_.at(user.place));
  const std::string who = reporter_.thread(reader);
  const std::string where = reporter_.at(reader.place);
  if (value.source == Unwritten::Source::absent_lane) {
    return fmt::format(
        "{} shuffles from lane {}{}, but that lane does not take part, and {}. Keep all the lanes "
        "running with a neutral value such as 0, or ignore what comes from absent ones.",
        who, value.address, where, effect);
  }
  const Space space =
      value.source == Unwritten::Source::memory ? space_of(value.address) : Space::local;
  const char* remedy =
      space == Space::global
          ? "New device memory is not zeroed: fill it first, with cudaMemset, a copy or a kernel."
      : space == Space::shared ? "Shared memory is not zeroed: write each cell that will be read, "
                                 "and then call __syncthreads()."
                               : "Give it a value where it is declared.";
  const std::string what =
      space == Space::local ? "a local variable" : reporter_.cell_name(value.address, value.width);
  return fmt::format("{} reads {}{} before anything has written it, and {}. {}", who, what, where,
                     effect, remedy);
}

bool UnwrittenCheck::report(const Executed& done, int lane, const Unwritten& given, Use how) {
  const Unwritten value = as_read(given, reporter_, done, lane);
  // CUB works on whole tiles, so it compares and combines items past the end and then drops them.
  if (value.in_library && !is_from_global(value) &&
      (reporter_.is_library_kernel() ||
       (how == Use::branch && reporter_.in_library(*done.instruction))))
    return false;

  const Actor user = actor_of(done, lane);
  const Actor reader{user.block, value.thread < 0 ? user.thread : value.thread, value.place};
  const bool is_memory = value.source == Unwritten::Source::memory;
  const BugKind kind = value.source == Unwritten::Source::absent_lane ? BugKind::bad_warp_sync
                                                                      : BugKind::uninitialized;
  reporter_.add({kind, reader.place, {}, is_memory ? reporter_.subject_at(value.address) : 0}, 1,
                [&] {
                  Finding finding = reporter_.finding(
                      value.barriers, describe(value, reader, user, how), {reader},
                      is_memory ? reporter_.cell_at(value.address, reader.block) : std::nullopt);
                  if (user.place != reader.place) finding.places.push_back(user.place);
                  return finding;
                });
  return true;
}

}  // namespace warpwalk::ptx::check
