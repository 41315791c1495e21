// Runs one matrix product as plain loops, in the interpreter, and under the checker.
#include "gpu/labs/benchmarks/interpreter.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <vector>

#include "gpu/ptx/check/program_checker.hpp"

namespace warpwalk {
namespace {

constexpr int product_tile = 16;

// Each thread sums one cell of c = a × b, through tiles of 16 × 16 in shared memory.
constexpr const char* product_ptx = R"(
.version 7.0
.target sm_75
.address_size 64

.visible .entry multiply(.param .u64 in_a, .param .u64 in_b, .param .u64 in_c, .param .u32 in_side)
{
  .shared .align 4 .b8 a_tile[1024];
  .shared .align 4 .b8 b_tile[1024];
  .reg .pred %more;
  .reg .b32 %x, %y, %row, %column, %side, %start, %k, %index, %a_row, %b_column, %at;
  .reg .b64 %a, %b, %c, %cell;
  .reg .f32 %sum, %left, %right;

  ld.param.u64 %a, [in_a];
  ld.param.u64 %b, [in_b];
  ld.param.u64 %c, [in_c];
  ld.param.u32 %side, [in_side];
  mov.u32 %x, %tid.x;
  mov.u32 %y, %tid.y;
  mov.u32 %index, %ctaid.x;
  mad.lo.s32 %column, %index, 16, %x;
  mov.u32 %index, %ctaid.y;
  mad.lo.s32 %row, %index, 16, %y;
  mov.u32 %at, a_tile;
  mad.lo.s32 %a_row, %y, 64, %at;
  mov.u32 %at, b_tile;
  mad.lo.s32 %b_column, %x, 4, %at;
  mov.f32 %sum, 0f00000000;
  mov.u32 %start, 0;
next_tile:
  add.s32 %at, %start, %x;
  mad.lo.s32 %index, %row, %side, %at;
  mad.wide.s32 %cell, %index, 4, %a;
  ld.global.f32 %left, [%cell];
  mad.lo.s32 %at, %x, 4, %a_row;
  st.shared.f32 [%at], %left;
  add.s32 %at, %start, %y;
  mad.lo.s32 %index, %at, %side, %column;
  mad.wide.s32 %cell, %index, 4, %b;
  ld.global.f32 %right, [%cell];
  mad.lo.s32 %at, %y, 64, %b_column;
  st.shared.f32 [%at], %right;
  bar.sync 0;
  mov.u32 %k, 0;
next_term:
  mad.lo.s32 %at, %k, 4, %a_row;
  ld.shared.f32 %left, [%at];
  mad.lo.s32 %at, %k, 64, %b_column;
  ld.shared.f32 %right, [%at];
  fma.rn.f32 %sum, %left, %right, %sum;
  add.s32 %k, %k, 1;
  setp.lt.s32 %more, %k, 16;
  @%more bra next_term;
  bar.sync 0;
  add.s32 %start, %start, 16;
  setp.lt.s32 %more, %start, %side;
  @%more bra next_tile;

  mad.lo.s32 %index, %row, %side, %column;
  mad.wide.s32 %cell, %index, 4, %c;
  st.global.f32 [%cell], %sum;
  ret;
}
)";

using Matrix = std::vector<float>;

void multiply_plainly(const Matrix& a, const Matrix& b, Matrix& c, int side) {
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      float sum = 0;
      for (int k = 0; k < side; ++k) sum += a[row * side + k] * b[k * side + column];
      c[row * side + column] = sum;
    }
  }
}

/// The last of the matrices is the product. Leaves `seconds` at 0.
ProductTiming interpret_product(const ptx::Kernel& kernel, std::array<Matrix, 3>& matrices,
                                ProductMethod method, int side) {
  ptx::AddressSpace memory;
  ptx::ProgramChecker checker([](Place) { return std::string(); });
  std::array<std::uint64_t, 4> arguments = {0, 0, 0, static_cast<std::uint64_t>(side)};
  for (int id = 0; id < 3; ++id) {
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(matrices[id]));
    arguments[id] = std::uint64_t{1} << (40 + id);
    memory.add({id, arguments[id], bytes.size(), bytes.data()});
    checker.allocate(id, arguments[id], bytes.size(), id < 2);
  }
  const int tiles = side / product_tile;
  const ptx::KernelLaunch launch{&kernel,
                                 {{tiles, tiles}, {product_tile, product_tile}},
                                 std::as_bytes(std::span(arguments)),
                                 &memory};
  const ptx::LaunchResult result =
      method == ProductMethod::checking
          ? checker.launch(launch, {}, {.first_step = 1, .last_step = 1, .read_only = {0, 1}})
          : ptx::run(launch, {.cores = method == ProductMethod::one_core ? 1 : 0});
  return {0, result.thread_instructions, !result.fault && checker.findings().empty()};
}

}  // namespace

ProductTiming time_product(ProductMethod method, int side) {
  const ptx::Module module(product_ptx);
  const ptx::Kernel kernel = ptx::decode_kernel(module, "multiply", {});
  // Sums of small whole numbers are exact in any order.
  std::array<Matrix, 3> matrices;
  for (int cell = 0; cell < side * side; ++cell) {
    matrices[0].push_back(cell % 11 - 5);
    matrices[1].push_back(cell % 3);
  }
  Matrix expected(matrices[0].size());
  multiply_plainly(matrices[0], matrices[1], expected, side);

  std::array<ProductTiming, 3> runs;
  for (ProductTiming& run : runs) {
    matrices[2].assign(expected.size(), -1);
    const auto start = std::chrono::steady_clock::now();
    if (method == ProductMethod::plain_loops) {
      multiply_plainly(matrices[0], matrices[1], matrices[2], side);
    } else {
      run = interpret_product(kernel, matrices, method, side);
    }
    run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    run.is_correct &= matrices[2] == expected;
    if (!run.is_correct) return run;
  }
  std::ranges::sort(runs, {}, &ProductTiming::seconds);
  return runs[1];
}

}  // namespace warpwalk
