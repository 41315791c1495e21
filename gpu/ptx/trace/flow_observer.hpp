// Logs the accesses of chosen warps, and tracks which reads each of their values comes from.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "gpu/model/range_set.hpp"
#include "gpu/ptx/trace/access_log.hpp"
#include "gpu/ptx/trace/branch_regions.hpp"
#include "gpu/ptx/trace/shadow.hpp"

namespace warpwalk::ptx {

class FlowObserver final : public Observer {
 public:
  /// It follows each warp that has one of `threads`, which are numbered across the grid.
  FlowObserver(const KernelLaunch& launch, const RangeSet& threads, AccessLog& log);

  /// How many of the blocks that it follows have ended.
  std::int64_t ended_blocks() const { return ended_blocks_; }

  void begin_block(const BlockState& block) override;
  void end_block(const BlockState& block) override;
  void enter(const WarpState& warp, Lanes lanes, const Frame& frame,
             const Routine& routine) override;
  void compute(const Executed& done) override;
  void access(const Executed& done, const MemoryAccess& access) override;
  void fence(const Executed& done) override;
  void control(const Executed& done) override;
  void exchange(const Exchange& exchange) override;
  void barrier(const BlockState& block, std::span<const Executed> arrivals) override;

 private:
  struct BlockOrigins {
    std::vector<std::unique_ptr<WarpOrigins>> warps;  ///< Null for one that is not followed.
    MemoryOrigins shared;
  };

  /// One number of one lane's access.
  struct Element {
    const Executed& done;
    WarpOrigins& warp;
    int lane;
    std::uint64_t address;
  };

  /// The reads that made each lane execute an access, or chose its address.
  struct LaneDeciders {
    Lanes lanes = 0;  ///< Those that may have any.
    std::array<ReadSet, warp_size> sets{};
  };

  /// Null if the warp is not followed, or the log is full.
  WarpOrigins* followed(const WarpState& warp);
  /// The same. It also notes where the lanes are, and what their guard kept them from assigning.
  WarpOrigins* arrive(const Executed& done);
  void check_memory_use();

  /// The lanes whose execution of an instruction depends on a read.
  static Lanes decided_lanes(const Executed& done, const WarpOrigins& warp);
  /// The reads that made a lane execute it.
  ReadSet control_of(const Executed& done, const WarpOrigins& warp, int lane);
  ReadSet influences(const Executed& done, const WarpOrigins& warp, Operand operand, int lane);
  void assign(const Executed& done, WarpOrigins& warp, int output, int lane, Origin origin);
  void add_deciders(const Frame& frame, WarpOrigins& warp, Operand operand, int lane,
                    ReadSet deciders);
  /// `tracked` are the lanes in which an input has an origin.
  void compute_output(const Executed& done, WarpOrigins& warp, int output, Lanes lanes,
                      Lanes tracked);
  void note_comparisons(const Executed& done, const WarpOrigins& warp);
  void decide_region(const Executed& done, WarpOrigins& warp, int lane, ReadSet deciders);
  /// The origin of what is computed from one input in all lanes.
  Origin combined(std::span<const Executed> parts, int input);
  void shuffle(const Exchange& exchange, const Executed& done, WarpOrigins& warp);
  /// A minimum or a maximum is the value of one lane, and the others decide.
  Origin reduced(const Exchange& exchange, const Executed& done, Origin all);

  // These are in flow_accesses.cpp.
  void note_other_writes(const Executed& done, const MemoryAccess& access);
  void access_in_lane(const Element& first, const MemoryAccess& access);
  void atomic(const Element& at, std::uint64_t stored, ReadSet deciders);
  /// `piece.buffer` is null for memory in no buffer.
  CellPiece piece_at(const Element& at, int offset) const;
  MemoryOrigins& unnamed_memory(const Element& at);
  MemoryOrigins::Byte unnamed_byte(const Element& at, std::uint64_t address);
  Origin load(const Element& at, std::uint64_t bits);
  void store(const Element& at, std::uint64_t bits, const Origin& origin, WritePart::Effect effect);

  // These are in flow_variables.cpp.
  /// Returns false, and does nothing, unless all lanes load or store at one local address.
  bool access_variable(const Executed& done, const MemoryAccess& access, WarpOrigins& warp);
  void load_variable(const Executed& done, WarpOrigins& warp, std::uint64_t address, Operand to,
                     const LaneDeciders& deciders);
  void store_variable(const Executed& done, WarpOrigins& warp, std::uint64_t address, Operand from,
                      const LaneDeciders& deciders);

  const KernelLaunch& launch_;
  const RangeSet& threads_;
  AccessLog& log_;
  OriginBuilder origins_;
  BranchRegions regions_;
  std::vector<BlockOrigins> blocks_;  ///< By slot.
  MemoryOrigins unnamed_global_{ReadSets::unknown};
  ByteSet written_by_others_;  ///< By the warps that are not followed.
  std::int64_t ended_blocks_ = 0;
  unsigned events_ = 0;
};

}  // namespace warpwalk::ptx
