// A program of one module and four adjacent allocations, which runs under the checker.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "gpu/ptx/check/program_checker.hpp"

namespace warpwalk::ptx {

class CheckedProgram {
 public:
  /// The ids of the allocations, and of their buffers.
  enum Array { in, out, zeros, fresh };
  static constexpr int cells = 1024;
  static constexpr Place call{1, 9000};

  explicit CheckedProgram(const Module& module);

  /// The kernel takes the four arrays and `fixed`. Its steps are 1 to 100.
  LaunchResult launch(const std::string& kernel, int grid, int block, bool fixed = false);
  void release(Array array, Place place);
  ProgramChecker::Context context() const { return {1, 100, &buffers_, call}; }

  ProgramChecker checker;

 private:
  std::byte* allocate(std::uint64_t size, bool is_written);
  void name(const std::string& buffer_name, std::uint64_t address, int length, bool is_shared);

  const Module& module_;
  AddressSpace memory_;
  std::uint64_t next_address_ = 0x7F0000000000;
  std::uint64_t heap_ = 0;
  std::deque<std::vector<std::byte>> bytes_;
  std::map<std::string_view, std::uint64_t> variables_;
  std::deque<BufferInfo> infos_;
  BufferMap buffers_;
};

}  // namespace warpwalk::ptx
