// The structure of a run: its buffers, its stages, and their steps.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/device/launch.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

/// The location of a buffer's cells in an allocation that it shares with other buffers.
struct Placement {
  int allocation;
  std::int64_t offset;  ///< Of the first cell, in bytes.
  int stride;           ///< Bytes from one cell to the next.
};

/// A typed, shaped view of a range of an allocation.
struct BufferInfo {
  std::string name;
  CellType type;
  Role role = Role::values;
  bool shared = false;  ///< Its cells are the arrays of all blocks, one block after another.
  bool input = false;   ///< All its cells count as written from the start.
  int width = 0;        ///< Above 0 for a picture: the cells in a row.

  /// The sides of an array, outermost first and without a vector's parts. Empty if `width` or the
  /// length says all. For a shared array, they are those of one block.
  std::vector<std::int64_t> shape;
  /// By step: the sides that replace `shape` from that step on. No sides is a single number.
  std::map<int, std::vector<std::int64_t>> shape_from_step;
  std::vector<std::string> value_names;  ///< For a buffer of states: the names of 0, 1, ...

  bool plain_bytes = false;            ///< Its bytes are numbers, not text.
  std::optional<Placement> placement;  ///< `nullopt` if it does not share its allocation.
  std::string note;                ///< A few words on what is not known of it, such as its type.
  std::optional<int> freed_after;  ///< The last step before the program freed it.

  bool is_text() const {
    return type.size == 1 && !plain_bytes && type.fields[0].scalar != Scalar::boolean;
  }
  bool is_unwritten(const Value& value) const { return !input && value.is_unwritten(); }
  const char* memory_name() const { return shared ? "shared" : "global"; }
  /// A character or a state's name, if the value stands for one.
  std::optional<std::string> word(const Value& value) const;
  /// Returns a dash for a cell that is not yet written.
  std::string text(const Value& value) const;
};

/// Whether the views for `role` can read elements of this type.
bool suits(Role role, const CellType& type);

struct CellId {
  int buffer = -1;
  int index = 0;

  auto operator<=>(const CellId&) const = default;
};

/// What a buffer holds between two stages. Equal ids mean equal bytes.
struct Content {
  static constexpr int absent = -1;

  int id = 0;
  int length = absent;

  bool operator==(const Content&) const = default;
};

/// A resize or a swap of buffers, which the host does before a stage.
struct Change {
  enum class Kind : std::uint8_t { resize, swap };

  Kind kind;
  int buffer;
  int operand;  ///< The new length, which may be `Content::absent`, or the other buffer.
};

/// A range of a buffer that a stage can access, as an argument or in any other way.
struct BufferUse {
  int buffer;
  int length;  ///< In cells. For a shared array, the length in one block.
  /// True if the source has seen writes, or cannot rule them out.
  bool written;
  int first = 0;
  bool shared = false;
  int shared_offset = 0;  ///< In bytes, from the start of the block's shared memory.

  bool writes_global() const { return written && !shared; }
};

/// Bytes that a copy or a fill moves. A buffer of -1 is the host, or for a fill nothing.
struct CopiedRange {
  int to_buffer = -1;
  int from_buffer = -1;
  std::int64_t to_offset = 0;  ///< In bytes, from the buffer's first cell.
  std::int64_t from_offset = 0;
  std::int64_t bytes = 0;  ///< Of each row.
  std::int64_t rows = 1;
  std::int64_t to_pitch = 0;
  std::int64_t from_pitch = 0;
};

/// One launch, copy or other piece of work. Its barriers divide it into steps.
struct Stage {
  enum class Kind : std::uint8_t {
    host,  ///< It has only `changes`.
    kernel,
    library,
    copy,   ///< From, to or within the device's memory.
    set,    ///< It fills a range with one byte.
    other,  ///< Work that is known only by its effect on the buffers.
  };

  /// Whether its accesses can be logged, and if not, why not.
  enum class Tracing : std::uint8_t { possible, not_compiled_in, not_saved, no_ptx };

  Kind kind = Kind::host;
  Tracing tracing = Tracing::not_compiled_in;
  std::vector<Change> changes;
  std::string name;
  std::string phase;
  std::map<std::string, int, std::less<>> annotations;  ///< Numbers for views and captions.
  Place call;           ///< The line that calls the library, or that chose the grid.
  std::string refusal;  ///< Why CUDA would reject the launch, which then does nothing.
  Extent grid;
  Extent block;
  std::vector<BufferUse> uses;      ///< For a kernel, in the order of its parameters.
  std::vector<CopiedRange> copies;  ///< What a copy or a fill moves, if that is known.
  std::vector<double> numbers;      ///< Its other arguments, for captions.
  std::vector<Place> barriers;      ///< The barriers of the block that passes the most.
  bool unordered = false;           ///< Its result depends on the order of its threads.
  int first_step = 0;
  /// The shared arrays of later blocks would take too much memory, and are not shown.
  std::int64_t most_kept_blocks = INT_MAX;

  bool is_kernel() const { return kind == Kind::kernel; }
  bool does_work() const { return kind != Kind::host; }
  bool is_instrumented() const { return tracing == Tracing::possible; }
  std::int64_t threads() const { return grid.count() * block.count(); }
  std::int64_t kept_blocks() const { return std::min(grid.count(), most_kept_blocks); }
  int last_step() const { return first_step + static_cast<int>(barriers.size()); }
  /// 0 if none has this name.
  int annotation(std::string_view key) const;

  /// Its first use of `buffer`, or null.
  const BufferUse* use_of(int buffer) const;
  bool may_write(int buffer) const;
  bool may_write(CellId cell) const;
  /// The buffer that held the contents of `buffer` before this stage's swaps.
  int name_before(int buffer) const;
  int name_after(int buffer) const;
  /// An unordered launch above this size keeps no trace, and is a single step.
  static constexpr int most_kept_threads = 8192;
  bool too_large_to_keep() const { return unordered && threads() > most_kept_threads; }
  bool traceable() const { return is_instrumented() && refusal.empty() && !too_large_to_keep(); }
};

/// Step 0 is the input. Each later step ends at a barrier, or at the end of a stage.
struct Timeline {
  /// The run's main buffer, such as a sort's keys. The views align other buffers with it.
  int primary = 0;
  bool depends_on_thread_order = false;
  std::vector<BufferInfo> buffers;
  std::vector<Content> initial;
  std::vector<Stage> stages;
  /// By buffer: each later content, with the number of stages that have run when it first has it.
  std::vector<std::vector<std::pair<int, Content>>> later_contents;

  int steps() const { return stages.empty() ? 0 : stages.back().last_step(); }

  const BufferInfo& primary_buffer() const { return buffers[primary]; }
  /// Chooses the first buffer whose role is not `tags`.
  void choose_primary();
  int primary_length() const { return first_length(primary); }

  /// The index of the stage that a step above 0 belongs to.
  int stage_index(int step) const;
  const Stage& stage_of(int step) const { return stages[stage_index(step)]; }
  /// The number of barriers that a thread has passed in its launch when this step starts.
  int barriers_before(int step) const { return step - stage_of(step).first_step; }
  bool ends_at_barrier(int step) const { return step > 0 && step < stage_of(step).last_step(); }

  /// What `buffer` holds once `stages_done` stages have run.
  Content content(int stages_done, int buffer) const;
  /// If it is equal at two steps, the buffer has the same bytes at both.
  int version(int step, int buffer) const;
  /// It holds until the next call for that buffer, whose `stages_done` must not be less.
  void set_content(int stages_done, int buffer, Content content);
  /// `Content::absent` for a buffer that does not exist at that step.
  int length(int step, int buffer) const;
  /// The sides of a buffer at a step, outermost first and without a vector's parts. Their product
  /// is its length: a stated shape that does not fit the length is not used.
  std::vector<std::int64_t> shape(int step, int buffer) const;
  /// Whether a step above 0 can have changed the buffer at all.
  bool may_change(int step, int buffer) const;
  /// The length of each block's shared array in the launch of `step`. 0 for any other buffer.
  int cells_per_block(int step, int buffer) const;

  /// -1 if there is none.
  int find(std::string_view name) const;
  int find(Role role) const;
  /// Throws `BadInput`, listing the buffers, if there is none.
  int require(std::string_view name) const;
  /// Also throws if the buffer does not exist at `step`.
  int require(std::string_view name, int step) const;
  std::vector<int> buffers_at(int step) const;
  /// The first buffer for which `holds` is true, or -1.
  template <class Predicate>
  int find_if(Predicate holds) const {
    const auto found = std::ranges::find_if(buffers, holds);
    return found == buffers.end() ? -1 : static_cast<int>(found - buffers.begin());
  }
  /// A buffer's length at the first step at which it exists.
  int first_length(int buffer) const;
  /// The cells of other buffers that hold the first byte of `cell` at a step.
  std::vector<CellId> aliases(int step, CellId cell) const;
};

}  // namespace warpwalk
