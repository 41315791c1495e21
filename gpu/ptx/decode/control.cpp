// Decodes branches, calls, barriers, and the instructions that work across a warp's lanes.
#include <fmt/core.h>

#include <algorithm>

#include "gpu/ptx/decode/body.hpp"
#include "gpu/ptx/parse/declaration.hpp"

namespace warpwalk::ptx {
namespace {

/// The functions that the driver would provide.
std::optional<Arithmetic> library_function(std::string_view name) {
  if (name == "vprintf") return Arithmetic{nullptr, Op::print, {Type::s32}, {Type::u64, Type::u64}};
  if (name == "malloc") return Arithmetic{nullptr, Op::allocate, {Type::u64}, {Type::u64}};
  if (name == "free") return Arithmetic{nullptr, Op::release, {}, {Type::u64}};
  if (name == "__assertfail")
    return Arithmetic{
        nullptr, Op::fail_assertion, {}, {Type::u64, Type::u64, Type::u32, Type::u64}};
  return decode_maths_call(name);
}

}  // namespace

void BodyDecoder::decode_exchange(const Opcode& opcode, const Arguments& arguments) {
  if (opcode.name == "activemask") {
    emit({.op = Op::query,
          .output_count = 1,
          .mode = static_cast<std::uint32_t>(QueryMode::active_lanes),
          .outputs = {output(single(arguments, 0), Type::b32)}});
    return;
  }
  if (!opcode.has("sync") || arguments.empty()) throw Unsupported();
  Instruction exchange{.op = Op::warp_sync, .type = opcode.type().value_or(Type::b32)};
  std::optional<int> mode = 0;
  std::vector<Type> sources;
  Type result = Type::b32;
  if (opcode.name == "shfl") {
    exchange.op = Op::shuffle;
    mode = opcode.choice({"up", "down", "bfly", "idx"});
    sources = {Type::b32, Type::b32, Type::b32};
  } else if (opcode.name == "vote") {
    exchange.op = Op::vote;
    mode = opcode.choice({"all", "any", "uni", "ballot"});
    sources = {Type::pred};
    result = exchange.type;
  } else if (opcode.name == "match") {
    exchange.op = Op::match;
    mode = opcode.choice({"all", "any"});
    sources = {exchange.type};
  } else if (opcode.name == "redux") {
    exchange.op = Op::reduce;
    mode = opcode.choice({"add", "min", "max", "inc", "dec", "and", "or", "xor"});
    sources = {exchange.type};
    if (is_float(exchange.type)) throw Unsupported();
  }
  const std::size_t results = sources.empty() ? 0 : arguments[0].terms.size();
  if (!mode || results > 2 || (results == 0) != sources.empty()) throw Unsupported();
  exchange.mode = *mode;
  exchange.inputs[exchange.input_count++] =
      input(single(arguments, sources.empty() ? 0 : sources.size() + 1), Type::b32);
  for (std::size_t index = 0; index < sources.size(); ++index)
    exchange.inputs[exchange.input_count++] = input(single(arguments, index + 1), sources[index]);
  for (std::size_t index = 0; index < results; ++index) {
    exchange.outputs[exchange.output_count++] =
        output(arguments[0].terms[index], index == 0 ? result : Type::pred);
  }
  emit(exchange);
}

void BodyDecoder::decode_barrier(const Opcode& opcode, const Arguments& arguments) {
  const std::optional<int> mode = opcode.choice({"sync", "arrive", "popc", "and", "or"});
  if (!mode || opcode.has("cluster")) throw Unsupported();
  Instruction barrier{.op = Op::barrier,
                      .input_count = 3,
                      .mode = static_cast<std::uint32_t>(*mode),
                      .aligned = opcode.name == "bar" || opcode.has("aligned")};
  const bool reduces = static_cast<BarrierMode>(*mode) >= BarrierMode::count;
  const std::size_t first = reduces ? 1 : 0;
  barrier.inputs[0] = input(single(arguments, first), Type::u32);
  if (arguments.size() > 2 * first + 1)
    barrier.inputs[1] = input(single(arguments, first + 1), Type::u32);
  if (reduces) {
    barrier.inputs[2] = input(single(arguments, arguments.size() - 1), Type::pred);
    barrier.outputs[barrier.output_count++] =
        output(single(arguments, 0), opcode.has("popc") ? Type::u32 : Type::pred);
  }
  emit(barrier);
}

void BodyDecoder::decode_branch(const Opcode& opcode, const Arguments& arguments) {
  if (opcode.name == "ret") {
    returns_.push_back(emit({.op = function_.is_kernel ? Op::exit : Op::branch}));
  } else if (opcode.name == "brx") {
    const std::string_view table = single(arguments, 1).name;
    const Operand index = input(single(arguments, 0), Type::u32);
    label_uses_.push_back(
        {emit({.op = Op::jump, .input_count = 1, .inputs = {index}}), scope_, table});
  } else {
    const std::string_view label = single(arguments, 0).name;
    label_uses_.push_back({emit({.op = Op::branch}), scope_, label});
  }
}

void BodyDecoder::decode_call(const Arguments& arguments) {
  const std::size_t callee = !arguments.empty() && arguments[0].bracket == '(' ? 1 : 0;
  const Term& target = single(arguments, callee);
  const std::vector<Term> none;
  const std::vector<Term>& results = callee == 1 ? arguments[0].terms : none;
  const bool has_parameters = arguments.size() > callee + 1 && arguments[callee + 1].bracket == '(';
  const std::vector<Term>& parameters = has_parameters ? arguments[callee + 1].terms : none;
  const Function* function = linker_.module().find_function(target.name);
  if (function != nullptr && !function->is_defined())
    return call_library(target.name, results, parameters);

  // The arguments lie where the callee's frame has its parameters, so a call copies nothing.
  std::uint64_t end = 0;
  for (const auto* list : {&results, &parameters}) {
    for (const Term& term : *list) {
      const int* index = find(&Names::frame_variables, term.name, scope_);
      if (index == nullptr) throw Unsupported{"a call with arguments in registers"};
      FrameVariable& passed = frame_variables_[*index];
      const std::uint64_t offset = aligned(end, std::max(passed.variable.alignment, 4U));
      if (passed.offset.value_or(offset) != offset) throw Unsupported();
      passed = {passed.variable, offset, true};
      end = offset + passed.variable.size;
    }
  }
  Instruction call{.op = Op::call};
  if (function == nullptr) {
    call.inputs[call.input_count++] = input(target, Type::u64);
    linker_.add_pointed_to_functions();
  } else if (function->is_kernel) {
    throw Unsupported();
  } else {
    call.target = linker_.routine_for(*function);
  }
  emit(call);
}

void BodyDecoder::call_library(std::string_view name, const std::vector<Term>& results,
                               const std::vector<Term>& parameters) {
  if (name.starts_with("cuda") || name.starts_with("__cudaCDP"))
    throw Unsupported{fmt::format("launches and runtime calls from the device ({:.80})", name)};
  const std::optional<Arithmetic> function = library_function(name);
  if (!function || parameters.size() < function->inputs.size())
    throw Unsupported{fmt::format("{:.200}, a function that another file defines", name)};
  Instruction call = arithmetic_instruction(*function);
  linker_.kernel().uses_heap |= call.op == Op::allocate || call.op == Op::release;
  for (int index = 0; index < call.input_count; ++index) {
    const Type type = function->inputs[index];
    call.inputs[index] = temporary(type);
    emit_access({.op = Op::load, .output_count = 1, .outputs = {call.inputs[index]}, .type = type},
                {{parameters[index]}, '['});
  }
  for (int index = 0; index < call.output_count; ++index)
    call.outputs[index] = temporary(function->outputs[index]);
  emit(call);
  if (results.empty() || call.output_count == 0) return;
  emit_access({.op = Op::store,
               .input_count = 2,
               .inputs = {Operand(), call.outputs[0]},
               .type = function->outputs[0]},
              {{results[0]}, '['});
}

}  // namespace warpwalk::ptx
