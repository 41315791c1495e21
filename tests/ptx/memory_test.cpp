// Finding the allocation of an address.
#include "gpu/ptx/memory.hpp"

#include <gtest/gtest.h>

namespace warpwalk::ptx {
namespace {

TEST(AddressSpace, FindsTheHolderOrTheNearestLiveAllocation) {
  AddressSpace space;
  space.add({1, 0x10000000, 256});
  space.add({2, 0x10001000, 256});
  EXPECT_EQ(space.find(0x100000FF)->id, 1);
  EXPECT_EQ(space.find(0x10000100), nullptr);
  EXPECT_EQ(space.find_near(0x10000100)->id, 1);
  EXPECT_EQ(space.find_near(0x10000FFC)->id, 2);
  EXPECT_EQ(space.find_near(0x20000000), nullptr);
  space.mark_freed(0x10001000);
  EXPECT_TRUE(space.find(0x10001000)->is_freed);
  EXPECT_EQ(space.find_near(0x10000FFC)->id, 1);
}

TEST(AddressSpace, ANewAllocationReplacesThoseThatItOverlaps) {
  AddressSpace space;
  for (int id = 0; id < 4; ++id) space.add({id, 0x1000U + 0x100U * id, 0x100});
  space.add({9, 0x1080, 0x100});
  ASSERT_EQ(space.allocations().size(), 3U);
  EXPECT_EQ(space.find(0x1000), nullptr);
  EXPECT_EQ(space.find(0x1100)->id, 9);
}

}  // namespace
}  // namespace warpwalk::ptx
