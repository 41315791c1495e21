// Decodes asynchronous copies and barriers in memory, by rewriting them as simpler PTX.
#include <utility>
#include "gpu/ptx/decode/body.hpp"

namespace warpwalk::ptx {
namespace {

// An mbarrier's low 32 bits hold 2^31 less the expected arrivals. The high ones start at that too,
// and count arrivals, so that the last one carries into the top bit, which is the phase.
constexpr std::string_view initialize = R"(
  .reg .b32 start; .reg .b64 state;
  sub.u32 start, 0x80000000, count; mov.b64 state, {start, start}; st.u64 [at], state;)";

constexpr std::string_view drop = R"(
  .reg .b64 fewer; cvt.u64.u32 fewer, count; red.relaxed.cta.add.u64 [at], fewer;)";

constexpr std::string_view arrive = R"(
  .reg .b32 start, high; .reg .b64 more, after; .reg .pred is_last;
  mov.b64 more, {0, count}; atom.release.cta.add.u64 result, [at], more;
  add.u64 after, result, more; xor.b64 after, after, result; setp.lt.s64 is_last, after, 0;
  mov.b64 {start, high}, result; mov.b64 more, {0, start};
  @is_last red.relaxed.cta.add.u64 [at], more;)";

constexpr std::string_view test_phase = R"(
  .reg .b64 state;
  ld.acquire.cta.u64 state, [at]; xor.b64 state, state, phase; setp.lt.s64 result, state, 0;)";

/// A copy may finish at any time before it is waited for, so it finishes at once.
constexpr std::string_view copy_word = R"(
  .reg .b32 left, word, padding; .reg .b64 source, target; .reg .pred is_read;
  cvt.u64.u32 source, offset; add.u64 target, at, source; add.u64 source, from, source;
  sub.s32 left, count, offset; setp.gt.s32 is_read, left, 0;
  mov.b32 word, 0; @is_read ld.global.b32 word, [source];
  shl.b32 left, left, 3; shl.b32 padding, -1, left; not.b32 padding, padding;
  setp.lt.s32 is_read, left, 32; @is_read and.b32 word, word, padding; st.b32 [target], word;)";

}  // namespace

void BodyDecoder::expand(std::string_view text,
                         std::initializer_list<std::pair<std::string_view, Operand>> names) {
  // The lanes that fail the instruction's guard branch over all of it.
  const Operand guard = guard_;
  const bool negated = std::exchange(guard_negated_, !guard_negated_);
  const int skip = guard.exists() ? emit({.op = Op::branch}) : -1;
  Names& scope = scopes_.emplace_back();
  for (const auto& [name, operand] : names) {
    const Operand held = operand.is_register() ? operand : copy_of(operand);
    scope.registers[name] = {held.type, held.offset, 1};
  }
  const int outer_scope = std::exchange(scope_, static_cast<int>(scopes_.size()) - 1);
  const int line = ptx_line_;
  const std::size_t first = code_.size();
  const Lexer outer = std::exchange(lexer_, Lexer(text));
  while (!lexer_.at(Token::Kind::end)) read_statement();
  for (std::size_t index = first; index < code_.size(); ++index) code_[index].ptx_line = line;
  lexer_ = outer;
  scope_ = outer_scope;
  ptx_line_ = line;
  guard_ = guard;
  guard_negated_ = negated;
  if (skip >= 0) code_[skip].target = static_cast<int>(code_.size());
}

Operand BodyDecoder::generic_address(const Argument& argument, bool is_shared) {
  if (argument.bracket != '[' || argument.terms.size() != 1) throw Unsupported();
  const Term& term = argument.terms[0];
  const std::optional<Operand> held = find_register(term.name);
  const bool is_narrow = held && held->bank == Bank::narrow;
  const Operand base = is_narrow ? computed("cvt.u64.u32", {*held}) : input({term.name}, Type::u64);
  const Operand sum = computed("add.u64", {base, linker_.constant(term.number.bits, Type::u64)});
  code_.back().symbol = std::exchange(symbol_, -1);
  if (!is_shared) return sum;
  const Operand generic = temporary(Type::u64);
  expand("cvta.shared.u64 generic, sum;", {{"generic", generic}, {"sum", sum}});
  return generic;
}

void BodyDecoder::decode_memory_barrier(const Opcode& opcode, const Arguments& arguments) {
  if (opcode.has("inval")) return;
  const bool initializes = opcode.has("init");
  const bool tests = opcode.choice({"test_wait", "try_wait"}).has_value();
  const std::size_t address = initializes ? 0 : 1;
  if (arguments.size() <= address || opcode.has("expect_tx") ||
      !(initializes || tests || opcode.choice({"arrive", "arrive_drop"})))
    throw Unsupported();
  const Operand at = generic_address(arguments[address], opcode.space() == Space::shared);
  if (tests) {
    const Term& state = single(arguments, 2);
    const Operand phase =
        !opcode.has("parity")
            ? input(state, Type::b64)
            : computed("shl.b64", {computed("cvt.u64.u32", {input(state, Type::u32)}),
                                   linker_.constant(63, Type::u32)});
    return expand(
        test_phase,
        {{"at", at}, {"phase", phase}, {"result", output(single(arguments, 0), Type::pred)}});
  }
  const Operand count = arguments.size() > address + 1
                            ? input(single(arguments, address + 1), Type::u32)
                            : linker_.constant(1, Type::u32);
  if (initializes) return expand(initialize, {{"at", at}, {"count", count}});
  if (opcode.has("arrive_drop")) expand(drop, {{"at", at}, {"count", count}});
  expand(arrive,
         {{"at", at}, {"count", count}, {"result", output(single(arguments, 0), Type::b64)}});
}

void BodyDecoder::decode_copy(const Opcode& opcode, const Arguments& arguments) {
  if (opcode.has("bulk") || !opcode.has("async")) throw Unsupported();
  if (opcode.choice({"commit_group", "wait_group", "wait_all"})) return;
  if (opcode.has("mbarrier")) {
    // Without .noinc it adds an expected arrival, and then makes it.
    if (!opcode.has("noinc") || arguments.empty()) return;
    return expand(arrive, {{"at", generic_address(arguments[0], opcode.space() == Space::shared)},
                           {"count", linker_.constant(1, Type::u32)},
                           {"result", temporary(Type::b64)}});
  }
  const Term& size = single(arguments, 2);
  const std::uint64_t bytes = size.number.bits;
  if (!size.name.empty() || (bytes != 4 && bytes != 8 && bytes != 16)) throw Unsupported();
  const bool has_count = arguments.size() > (opcode.has("L2::cache_hint") ? 4 : 3);
  const Term& count = has_count ? single(arguments, 3) : size;
  if (count.name.empty() && count.number.bits == bytes) {
    Instruction load{.op = Op::load, .space = Space::global};
    Instruction store{.op = Op::store, .input_count = 1, .space = Space::shared};
    while (load.output_count < bytes / 4)
      store.inputs[store.input_count++] = load.outputs[load.output_count++] = temporary(Type::b32);
    emit_access(load, arguments[1]);
    return emit_access(store, arguments[0]);
  }
  const Operand at = generic_address(arguments[0], true);
  const Operand from = generic_address(arguments[1], false);
  for (std::uint64_t offset = 0; offset < bytes; offset += 4) {
    expand(copy_word, {{"at", at},
                       {"from", from},
                       {"count", input(count, Type::u32)},
                       {"offset", linker_.constant(offset, Type::u32)}});
  }
}

}  // namespace warpwalk::ptx
