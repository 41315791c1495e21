// Gives the checks of one launch the names of its threads, lines and cells, and takes their
// findings.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>

#include "gpu/ptx/check/finding_groups.hpp"
#include "gpu/ptx/check/program_checker.hpp"
#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx::check {

/// A thread at a line.
struct Actor {
  std::int64_t block;
  int thread;
  Place place;
};

inline Actor actor_of(const Executed& done, int lane) {
  return {done.warp->block->index, done.warp->index * warp_size + lane, done.place(lane)};
}

/// "reads", "writes" or "atomically changes"
const char* verb_of(Op op);

class Reporter {
 public:
  Reporter(FindingGroups& groups, const KernelLaunch& launch,
           const ProgramChecker::Context& context);

  /// The kernel is Thrust's or CUB's own.
  bool is_library_kernel() const { return is_library_kernel_; }
  bool in_library(const Instruction& instruction) const {
    return instruction.in_library || (is_library_kernel_ && instruction.place.line == 0);
  }

  /// Whether a block's threads have waited at different barriers, which explains its later races.
  bool has_diverged(std::int64_t block) const { return diverged_blocks_.contains(block); }
  void note_divergence(std::int64_t block) { diverged_blocks_.insert(block); }

  /// A topic with no line takes the launch's.
  template <class Describe>
  void add(Topic topic, int count, Describe describe, int rank = 0) {
    topic.place = known(topic.place);
    groups_.add(topic, count, rank, describe);
  }
  /// The first actor's line is the finding's. `barriers` is how many its block had passed.
  Finding finding(int barriers, std::string message, std::initializer_list<Actor> actors,
                  std::optional<CellId> cell = {}) const;

  /// "thread 3", or "thread 3 of block 1"
  std::string thread(const Actor& actor) const;
  /// " on line 14". Where the kernel has no lines, it names the launch's, or is empty.
  std::string at(Place place) const;

  const MappedBuffer* buffer_at(std::uint64_t address) const;
  /// The name of the buffer or variable that holds an address. Empty if none is known.
  std::string name_at(std::uint64_t address) const;
  /// Equal for addresses whose buffers have the same name.
  std::size_t subject_at(std::uint64_t address) const;
  /// "tile[3]", "pairs[2].y", or "a word of shared memory"
  std::string cell_name(std::uint64_t address, int width) const;
  std::optional<CellId> cell_at(std::uint64_t address, std::int64_t block) const;

 private:
  Place known(Place place) const { return place.line > 0 ? place : context_.call; }
  const Symbol* symbol_at(std::uint64_t address) const;

  FindingGroups& groups_;
  const KernelLaunch& launch_;
  const ProgramChecker::Context& context_;
  bool is_library_kernel_;
  std::set<std::int64_t> diverged_blocks_;
};

/// The cell of `buffer` at an address, which may lie before or after it.
std::int64_t index_in(const MappedBuffer& buffer, std::uint64_t address);
/// An index that does not fit becomes the nearest that does.
CellId cell_in(const MappedBuffer& buffer, std::uint64_t address, std::int64_t block);
/// "tile[3][5]" or "pairs[2].y"
std::string cell_name_in(const MappedBuffer& buffer, std::uint64_t address, int width);
/// A variable's name as the source has it.
std::string source_name(const Symbol& symbol);

}  // namespace warpwalk::ptx::check
