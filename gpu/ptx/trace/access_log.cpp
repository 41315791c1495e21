// Names the cells of addresses, and puts the log in the order of a trace.
#include "gpu/ptx/trace/access_log.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>

namespace warpwalk::ptx {
namespace {

/// A loop can compute for long on few reads, so the sets have a limit of their own.
constexpr int most_read_sets = 1 << 25;

/// `Access::cell` for a cell of this block's array, if an int can hold it.
std::optional<int> cell_number(const MappedBuffer& buffer, std::int64_t cell,
                               const BlockState& block) {
  if (buffer.info->shared) cell += block.index * buffer.length;
  if (std::abs(cell) > std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(cell);
}

/// Null if they are not available.
const std::byte* bytes_at(const KernelLaunch& launch, const BlockState& block,
                          std::uint64_t address, std::uint64_t size) {
  if (space_of(address) == Space::shared) {
    const std::uint64_t offset = address - shared_base;
    return offset <= block.shared.size() && size <= block.shared.size() - offset
               ? block.shared.data() + offset
               : nullptr;
  }
  const Allocation* holder = launch.memory->find(address);
  return holder != nullptr && holder->bytes != nullptr && holder->contains(address + size - 1)
             ? holder->bytes + (address - holder->address)
             : nullptr;
}

}  // namespace

AccessKind kind_of_access(const Instruction& instruction) {
  if (instruction.op == Op::load) return AccessKind::read;
  if (instruction.op == Op::store) return AccessKind::write;
  switch (static_cast<AtomicOp>(instruction.mode)) {
    case AtomicOp::add:
      return AccessKind::atomic_add;
    case AtomicOp::minimum:
      return AccessKind::atomic_min;
    case AtomicOp::maximum:
      return AccessKind::atomic_max;
    case AtomicOp::bit_or:
      return AccessKind::atomic_or;
    case AtomicOp::exchange:
    case AtomicOp::compare_swap:
      return AccessKind::atomic_exchange;
    default:
      return AccessKind::atomic_other;
  }
}

AccessLog::AccessLog(const KernelLaunch& launch, const BufferMap& buffers, std::size_t capacity)
    : launch_(launch), buffers_(buffers), capacity_(capacity) {}

bool AccessLog::is_full() const {
  return is_truncated_ || accesses_.size() >= capacity_ || flow_->sets.size() >= most_read_sets;
}

CellPiece AccessLog::piece_at(std::uint64_t address, int width, const BlockState& block) const {
  const MappedBuffer* buffer = find_buffer(buffers_, address);
  if (buffer == nullptr) return {nullptr, address, 0, 0, 1};
  const CellType& type = buffer->info->type;
  const auto from_start = static_cast<std::int64_t>(address - buffer->address);
  const std::optional<int> cell = cell_number(*buffer, from_start / type.size, block);
  const int offset = static_cast<int>(from_start % type.size);
  if (!cell || offset > std::numeric_limits<std::uint16_t>::max())
    return {nullptr, address, 0, 0, 1};
  int end = type.size;
  for (const Field& field : type.fields) {
    const int edge =
        field.offset > offset ? field.offset : field.offset + scalar_size(field.scalar);
    if (edge > offset) end = std::min(end, edge);
  }
  return {buffer, address, *cell, offset, std::min(width, end - offset)};
}

Access& AccessLog::append(const Executed& done, int lane, AccessKind kind, std::uint64_t bits) {
  const BlockState& block = *done.warp->block;
  flow_->details.push_back({bits, instruction_});
  return accesses_.emplace_back(
      Access{.block = static_cast<unsigned>(block.index),
             .place = done.place(lane),
             .buffer = -1,
             .thread = static_cast<std::uint16_t>(done.warp->index * warp_size + lane),
             .barriers = static_cast<std::uint16_t>(std::min(block.barriers, max_barriers)),
             .kind = kind,
             .fresh = kind == AccessKind::read && done.instruction->ordering != Ordering::weak});
}

int AccessLog::add(const Executed& done, int lane, AccessKind kind, const CellPiece& piece,
                   std::uint64_t bits) {
  const int index = static_cast<int>(accesses_.size());
  if (kind == AccessKind::read && done.instruction->op == Op::atomic)
    atomic_reads_.push_back(index);
  bits &= ~0ULL >> (64 - 8 * piece.width);
  Access& access = append(done, lane, kind, bits);
  // A float's minimum is taken on its bits, and those of negative floats sort in reverse.
  if (access.competes() && is_float(piece.buffer->info->type.fields[0].scalar) &&
      bits >> (8 * piece.width - 1) != 0 &&
      (done.instruction->type == Type::u32 || done.instruction->type == Type::u64))
    access.kind = kind == AccessKind::atomic_min ? AccessKind::atomic_max : AccessKind::atomic_min;
  access.buffer = static_cast<std::int16_t>(piece.buffer->buffer);
  access.cell = piece.cell;
  access.offset = static_cast<std::uint16_t>(piece.offset);
  access.width = static_cast<std::uint16_t>(piece.width);

  const int kept = std::min<int>(piece.buffer->info->type.size, sizeof access.value);
  if (piece.width < kept) {
    if (const std::byte* cell =
            bytes_at(launch_, *done.warp->block, piece.address - piece.offset, kept))
      std::memcpy(access.value, cell, kept);
  }
  if (piece.offset < kept)
    std::memcpy(access.value + piece.offset, &bits, std::min(piece.width, kept - piece.offset));
  return index;
}

void AccessLog::add_outside(const Executed& done, int lane, std::uint64_t address) {
  const MappedBuffer* nearest = nullptr;
  std::uint64_t least = launch_.memory->tolerance();
  for (const MappedBuffer& buffer : buffers_) {
    const std::uint64_t end = buffer.address + buffer.bytes();
    const std::uint64_t distance =
        address < buffer.address ? buffer.address - address : address - std::min(address, end);
    if (distance < least) nearest = &buffer;
    least = std::min(least, distance);
  }
  if (nearest == nullptr) return;
  const int size = nearest->info->type.size;
  const auto offset = static_cast<std::int64_t>(address - nearest->address);
  const std::int64_t cell = (offset < 0 ? offset - size + 1 : offset) / size;
  Access& access = append(done, lane, kind_of_access(*done.instruction), 0);
  access.buffer = static_cast<std::int16_t>(nearest->buffer);
  access.cell = cell_number(*nearest, cell, *done.warp->block).value_or(0);
  access.width = static_cast<std::uint16_t>(done.instruction->width());
  access.outside = true;
}

void AccessLog::add_event(const Executed& done, int lane, AccessKind kind, int cell) {
  append(done, lane, kind, 0).cell = cell;
}

void AccessLog::add_comparison(int first, int second) {
  if (first < 0 || second < 0 || flow_->comparisons.size() >= 2 * capacity_) return;
  const Access& one = accesses_[first];
  const Access& other = accesses_[second];
  if (one.buffer != other.buffer || one.cell == other.cell) return;
  flow_->comparisons.push_back(one.cell < other.cell ? std::pair(first, second)
                                                     : std::pair(second, first));
}

std::vector<bool> AccessLog::find_unused_atomic_reads() const {
  std::vector<bool> is_unused(accesses_.size());
  if (atomic_reads_.empty()) return is_unused;
  for (const int read : atomic_reads_) is_unused[read] = true;
  std::vector<ReadSet> used;
  for (const WritePart& part : flow_->parts) used.insert(used.end(), {part.sources, part.deciders});
  for (const ReadBytes read : ReadLister(flow_->sets).list(used).reads)
    is_unused[read.read] = false;
  return is_unused;
}

Observation AccessLog::finish() {
  const std::vector<bool> is_unused = find_unused_atomic_reads();
  std::vector<std::pair<std::uint64_t, int>> order;
  order.reserve(accesses_.size());
  for (int index = 0; index < std::ssize(accesses_); ++index) {
    const Access& access = accesses_[index];
    if (!is_unused[index])
      order.emplace_back(std::uint64_t{access.block} << 16 | access.thread, index);
  }
  std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });

  Observation seen{.accesses = order.size() + (is_truncated_ ? 1 : 0), .flow = flow_};
  std::vector<int> indices(accesses_.size(), -1);
  std::vector<DataFlow::Detail> details;
  seen.log.reserve(order.size());
  details.reserve(order.size());
  for (const auto& [thread, index] : order) {
    indices[index] = static_cast<int>(seen.log.size());
    seen.log.push_back(accesses_[index]);
    details.push_back(flow_->details[index]);
  }
  flow_->details = std::move(details);
  flow_->sets.renumber_reads(indices);
  for (WritePart& part : flow_->parts) part.write = indices[part.write];
  std::ranges::stable_sort(flow_->parts, {}, &WritePart::write);
  std::vector<std::pair<int, int>>& compared = flow_->comparisons;
  for (auto& pair : compared) pair = {indices[pair.first], indices[pair.second]};
  std::erase_if(compared, [](auto pair) { return pair.first < 0 || pair.second < 0; });
  std::ranges::sort(compared);
  compared.erase(std::unique(compared.begin(), compared.end()), compared.end());
  return seen;
}

}  // namespace warpwalk::ptx
