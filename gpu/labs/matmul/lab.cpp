// The matrix product lab: its settings, inputs and captions.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include "gpu/base/format.hpp"
#include "gpu/labs/inputs/numbers.hpp"
#include "gpu/labs/references.hpp"
#include "gpu/labs/summaries.hpp"
#include "gpu/replay/first_run.hpp"

namespace warpwalk {
namespace {

StepText word(const StepFacts& facts) {
  const int n = facts.settings.whole("size");
  if (facts.name == "input") {
    return {"", fmt::format("Two matrices of {0} × {0}. Each cell of c will be a row of a times a "
                            "column of b.",
                            format_count(n))};
  }
  if (facts.stage->uses.size() == 3) {
    return {"multiply",
            fmt::format("Each thread [reads] a row of a and a column of b, {} from global memory, "
                        "and {{writes}} one cell of c.",
                        counted(2 * n, "cell")),
            "Multiply"};
  }
  const auto side = static_cast<int>(facts.stage->block.x);
  const int first = facts.repeat * side;
  const std::string phase = fmt::format("Tiles {}", facts.repeat + 1);
  if (facts.name == "Load") {
    const int last = std::min(first + side, n) - 1;
    const std::string span =
        first == last ? fmt::format(" {}", first) : fmt::format("s {} to {}", first, last);
    return {fmt::format("load {}", facts.repeat + 1),
            fmt::format("Each block [reads] column{0} of its rows of a, and row{0} of its columns "
                        "of b, into its {{tiles}}{1}.",
                        span, first + side > n ? "; past the edge, zeros" : ""),
            phase};
  }
  if (facts.name == "Multiply") {
    return {fmt::format("multiply {}", facts.repeat + 1),
            fmt::format("Each thread [reads] a row and a column of the tiles, and adds {} to its "
                        "sum. No global memory is read.",
                        counted(side, "product")),
            phase};
  }
  return {"store", "Each thread {stores} its sum in c.", "Store"};
}

void prepare(InputSetup& made) {
  made.derived.set(fixed_barriers, "1");
  add_square(made, "a", made.input);
  const auto b = made.other_inputs.find("b");
  add_square(made, "b", b != made.other_inputs.end() ? b->second.get() : nullptr);
}

}  // namespace

Lab matmul_lab() {
  const std::vector<Variant> variants = {
      {"tiled", "blocks share tiles of a and b in shared memory."},
      {"naive", "each thread reads its row and column from global memory."}};
  Lab lab{"matmul",
          "Matrix product",
          variants,
          lab_settings(variants, 8, 16, number_distributions(), {}),
          {"c"},
          [](const Settings&) { return InputKind::matrix; },
          // Three matrices, and both tiles of every block at a barrier.
          [](const Settings&) { return 24; },
          prepare,
          word,
          check_product,
          summarize_product};
  lab.square_inputs = {"a", "b"};
  Setting& size = lab.settings[1];
  size.help = "The side of the matrices.";
  size.max = 1 << 14;
  Setting& block = lab.settings[2];
  block.help = "The most threads in a block. It is a square, whose side is the tile’s.";
  block.suited = [](int side, int usual) { return side > 64 ? 256 : side > 16 ? 64 : usual; };
  return lab;
}

}  // namespace warpwalk
