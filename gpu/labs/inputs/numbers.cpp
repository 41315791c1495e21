// Converts loaded numbers to a buffer's type, or starts their generator.
#include "gpu/labs/inputs/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "gpu/base/cancel_scope.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/device/job.hpp"
#include "gpu/labs/inputs/generators.hpp"
#include "gpu/labs/inputs/rounding.hpp"

namespace warpwalk {
namespace {

/// In the order of `NumberShape`.
const std::vector<std::string> shape_names = {
    "uniform",  "normal",    "sorted",     "reversed",  "nearly-sorted", "few-values",
    "sawtooth", "all-equal", "noisy-wave", "half-zero", "negative",      "clustered"};

/// Up to this size, generated floats are whole, so that they are easy to read in their cells.
constexpr int most_whole_floats = 256;

bool all_fit_i32(const Input& input) {
  for (std::size_t cell = 0; cell < input.numbers.size(); ++cell) {
    CancelScope::check_at(cell);
    if (!to_scalar(input.numbers[cell], Scalar::i32)) return false;
  }
  return true;
}

/// What to do about whole numbers that f32 rounds.
const char* exact_type_advice(const InputSetup& made) {
  if (!made.settings.has("type")) return "";
  return all_fit_i32(*made.input)
             ? " Use --set type=i32 to keep them exact."
             : " --set type=i32 is exact, but takes only whole numbers from -2^31 to 2^31 - 1.";
}

Memory load(InputSetup& made, const Input& input, Scalar scalar) {
  const std::size_t size = scalar_size(scalar);
  const auto bytes = std::make_unique_for_overwrite<unsigned char[]>(input.numbers.size() * size);
  std::int64_t rounded = 0;
  for (std::size_t cell = 0; cell < input.numbers.size(); ++cell) {
    CancelScope::check_at(cell);
    const double number = input.numbers[cell];
    const std::optional<Value> value = to_scalar(number, scalar);
    if (!value) {
      throw BadInput(fmt::format(
          "Value {} of {} is {}, which {} cannot hold.{}", cell + 1, input.name, number,
          number_type(scalar).name,
          scalar != Scalar::f32 && made.settings.has("type") ? " Try --set type=f32." : ""));
    }
    std::memcpy(&bytes[cell * size], value->bytes(), size);
    if (number == std::trunc(number) && load_number(value->bytes(), scalar) != number) ++rounded;
  }
  if (rounded > 0)
    made.notes.push_back(fmt::format("f32 rounds {} of {}.{}", counted(rounded, "whole number"),
                                     input.name, exact_type_advice(made)));
  if (scalar == Scalar::f32) {
    if (const auto warning = rounding_warning(
            input, {reinterpret_cast<const float*>(bytes.get()), input.numbers.size()}))
      made.notes.push_back(*warning);
  }
  Memory memory(made.device, input.numbers.size() * size);
  made.device.upload(memory.data(), bytes.get(), memory.bytes());
  return memory;
}

NumberShape chosen_shape(const InputSetup& made) {
  const auto name = std::ranges::find(shape_names, made.settings.text("distribution"));
  return static_cast<NumberShape>(name - shape_names.begin());
}

Memory generate(const InputSetup& made, Scalar scalar, int span) {
  const int count = made.settings.whole("size");
  Memory memory(made.device, std::size_t{1} * count * scalar_size(scalar));
  run_job_over(made.device, count,
               GenerateNumbers{memory.data(), scalar, count, chosen_shape(made), made.seed(), span,
                               scalar != Scalar::f32 || count <= most_whole_floats,
                               scalar == Scalar::u8 ? made.settings.text("delimiter")[0] : '\0'});
  return memory;
}

}  // namespace

std::vector<std::string> number_distributions(const std::string& first) {
  std::vector<std::string> names = shape_names;
  std::stable_partition(names.begin(), names.end(),
                        [&](const std::string& name) { return name == first; });
  return names;
}

Scalar scalar_named(std::string_view name) {
  return name == "i32" ? Scalar::i32 : name == "u32" ? Scalar::u32 : Scalar::f32;
}

Scalar natural_scalar(const Input& input) {
  if (input.scalar) return *input.scalar;
  return all_fit_i32(input) ? Scalar::i32 : Scalar::f32;
}

void add_numbers(InputSetup& made, const char* name, Scalar scalar, int span) {
  Memory memory =
      made.input != nullptr ? load(made, *made.input, scalar) : generate(made, scalar, span);
  made.buffers.push_back({{name, number_type(scalar)}, std::move(memory)});
}

void add_square(InputSetup& made, const char* name, const Input* input) {
  const int side = made.settings.whole("size");
  const int count = side * side;
  if (input != nullptr && std::cmp_not_equal(input->count(), count)) {
    throw BadInput(fmt::format("{0} has {1}, and {2} must be {3} × {3}, as the other matrix is.",
                               input->name, counted(std::ssize(input->numbers), "number"), name,
                               side));
  }
  Memory memory = input != nullptr ? load(made, *input, Scalar::f32)
                                   : Memory(made.device, count * sizeof(float));
  if (input == nullptr) {
    const unsigned seed = made.seed() + 7919 * static_cast<unsigned>(made.buffers.size());
    run_job_over(
        made.device, count,
        GenerateNumbers{memory.data(), Scalar::f32, count, chosen_shape(made), seed, 10, true});
  } else if (input != made.input) {
    made.notes.insert(made.notes.end(), input->notes.begin(), input->notes.end());
  }
  made.buffers.push_back({{name, number_type(Scalar::f32)}, std::move(memory)});
  made.buffers.back().info.width = side;
}

void add_typed_numbers(InputSetup& made, int span) {
  if (made.input != nullptr && !made.given.has("type"))
    made.settings.set("type", natural_scalar(*made.input) == Scalar::f32 ? "f32" : "i32");
  add_numbers(made, "input", scalar_named(made.settings.text("type")), span);
}

void add_text(InputSetup& made) {
  Memory memory = made.input != nullptr ? Memory(made.device, made.input->bytes.size())
                                        : generate(made, Scalar::u8, 27);
  if (made.input != nullptr)
    made.device.upload(memory.data(), made.input->bytes.data(), memory.bytes());
  made.buffers.push_back({{"input", element_type<unsigned char>}, std::move(memory)});
}

Setting operator_setting() {
  return choice("op", "Operator", "How two values combine. If one is NaN, the result is NaN.",
                {"sum", "min", "max"});
}

std::string operator_noun(const Settings& settings) {
  return settings.text("op") == "sum" ? "sum" : settings.text("op") + "imum";
}

void add_keys_and_index(InputSetup& made, Scalar scalar, int span) {
  const int count = made.settings.whole("size");
  add_numbers(made, "keys", scalar, span);
  Memory index(made.device, count * sizeof(int));
  run_job_over(made.device, count, GenerateIndices{index.data<int>(), count});
  made.buffers.push_back({{"index", element_type<int>, Role::tags}, std::move(index)});
}

}  // namespace warpwalk
