// The recording that the program adds to as it runs, with the program's output in its place.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>

#include "gpu/capture/format/lab_events.hpp"
#include "gpu/capture/format/writer.hpp"
#include "gpu/capture/host/call_sites.hpp"

namespace warpwalk::standin {

class Recording {
 public:
  static constexpr std::uint64_t most_bytes = std::uint64_t{2} << 30;

  /// Opens what WARPWALK_RECORDING and WARPWALK_OUTPUT name. Without them it records nothing.
  Recording();

  /// False if there is no recording, or it is full.
  bool keeps_steps() const { return is_open() && !writer_->is_full(); }
  /// For a forked child, whose calls would be taken for its parent's.
  void abandon() { is_abandoned_ = true; }

  /// The user's line in a stack, or in the caller's.
  Place place_of(const host::Stack& stack);
  Place here() { return keeps_steps() ? place_of(host::Stack::capture()) : Place{}; }
  host::PointerVariable variable_at(const void* address);

  /// Adds what the program has printed so far, and then the call.
  void add(const format::Call& call);
  void add(const format::LabEvent& event) {
    if (is_open()) writer_->add_text(format::lab_chunk, format::to_bytes(event));
  }
  /// Only the first failures of one kind at one line are kept.
  void fail(const format::Failure& failure);
  /// These two return a number, or -1 if steps are not kept.
  int allocate(const format::Allocate& allocation);
  int add_module(const ptx::Module& module);
  /// Saves the pages of an allocation's `bytes` that hold the range [begin, end).
  void save(int allocation, std::span<const std::byte> bytes, std::uint64_t begin,
            std::uint64_t end, std::vector<format::Piece>& pieces);

 private:
  struct OutputFile {
    int descriptor = -1;
    std::uint64_t taken = 0;
  };

  bool is_open() const { return writer_ && !is_abandoned_; }
  void take_output(OutputFile& file, bool is_error);

  std::optional<format::Writer> writer_;
  std::optional<host::CallSites> sites_;
  std::array<OutputFile, 2> outputs_;
  std::map<std::tuple<BugKind, unsigned, int>, int> failure_counts_;
  bool is_abandoned_ = false;
};

/// Writes to the program's standard output or error, after what it has printed itself.
void print_as_program(int descriptor, std::string_view text);

/// The value of a variable of the environment, which is then hidden from the program's children.
std::optional<std::string> take_variable(const char* name);

}
