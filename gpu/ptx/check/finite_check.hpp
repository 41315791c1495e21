// Warns of the line at which finite values gave a NaN or an infinity that is later stored.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/ptx/check/reporter.hpp"
#include "gpu/ptx/check/tags.hpp"
#include "gpu/ptx/check/unwritten_check.hpp"

namespace warpwalk::ptx::check {

class FiniteCheck {
 public:
  FiniteCheck(UnwrittenCheck& unwritten, Reporter& reporter)
      : unwritten_(unwritten), reporter_(reporter) {}

  void enter(const WarpState& warp, const Frame& frame, const Routine& routine) {
    rows_.enter(warp, frame, routine);
  }
  void compute(const Executed& done) {
    if (is_following() || is_float(done.instruction->outputs[0].type)) follow(done);
  }
  void access(const Access& access) {
    if (is_following()) follow(access);
  }
  void exchange(const Exchange& exchange) {
    if (is_following()) exchange_tags(rows_[*exchange.parts[0].warp], exchange);
  }

 private:
  /// What a tag stands for.
  struct Cause {
    Place place;
    bool is_nan;
    bool is_division;

    bool operator==(const Cause&) const = default;
  };

  /// No row has a tag until the first such value is made.
  bool is_following() const { return !causes_.empty(); }
  void follow(const Executed& done);
  void follow(const Access& access);
  /// 0 if the lane's result only repeats a NaN or an infinity that the program chose.
  Tag tag_new_value(const Executed& done, int lane);
  void report(const Access& access, int lane, std::uint64_t address, Tag tag);

  UnwrittenCheck& unwritten_;
  Reporter& reporter_;
  ShadowRows<Tag> rows_;
  std::vector<Cause> causes_;
};

}  // namespace warpwalk::ptx::check
