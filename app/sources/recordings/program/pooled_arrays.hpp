// Finds the arrays that a framework cuts out of a large allocation, and how long each one lives.
#pragma once

#include <climits>
#include <cstdint>
#include <map>
#include <vector>

#include "app/sources/recordings/program/program_recording.hpp"

namespace warpwalk {

/// The calls [first, end).
struct Lifetime {
  int first = 0;
  int end = INT_MAX;

  bool holds(int call) const { return first <= call && call < end; }
};

struct PooledArray {
  std::uint64_t begin;
  std::uint64_t end;    ///< Of the bytes that it is known to use.
  std::uint64_t limit;  ///< Where the next array begins.
  Lifetime life;
};

/// Whether it is memory of a GPU's program that no variable names, and so may hold several arrays.
bool is_divisible(const ProgramRecording& recording, int allocation);

/// By allocation, for a Python program; in the order of their first calls. Those that live at one
/// call are disjoint.
std::map<int, std::vector<PooledArray>> find_pooled_arrays(const ProgramRecording& recording);

}  // namespace warpwalk
