// Reads a function's statements, and resolves its labels and its frame.
#include "gpu/ptx/decode/body.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "gpu/ptx/decode/flow.hpp"
#include "gpu/ptx/parse/declaration.hpp"

namespace warpwalk::ptx {
namespace {

constexpr std::uint32_t most_registers = 1 << 22;
constexpr std::size_t most_scope_depth = 256;
constexpr std::uint64_t frame_alignment = 16;
constexpr std::uint64_t most_frame_bytes = 1 << 30;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// What a user would call the feature that an instruction belongs to.
std::string feature_of(const Opcode& opcode) {
  const char* feature =
      is_one_of(opcode.name, {"tex", "tld4", "txq", "suld", "sust", "sured", "suq"})
          ? "textures and surfaces"
      : is_one_of(opcode.name, {"wmma", "mma", "wgmma", "ldmatrix", "stmatrix", "tcgen05"})
          ? "tensor cores"
      : opcode.has("cluster") || opcode.name == "mapa" ? "clusters of blocks"
                                                       : nullptr;
  return feature != nullptr ? fmt::format("{} ({:.80})", feature, opcode.text)
                            : fmt::format("the instruction {:.80}", opcode.text);
}

}  // namespace

Opcode::Opcode(std::string_view whole) : text(whole), name(whole.substr(0, whole.find('.'))) {
  for (std::size_t at = name.size(); at < whole.size(); at += modifiers.back().size() + 1)
    modifiers.push_back(whole.substr(at + 1, whole.find('.', at + 1) - at - 1));
}

bool Opcode::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::optional<int> Opcode::choice(std::initializer_list<std::string_view> choices) const {
  const auto* const found = std::ranges::find_if(choices, [&](auto word) { return has(word); });
  return found == choices.end() ? std::nullopt : std::optional<int>(found - choices.begin());
}

std::optional<Type> Opcode::type() const {
  for (const std::string_view modifier : modifiers) {
    if (const std::optional<Type> named = type_named(modifier)) return named;
  }
  return std::nullopt;
}

Space Opcode::space() const {
  for (const std::string_view modifier : modifiers) {
    if (const std::optional<Space> named = space_named(modifier)) return *named;
  }
  return Space::generic;
}

BodyDecoder::BodyDecoder(Linker& linker, const Function& function)
    : linker_(linker),
      function_(function),
      lexer_(function.body, function.body_line),
      code_(linker.kernel().code),
      begin_(static_cast<int>(code_.size())),
      routine_(linker.routine_for(function)),
      scopes_(1),
      in_library_(!linker.module().files().empty()) {}

Routine BodyDecoder::decode() {
  for (const auto* list : {&function_.results, &function_.parameters}) {
    for (const Variable& variable : *list) {
      if (function_.is_kernel) continue;
      scopes_[0].frame_variables[variable.name] = static_cast<int>(frame_variables_.size());
      frame_variables_.push_back({variable});
    }
  }
  while (!lexer_.at(Token::Kind::end)) read_statement();
  // Each return goes to one last instruction, so that lanes meet again before they leave.
  const int last = emit({.op = function_.is_kernel ? Op::exit : Op::leave}, false);
  for (const int branch : returns_) code_[branch].target = last;
  resolve_labels();

  Routine routine{&function_, begin_, last + 1};
  lay_out_frame(routine);
  const ControlFlow flow(linker_.kernel(), routine);
  flow.find_joins();
  flow.assign_rows(registers_, routine);
  return routine;
}

void BodyDecoder::read_statement() {
  ptx_line_ = lexer_.peek().line;
  if (lexer_.at(Token::Kind::directive)) return read_directive();
  if (lexer_.accept(";")) return;
  if (lexer_.accept("{")) {
    std::size_t depth = 0;
    for (int scope = scope_; scope >= 0; scope = scopes_[scope].parent) ++depth;
    if (depth > most_scope_depth) lexer_.fail("its braces are nested too deeply");
    scopes_.emplace_back().parent = std::exchange(scope_, static_cast<int>(scopes_.size()));
    return;
  }
  if (lexer_.accept("}")) {
    scope_ = scopes_[scope_].parent;
    if (scope_ < 0) lexer_.fail("a '}' has no '{'");
    return;
  }
  guard_ = {};
  guard_negated_ = false;
  if (lexer_.accept("@")) {
    guard_negated_ = lexer_.accept("!");
    guard_ = find_register(lexer_.name()).value_or(Operand());
    if (guard_.bank != Bank::predicate) lexer_.fail("a guard is not a predicate register");
  }
  const std::string_view name = lexer_.name();
  if (lexer_.accept(":")) return read_label(name);
  read_instruction(name);
}

void BodyDecoder::read_directive() {
  const Token token = lexer_.next();
  const std::optional<Space> space = space_named(token.text.substr(1));
  if (token.text == ".loc") return read_location(token.line);
  if (token.text == ".file") return lexer_.skip_line(token.line);
  if (token.text == ".reg") return read_registers();
  if (token.text == ".extern") return;
  if (space != Space::shared && space != Space::local && space != Space::parameter) {
    lexer_.skip_statement();
    return;
  }
  for (const Variable& variable : read_variables(lexer_, *space)) {
    if (space == Space::shared) {
      scopes_[scope_].shared_variables[variable.name] = variable;
    } else {
      scopes_[scope_].frame_variables[variable.name] = static_cast<int>(frame_variables_.size());
      frame_variables_.push_back({variable});
    }
  }
}

void BodyDecoder::read_location(int line) {
  const auto read_position = [&] {
    std::array<int, 3> position{};
    for (int& number : position) number = static_cast<int>(lexer_.count(INT_MAX));
    return position;
  };
  const auto users = [&](const std::array<int, 3>& position) -> std::optional<Place> {
    const std::optional<unsigned> file = linker_.user_file(position[0]);
    if (!file) return std::nullopt;
    return position[1] > 0 ? Place{*file, position[1]} : place_;
  };
  const std::array<int, 3> position = read_position();
  std::optional<Place> place = users(position);
  in_library_ = !place;
  if (!is_users_) is_users_ = place.has_value();
  while (lexer_.peek().line == line && !lexer_.at(Token::Kind::end)) {
    if (lexer_.next().text != "inlined_at") continue;
    const std::array<int, 3> call = read_position();
    if (!place) place = users(call).value_or(inlined_places_[call]);
    inlined_places_[position] = *place;
  }
  // With -G, code from a header follows the line that calls it, and does not name that line.
  place_ = place ? *place : *is_users_ ? place_ : Place();
}

void BodyDecoder::read_registers() {
  std::optional<Type> type;
  bool is_vector = false;
  while (lexer_.at(Token::Kind::directive)) {
    const std::string_view word = lexer_.next().text.substr(1);
    is_vector = is_vector || word.starts_with('v');
    type = type_named(word);
  }
  // An instruction that uses a register of another type is refused if it is reached.
  if (!type || is_vector) {
    lexer_.skip_statement();
    return;
  }
  do {
    const std::string_view name = lexer_.name();
    const bool is_numbered = lexer_.accept("<");
    const auto count = static_cast<std::uint32_t>(is_numbered ? lexer_.count(most_registers) : 1);
    if (is_numbered) lexer_.expect(">");
    Names& scope = scopes_[scope_];
    (is_numbered ? scope.numbered_registers : scope.registers)[name] = {*type, registers_, count};
    registers_ += count;
    if (registers_ > most_registers) lexer_.fail("a function has too many registers");
  } while (lexer_.accept(","));
  lexer_.expect(";");
}

void BodyDecoder::read_label(std::string_view name) {
  if (lexer_.accept(".branchtargets")) {
    std::vector<std::string_view>& table = scopes_[scope_].label_tables[name];
    do {
      table.push_back(lexer_.name());
    } while (lexer_.accept(","));
  } else {
    scopes_[scope_].labels[name] = static_cast<int>(code_.size());
  }
}

BodyDecoder::Term BodyDecoder::read_term() {
  Term term{.negated = lexer_.accept("!")};
  if (!lexer_.at(Token::Kind::name)) {
    term.number = lexer_.number();
  } else {
    term.name = lexer_.name();
  }
  while (lexer_.accept("+") || lexer_.at("-")) term.number.bits += lexer_.number().bits;
  return term;
}

BodyDecoder::Arguments BodyDecoder::read_arguments() {
  Arguments arguments;
  while (!lexer_.at(";")) {
    Argument& argument = arguments.emplace_back();
    const std::string_view closing = lexer_.at("{")   ? "}"
                                     : lexer_.at("[") ? "]"
                                     : lexer_.at("(") ? ")"
                                                      : "";
    if (closing.empty()) {
      argument.terms.push_back(read_term());
    } else {
      argument.bracket = lexer_.next().text[0];
      while (!lexer_.accept(closing)) {
        // Only instructions that the interpreter lacks have braces within brackets.
        if (lexer_.at("{")) throw Unsupported();
        argument.terms.push_back(read_term());
        lexer_.accept(",");
      }
    }
    if (lexer_.accept("|")) argument.terms.push_back(read_term());
    if (!lexer_.at(";") && !lexer_.accept(",")) throw Unsupported();
  }
  return arguments;
}

void BodyDecoder::read_instruction(std::string_view opcode_text) {
  const Opcode opcode(opcode_text);
  symbol_ = -1;
  try {
    decode(opcode, read_arguments());
  } catch (const Unsupported& refusal) {
    std::vector<std::string>& refusals = linker_.kernel().refusals;
    extensions_.clear();
    emit({.op = Op::unsupported, .target = static_cast<int>(refusals.size())});
    refusals.push_back(refusal.what.empty() ? feature_of(opcode) : refusal.what);
  }
  for (const Instruction& extension : std::exchange(extensions_, {})) emit(extension);
  lexer_.skip_statement();
}

void BodyDecoder::decode(const Opcode& opcode, const Arguments& arguments) {
  const std::string_view name = opcode.name;
  if (is_one_of(name, {"ld", "ldu", "st"})) return decode_access(opcode, arguments);
  if (is_one_of(name, {"bra", "brx", "ret"})) return decode_branch(opcode, arguments);
  if (is_one_of(name, {"atom", "red", "membar", "fence"})) return decode_atomic(opcode, arguments);
  if (name == "call") return decode_call(arguments);
  if (name == "cvta") return decode_address_cast(opcode, arguments);
  if (name == "isspacep") return decode_space_test(opcode, arguments);
  if (name == "mbarrier") return decode_memory_barrier(opcode, arguments);
  if (name == "cp") return decode_copy(opcode, arguments);
  if (is_one_of(name, {"shfl", "vote", "match", "redux", "activemask"}) ||
      opcode.text == "bar.warp.sync")
    return decode_exchange(opcode, arguments);
  if (name == "bar" || name == "barrier") return decode_barrier(opcode, arguments);
  // Hints have no effect on results.
  if (is_one_of(name, {"prefetch", "prefetchu", "applypriority", "discard", "pmevent",
                       "griddepcontrol", "setmaxnreg"}))
    return;
  if (name == "createpolicy")
    return decode_arithmetic(Opcode("mov.b64"), {{{single(arguments, 0)}}, {{Term()}}});
  const Op op = name == "exit"                      ? Op::exit
                : name == "nanosleep"               ? Op::sleep
                : name == "trap" || name == "brkpt" ? Op::trap
                                                    : Op::unsupported;
  if (op == Op::unsupported) return decode_arithmetic(opcode, arguments);
  emit({.op = op});
}

void BodyDecoder::resolve_labels() {
  std::vector<std::vector<int>>& tables = linker_.kernel().jump_tables;
  for (const LabelUse& use : label_uses_) {
    const auto target = [&](std::string_view name) {
      const int* found = find(&Names::labels, name, use.scope);
      if (found == nullptr) lexer_.fail(fmt::format("the label {:.60} is not defined", name));
      return *found;
    };
    Instruction& branch = code_[use.instruction];
    if (branch.op == Op::branch) {
      branch.target = target(use.name);
      continue;
    }
    const auto* names = find(&Names::label_tables, use.name, use.scope);
    if (names == nullptr) lexer_.fail(fmt::format("the table {:.60} is not defined", use.name));
    branch.target = static_cast<int>(tables.size());
    std::ranges::transform(*names, std::back_inserter(tables.emplace_back()), target);
  }
}

void BodyDecoder::lay_out_frame(Routine& routine) {
  const std::size_t passed =
      function_.is_kernel ? 0 : function_.results.size() + function_.parameters.size();
  std::uint64_t end = 0;
  std::uint64_t outgoing = 0;
  for (std::size_t index = 0; index < frame_variables_.size(); ++index) {
    FrameVariable& one = frame_variables_[index];
    if (one.is_outgoing) {
      outgoing = std::max(outgoing, *one.offset + one.variable.size);
    } else {
      one.offset = aligned(end, std::max(one.variable.alignment, 4U));
      end = *one.offset + one.variable.size;
    }
    if (end + outgoing > most_frame_bytes) lexer_.fail("a function's variables are too large");
    if (index < passed) routine.variables_offset = static_cast<std::uint32_t>(end);
  }
  routine.local_bytes = static_cast<std::uint32_t>(aligned(end, frame_alignment));
  routine.local_reach = routine.local_bytes + static_cast<std::uint32_t>(aligned(outgoing, 4));
  for (const auto& [instruction, variable] : frame_uses_) {
    const FrameVariable& one = frame_variables_[variable];
    code_[instruction].immediate +=
        static_cast<std::int64_t>(*one.offset + (one.is_outgoing ? routine.local_bytes : 0));
  }
}

}  // namespace warpwalk::ptx
