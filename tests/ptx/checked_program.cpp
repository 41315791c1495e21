// Lays out a test's memory as a GPU would, and names it as a recording would.
#include "tests/ptx/checked_program.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "gpu/ptx/check/reporter.hpp"

namespace warpwalk::ptx {

CheckedProgram::CheckedProgram(const Module& module)
    : checker([](Place place) { return "line " + std::to_string(place.line); }), module_(module) {
  for (const std::string array : {"in", "out", "zeros", "fresh"}) {
    name(array, next_address_, cells, false);
    auto* values = reinterpret_cast<int*>(allocate(cells * sizeof(int), array != "fresh"));
    if (array == "in") std::iota(values, values + cells, 0);
  }
  heap_ = next_address_;
  allocate(1 << 16, true);
}

std::byte* CheckedProgram::allocate(std::uint64_t size, bool is_written) {
  const int id = static_cast<int>(bytes_.size());
  std::byte* bytes = bytes_.emplace_back(size).data();
  memory_.add({id, next_address_, size, bytes});
  checker.allocate(id, next_address_, size, is_written);
  next_address_ += (size + 15) / 16 * 16;
  return bytes;
}

void CheckedProgram::name(const std::string& buffer_name, std::uint64_t address, int length,
                          bool is_shared) {
  infos_.push_back({.name = buffer_name, .type = number_type(Scalar::i32), .shared = is_shared});
  const MappedBuffer buffer{static_cast<int>(infos_.size()) - 1, &infos_.back(), address, length};
  buffers_.insert(std::ranges::upper_bound(buffers_, address, {}, &MappedBuffer::address), buffer);
}

void CheckedProgram::release(Array array, Place place) {
  memory_.mark_freed(memory_.allocations()[array].address);
  checker.release(array, place);
}

LaunchResult CheckedProgram::launch(const std::string& kernel, int grid, int block, bool fixed) {
  const AddressOf address_of = [&](const Variable& variable) {
    const auto [known, is_new] = variables_.try_emplace(variable.name, next_address_);
    if (is_new) module_.initialize(variable, address_of, allocate(variable.size, true));
    return known->second;
  };
  const Kernel decoded = decode_kernel(module_, kernel, address_of);
  std::erase_if(buffers_, [](const MappedBuffer& buffer) { return buffer.info->shared; });
  for (const Symbol& symbol : decoded.symbols) {
    if (symbol.space == Space::shared && symbol.size >= 4)
      name(check::source_name(symbol), symbol.address, static_cast<int>(symbol.size / 4), true);
  }

  std::array<std::uint64_t, 5> arguments = {0, 0, 0, 0, fixed ? 1U : 0U};
  for (const int array : {in, out, zeros, fresh})
    arguments[array] = memory_.allocations()[array].address;
  return checker.launch({.kernel = &decoded,
                         .shape = {grid, block, 64},
                         .arguments = std::as_bytes(std::span(arguments)),
                         .memory = &memory_,
                         .heap = heap_},
                        {.most_warp_instructions = 20'000'000}, context());
}

}  // namespace warpwalk::ptx
