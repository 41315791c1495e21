// Looks up and joins the radix trees of vector clocks.
#include "gpu/ptx/check/clock.hpp"

#include <bit>
#include <utility>

namespace warpwalk::ptx::check {
namespace {

std::uint64_t bits_above(std::uint64_t key, std::uint64_t bit) { return key & ~(2 * bit - 1); }

bool lies_under(const ClockNode& node, const ClockNode& parent) {
  return parent.bit > node.bit && bits_above(node.prefix, parent.bit) == parent.prefix;
}

}  // namespace

std::uint32_t time_in(const Clock& clock, std::uint64_t key) {
  const ClockNode* node = clock.get();
  if (node == nullptr) return 0;
  while (node->bit != 0) node = ((key & node->bit) != 0 ? node->high : node->low).get();
  return node->prefix == key ? node->time : 0;
}

void ClockMaker::raise(Clock& clock, std::uint64_t key, std::uint32_t time) {
  if (time > time_in(clock, key))
    join(clock, std::make_shared<ClockNode>(ClockNode{key, 0, time, {}, {}, token_}));
}

Clock ClockMaker::with_children(const Clock& node, Clock low, Clock high) const {
  if (low == node->low && high == node->high) return node;
  return std::make_shared<ClockNode>(
      ClockNode{node->prefix, node->bit, 0, std::move(low), std::move(high), token_});
}

// Where the two are equal it keeps the nodes of `b`, so that clocks come to share them.
Clock ClockMaker::joined(const Clock& a, const Clock& b) {
  if (!a || a == b) return b;
  ++steps_;
  if (a->bit == b->bit && a->prefix == b->prefix) {
    if (a->bit == 0) return a->time > b->time ? a : b;
    Clock low = joined(a->low, b->low);
    Clock high = joined(a->high, b->high);
    const Clock& model = low == b->low && high == b->high ? b : a;
    return with_children(model, std::move(low), std::move(high));
  }
  if (lies_under(*b, *a)) {
    return (b->prefix & a->bit) != 0 ? with_children(a, a->low, joined(a->high, b))
                                     : with_children(a, joined(a->low, b), a->high);
  }
  if (lies_under(*a, *b)) {
    return (a->prefix & b->bit) != 0 ? with_children(b, b->low, joined(a, b->high))
                                     : with_children(b, joined(a, b->low), b->high);
  }
  const std::uint64_t bit = std::bit_floor(a->prefix ^ b->prefix);
  const bool a_is_high = (a->prefix & bit) != 0;
  return std::make_shared<ClockNode>(
      ClockNode{bits_above(a->prefix, bit), bit, 0, a_is_high ? b : a, a_is_high ? a : b, token_});
}

}  // namespace warpwalk::ptx::check
