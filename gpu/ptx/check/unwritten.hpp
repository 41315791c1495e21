// The bits of a value that nothing has written, and how they pass through arithmetic.
#pragma once

#include <cstdint>

#include "gpu/ptx/check/access.hpp"
#include "gpu/ptx/check/reporter.hpp"
#include "gpu/ptx/check/shadow_rows.hpp"

namespace warpwalk::ptx::check {

struct Unwritten {
  enum class State : std::uint8_t {
    unread,  ///< It is still where it began, so no line has read it.
    copied,
    packed,  ///< It shares a register with written data, as padding and bit-fields do.
    computed,
  };
  enum class Source : std::uint8_t { variable, memory, absent_lane };

  std::uint64_t bits = 0;
  State state = State::unread;

  // The read that it came from.
  Source source = Source::variable;
  bool in_library = false;
  std::uint8_t width = 0;
  std::int16_t thread = -1;  ///< -1 for the thread that has it.
  int barriers = 0;
  Place place;
  std::uint64_t address = 0;  ///< Or the absent lane.

  explicit operator bool() const { return bits != 0; }
  bool operator==(const Unwritten&) const = default;

  /// The same with other bits.
  Unwritten with(std::uint64_t other) const {
    Unwritten made = *this;
    made.bits = other;
    return made;
  }
};

constexpr Unwritten never_written{~std::uint64_t{0}};

/// The bits of both, with the history of the one that has come further.
inline Unwritten either(const Unwritten& a, const Unwritten& b) {
  return (!a || (b && b.state > a.state) ? b : a).with(a.bits | b.bits);
}

/// Names this instruction as the one that read the value, unless one has before.
Unwritten as_read(Unwritten value, const Reporter& reporter, const Executed& done, int lane);

/// Sets the outputs of an arithmetic instruction in the lanes whose inputs have unwritten bits.
void spread_unwritten(WarpRows<Unwritten>& rows, const Reporter& reporter, const Executed& done,
                      Lanes lanes);

}  // namespace warpwalk::ptx::check
