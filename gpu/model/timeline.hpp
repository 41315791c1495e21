// The record of a run: its buffers, its launches, and the steps that they divide into.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/kernel/recorder.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

struct BufferInfo {
  std::string name;
  ElementType type;
  Role role = Role::values;
  bool shared = false;  ///< Its cells are those of every block's array, one block after another.
  bool input = false;   ///< All of it is written from the start.
  int width = 0;        ///< Above 0 for a picture: the cells in a row.

  std::vector<std::string> value_names;  ///< For a buffer of states: a word for 0, for 1, ...

  bool plain_bytes = false;  ///< Its bytes are numbers, and no text.

  bool is_text() const { return type.size == 1 && !plain_bytes; }
  bool is_unwritten(const Value& value) const { return !input && value.is_unwritten(); }
  const char* memory_name() const { return shared ? "shared" : "global"; }
  /// A character or a state's name, if the value stands for one.
  std::optional<std::string> word(const Value& value) const;
  /// A cell that is not yet written is a dash.
  std::string text(const Value& value) const;
};

/// Whether the views that follow from `role` can read elements of this type.
bool suits(Role role, const ElementType& type);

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
};

/// Something that the host does to the buffers between launches.
struct Change {
  enum class Kind : std::uint8_t { resize, swap };

  Kind kind;
  int buffer;
  int operand;  ///< The new length, which may be `Content::absent`, or the other buffer.
};

/// One launch or library call, with the changes that come before it. A last stage may have only
/// changes.
struct Stage {
  /// The bits of the keys that a pass goes by; none if `bits` is 0.
  struct Digit {
    int shift = 0;
    int bits = 0;
  };

  enum class Kind : std::uint8_t {
    host,  ///< It has only changes.
    kernel,
    library,
    captured,  ///< Whatever another program did between two of its steps.
  };

  Kind kind = Kind::host;
  std::vector<Change> changes;
  std::string name;
  std::string phase;
  Digit digit;
  KernelCode code;
  LibraryCall library = nullptr;
  Place call;           ///< The line that calls the library, or that chose the grid.
  std::string refusal;  ///< Why CUDA would not run a broken variant's launch; it then does nothing.
  Extent grid;
  Extent block;
  int raw_shared_bytes = 0;
  std::vector<Argument> arguments;
  std::vector<Place> barriers;  ///< Those that its busiest block passes.
  bool unordered = false;       ///< Its result depends on the order of its threads.
  std::vector<Content> after;   ///< By buffer; buffers that are declared later are missing.
  int first_step = 0;

  bool is_kernel() const { return kind == Kind::kernel; }
  bool does_work() const { return kind != Kind::host; }
  bool runs() const { return is_kernel() ? threads() > 0 && refusal.empty() : library != nullptr; }
  bool is_raw() const { return code.traced == nullptr; }
  std::int64_t threads() const { return grid.count() * block.count(); }
  int last_step() const { return first_step + static_cast<int>(barriers.size()); }

  /// The argument that names `buffer`, or null.
  const Argument* argument_for(int buffer) const;
  bool may_write(int buffer) const;
  /// The buffer that, before this stage's swaps, held what `buffer` holds after them.
  int name_before(int buffer) const;
  int name_after(int buffer) const;
  /// An unordered launch above this size keeps no trace, and is a single step.
  static constexpr int most_kept_threads = 8192;
  bool too_large_to_keep() const { return unordered && threads() > most_kept_threads; }
  bool traceable() const { return !is_raw() && refusal.empty() && !too_large_to_keep(); }
};

/// How a run's launches are carried out.
struct ExecutionPolicy {
  ThreadOrder order;
  /// It has a bug put in, or is a user's. Its kernels are always supervised, a launch that CUDA
  /// would refuse is recorded as such, and no small launch is trusted to give the same bytes twice.
  bool broken = false;
  bool unrepeatable = false;  ///< Nor is any large one.
};

/// Step 0 is the input. Each later step ends at a barrier, or at the end of a stage.
struct Timeline {
  ExecutionPolicy policy;
  bool saved = false;  ///< It is read from a recording, so nothing can be run again or traced.
  std::vector<BufferInfo> buffers;
  std::vector<Content> initial;
  std::vector<Stage> stages;

  int steps() const { return stages.empty() ? 0 : stages.back().last_step(); }

  /// The index of the stage that a step above 0 belongs to.
  int stage_index(int step) const;
  const Stage& stage_of(int step) const { return stages[stage_index(step)]; }
  /// The barriers that a thread has passed during this step.
  int barriers_before(int step) const { return step - stage_of(step).first_step; }
  bool ends_at_barrier(int step) const { return step > 0 && step < stage_of(step).last_step(); }

  /// What `buffer` holds once `stages_done` stages have run.
  Content content(int stages_done, int buffer) const;
  /// `Content::absent` for a buffer that does not exist at that step.
  int length(int step, int buffer) const;
  /// Whether a step above 0 can have changed the buffer at all.
  bool may_change(int step, int buffer) const;
  /// The length of each block's array in the launch of `step`; 0 unless the buffer is one of those.
  int cells_per_block(int step, int buffer) const;

  /// -1 if there is none.
  int find(std::string_view name) const;
  int find(Role role) const;
  /// Throws `BadInput`, listing the buffers, if there is none.
  int require(std::string_view name) const;
  /// Also throws if the buffer does not exist at `step`.
  int require(std::string_view name, int step) const;
  std::vector<int> buffers_at(int step) const;
  /// The first buffer of which `holds` is true, or -1.
  template <class Predicate>
  int find_if(Predicate holds) const {
    const auto found = std::ranges::find_if(buffers, holds);
    return found == buffers.end() ? -1 : static_cast<int>(found - buffers.begin());
  }
  /// A buffer's length at the first step that it is there.
  int first_length(int buffer) const;
};

}  // namespace warpwalk
