// Sparse vector clocks that share their parts, so that joining two costs only their difference.
#pragma once

#include <cstdint>
#include <memory>

namespace warpwalk::ptx::check {

/// A node of a radix tree that never changes. A leaf has a key and a time.
struct ClockNode {
  std::uint64_t prefix;  ///< What all its keys have above `bit`.
  std::uint64_t bit;     ///< The highest in which its keys differ; 0 for a leaf.
  std::uint32_t time;
  std::shared_ptr<const ClockNode> low;
  std::shared_ptr<const ClockNode> high;
  /// Counts the nodes that exist.
  std::shared_ptr<const char> token;
};

/// Null is the clock in which every time is 0.
using Clock = std::shared_ptr<const ClockNode>;

std::uint32_t time_in(const Clock& clock, std::uint64_t key);

/// Makes clocks, and measures what they cost.
class ClockMaker {
 public:
  /// Each of these raises the times of `clock`.
  void join(Clock& clock, const Clock& other) {
    if (other && clock != other) clock = joined(clock, other);
  }
  void raise(Clock& clock, std::uint64_t key, std::uint32_t time);

  std::int64_t live_nodes() const { return token_.use_count() - 1; }
  std::int64_t steps() const { return steps_; }

 private:
  Clock joined(const Clock& a, const Clock& b);
  Clock with_children(const Clock& node, Clock low, Clock high) const;

  std::shared_ptr<const char> token_ = std::make_shared<char>();
  std::int64_t steps_ = 0;
};

}  // namespace warpwalk::ptx::check
