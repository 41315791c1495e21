// What a recording of version 2 says that a program did. docs/recordings.md has the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gpu/model/finding.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::format {

struct Head {
  std::string program;  ///< The path of its source file, or its command.
  std::vector<std::string> arguments;
  std::string device;  ///< "cpu" if the interpreter made the results, and "cuda" if a GPU did.
  std::string gpu;
  std::string compiler;
};

/// From now on, a range of an allocation holds the `size` bytes at offset `at` of the file.
struct Piece {
  int allocation;
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t at;
};

struct Range {
  int allocation = -1;  ///< -1 for the host's own memory.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// Allocations are numbered from 0, in the order of these calls.
struct Allocate {
  enum class Kind : std::uint8_t { device, managed, pinned, variable, constant, heap, internal };

  Kind kind = Kind::device;
  int process = 0;  ///< Each process has its own addresses.
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  std::uint64_t pitch = 0;
  /// The variable that was given to cudaMalloc, or a module variable's name in the PTX.
  std::string name;
  /// The NumPy type of what that variable points to, such as "<f4", if it is a number.
  std::string dtype;
  int module = -1;          ///< For a module variable.
  std::uint8_t fill = 0;    ///< Each byte that no piece has given.
  bool is_written = false;  ///< False if reading it before a write is a bug.
  Place place;
};

struct Free {
  int allocation;
  Place place;
};

/// A copy, a fill, or a change that the host or unrecorded work made directly. Each is a step.
struct Transfer {
  enum class Kind : std::uint8_t { copy, set, host, other };

  Kind kind = Kind::copy;
  std::string name;  ///< "cudaMemcpy"
  Range to;          ///< Of the first row.
  Range from;
  std::uint64_t rows = 1;
  std::uint64_t to_pitch = 0;
  std::uint64_t from_pitch = 0;
  std::vector<Piece> pieces;
  std::int64_t nanoseconds = 0;
  Place place;
};

/// An allocation that a launch used, or on a GPU could reach.
struct Reach {
  int allocation;
  bool written;
};

struct Launch {
  std::string kernel;  ///< Mangled.
  int module = -1;     ///< The number of its PTX chunk; -1 if it has none.
  int process = 0;
  ptx::LaunchShape shape;
  std::vector<std::byte> arguments;
  std::vector<int> argument_offsets;
  std::uint64_t heap = 0;
  std::uint64_t grid_workspace = 0;
  ThreadOrder order;  ///< With `lane_at_a_time`, how the interpreter ran it.
  bool lane_at_a_time = false;
  std::string refusal;  ///< Why it was rejected, and did not run.
  std::vector<Reach> reach;
  std::vector<Piece> before;  ///< Bytes that it found, and that no earlier call has given.
  std::vector<Piece> after;
  bool has_result = true;  ///< False if the GPU failed, so that its bytes could not be saved.
  /// Known if the interpreter ran it.
  std::optional<std::vector<Place>> barriers;
  std::uint64_t warp_instructions = 0;
  std::uint64_t accesses = 0;
  bool was_stopped = false;  ///< By the time limit, after `warp_instructions`.
  std::int64_t nanoseconds = 0;
  Place place;
  std::string gpu;  ///< The name of the GPU that ran it, where the head cannot know it.
  /// What the driver said of the kernel, and that GPU's compute capability. All are 0 if unknown.
  int registers = 0;
  int static_shared_bytes = 0;
  int capability = 0;
};

/// An error at the latest step: a failed call, a launch's fault, a crash or the time limit.
struct Failure {
  BugKind kind;
  std::string message;
  Place place;
  int barriers = -1;                   ///< For a launch's fault: how many its block had passed.
  std::optional<std::int64_t> thread;  ///< Across the grid.
};

struct Output {
  std::string text;
  bool is_error = false;  ///< Standard error, and not standard output.
};

/// A sentence about what the recording lacks.
struct Note {
  std::string text;
};

struct End {
  int status;  ///< 128 + the signal, if one ended the program.
};

using Call = std::variant<Allocate, Free, Transfer, Launch, Failure, Output, Note, End>;

/// The contents of a HEAD or CALL chunk. The readers throw `BadInput`.
std::string to_text(const Head& head);
std::string to_text(const Call& call);
Head head_from(std::string_view text);
/// `nullopt` for a kind of call that a later release has added.
std::optional<Call> call_from(std::string_view text);

}  // namespace warpwalk::format
