// Splits a lane's accesses by cell and by field, and logs them with their data flow.
#pragma once

#include <cstdint>
#include <memory>

#include "gpu/model/data_flow.hpp"
#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/interpreter.hpp"
#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx {

/// The first bytes of an access, as far as they are in one field of one cell.
struct CellPiece {
  const MappedBuffer* buffer;  ///< Null for a byte that is in no buffer.
  std::uint64_t address;
  int cell;  ///< As `Access::cell`.
  int offset;
  int width;
};

AccessKind kind_of_access(const Instruction& instruction);

/// The same test for every observer: through such accesses, a block may depend on another.
inline bool is_communication(const Executed& done, const MemoryAccess& access) {
  return access.global != 0 &&
         (done.instruction->op == Op::atomic || done.instruction->ordering != Ordering::weak);
}

class AccessLog {
 public:
  AccessLog(const KernelLaunch& launch, const BufferMap& buffers, std::size_t capacity);

  const BufferMap& buffers() const { return buffers_; }
  DataFlow& flow() { return *flow_; }
  /// Once it is, the caller adds no more instructions.
  bool is_full() const;
  /// Says that the launch went on after the log had ended.
  void mark_truncated() { is_truncated_ = true; }
  bool is_truncated() const { return is_truncated_; }

  CellPiece piece_at(std::uint64_t address, int width, const BlockState& block) const;

  /// The accesses that are added next belong to a new warp instruction.
  void begin_instruction() { ++instruction_; }
  /// Returns its index. Of a cell's other fields, its value has what memory now holds.
  int add(const Executed& done, int lane, AccessKind kind, const CellPiece& piece,
          std::uint64_t bits);
  /// An access out of bounds, as a cell of the nearest buffer.
  void add_outside(const Executed& done, int lane, std::uint64_t address);
  /// A shuffle, a ballot or a fence.
  void add_event(const Executed& done, int lane, AccessKind kind, int cell);

  /// Ignored unless both are reads, of different cells of one buffer.
  void add_comparison(int first, int second);

  /// Sorts the log by thread. It leaves out an atomic's read if nothing depends on it.
  Observation finish();

 private:
  Access& append(const Executed& done, int lane, AccessKind kind, std::uint64_t bits);
  std::vector<bool> find_unused_atomic_reads() const;

  const KernelLaunch& launch_;
  const BufferMap& buffers_;
  std::size_t capacity_;
  std::vector<Access> accesses_;
  std::shared_ptr<DataFlow> flow_ = std::make_shared<DataFlow>();
  std::vector<int> atomic_reads_;
  int instruction_ = 0;
  bool is_truncated_ = false;
};

}  // namespace warpwalk::ptx
