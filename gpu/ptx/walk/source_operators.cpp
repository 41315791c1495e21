// clang gives each instruction the column of its operator. nvcc gives only that of the statement.
#include "gpu/ptx/walk/source_operators.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <set>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::walk {
namespace {

/// The source from the site's column on, if an operand ends just before that.
std::string_view operator_text(const Site& site) {
  if (site.is_library || site.column < 2 || site.column > std::ssize(site.source)) return {};
  const std::size_t last = site.source.find_last_not_of(" \t", site.column - 2);
  const char before = last == std::string_view::npos ? ';' : site.source[last];
  const bool ends_operand = std::isalnum(static_cast<unsigned char>(before)) != 0 ||
                            std::string_view("_)].").find(before) != std::string_view::npos;
  return ends_operand ? site.source.substr(site.column - 1) : std::string_view();
}

std::optional<double> number_at_start(std::string_view text) {
  const std::string digits(text.substr(std::min(text.find_first_not_of(' '), text.size()), 40));
  if (digits.empty() || std::isdigit(static_cast<unsigned char>(digits[0])) == 0)
    return std::nullopt;
  return std::strtod(digits.c_str(), nullptr);
}

std::optional<double> number_at_end(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  std::size_t start = text.size();
  while (start > 0 && (std::isalnum(static_cast<unsigned char>(text[start - 1])) != 0 ||
                       text[start - 1] == '.' || text[start - 1] == '_'))
    --start;
  return number_at_start(text.substr(start));
}

/// By their sets of outcomes.
constexpr std::array<std::string_view, 8> relation_symbols = {
    "", "<", "==", "<=", ">", "!=", ">=", ""};

std::int64_t signed_bits(const ValueGraph& graph, NodeId node, int lane) {
  const int unused = 64 - 8 * bytes_of(graph[node].type);
  return static_cast<std::int64_t>(graph.bits(node, lane) << unused) >> unused;
}

/// The instructions that one operator of the source became.
struct OperatorGroup {
  std::set<NodeId> operands;
  std::optional<std::int64_t> factor, magic, mask, left_shift, right_shift;
};

const Site* site_of_operation(const WalkRecord& record, NodeId node) {
  return record.graph[node].kind == ValueNode::Kind::operation
             ? &record.code[record.graph[node].site]
             : nullptr;
}

bool is_same_operator(const Site* site, const Site& other) {
  return site != nullptr && site->place == other.place && site->column == other.column;
}

/// A signed `n / 8` and `n % 8` share the instructions that round `n`, which have the place of one.
bool is_shared_rounding(const WalkRecord& record, NodeId node, int lane) {
  const Site* site = site_of_operation(record, node);
  if (site == nullptr || !(has_operator(*site, "/") || has_operator(*site, "%"))) return false;
  if (site->instruction.op == Op::bit_and)
    return signed_bits(record.graph, record.graph.input(node, 1, lane), lane) < 0;
  return site->instruction.op == Op::add &&
         !is_same_operator(site_of_operation(record, record.graph.input(node, 0, lane)), *site);
}

void collect_group(const WalkRecord& record, const Site& root, NodeId node, int lane, int depth,
                   OperatorGroup& group) {
  const ValueGraph& graph = record.graph;
  const Site* site = site_of_operation(record, node);
  if (site == nullptr || depth > 8 ||
      (!is_same_operator(site, root) && !is_shared_rounding(record, node, lane))) {
    if (graph[node].kind != ValueNode::Kind::constant) group.operands.insert(node);
    return;
  }
  const Instruction& instruction = site->instruction;
  if (const NodeId second = graph.input(node, 1, lane);
      graph[second].kind == ValueNode::Kind::constant) {
    const std::int64_t constant = signed_bits(graph, second, lane);
    auto* kept = instruction.op == Op::multiply
                     ? arithmetic::mode_of(instruction).high ? &group.magic : &group.factor
                 : instruction.op == Op::bit_and     ? &group.mask
                 : instruction.op == Op::shift_left  ? &group.left_shift
                 : instruction.op == Op::shift_right ? &group.right_shift
                                                     : nullptr;
    const bool takes_sign = instruction.op == Op::shift_right &&
                            constant == 8 * size_of(instruction.outputs[0].type) - 1;
    if (kept != nullptr && !*kept && !takes_sign) *kept = constant;
  }
  for (int index = 0; index < graph[node].input_count; ++index)
    collect_group(record, *site, graph.input(node, index, lane), lane, depth + 1, group);
}

/// The operator that an instruction can be the last one of, or 0. A quotient and a remainder of the
/// same numbers may both have the column of one of them.
char reduced_symbol(const Site& site) {
  const Instruction& instruction = site.instruction;
  const Op op = instruction.op;
  if (is_float(instruction.outputs[0].type)) return 0;
  if (has_operator(site, "*")) return op == Op::shift_left ? '*' : 0;
  if (!has_operator(site, "/") && !has_operator(site, "%")) return 0;
  if (op == Op::subtract || op == Op::bit_and) return '%';
  const bool is_high = op == Op::multiply && arithmetic::mode_of(instruction).high;
  return op == Op::shift_right || op == Op::add || is_high ? '/' : 0;
}

/// What the constant must be, if the source has only a name for it. 0 if that is not clear.
std::int64_t constant_of(const OperatorGroup& group, char symbol, int size) {
  const auto power = [](std::optional<std::int64_t> shift) {
    return shift && *shift >= 0 && *shift < 62 ? std::int64_t{1} << *shift : 0;
  };
  if (symbol == '*') return power(group.left_shift);
  if (symbol == '%') {
    if (group.mask)
      return *group.mask < 0 ? 0 - static_cast<std::uint64_t>(*group.mask)
                             : static_cast<std::uint64_t>(*group.mask) + 1;
    return group.factor.value_or(power(group.left_shift));
  }
  if (!group.magic) return power(group.right_shift);
  const auto shift =
      static_cast<int>(std::clamp<std::int64_t>(group.right_shift.value_or(0), 0, 30));
  const double divisor =
      std::ldexp(1.0, 8 * size + shift) / static_cast<double>(low_bytes(*group.magic, size));
  return divisor < 1e9 && std::abs(divisor - std::round(divisor)) < 1e-6 * divisor
             ? std::llround(divisor)
             : 0;
}

}  // namespace

std::optional<ComparisonForm> comparison_form(const Site& site, bool second_is_constant) {
  using namespace arithmetic::outcome;
  const Instruction& instruction = site.instruction;
  if (instruction.input_count < 2) return std::nullopt;
  constexpr unsigned ordered = less | equal | greater;
  unsigned relation = arithmetic::mode_of(instruction).variant;
  const bool is_real = is_float(instruction.inputs[0].type);
  // Of C++'s operators, only != holds for a NaN.
  const bool is_opposite =
      is_real && ((relation & unordered) != 0) != ((relation & ordered) == (less | greater));
  if (is_opposite) relation = ~relation;
  relation &= ordered;
  if (relation_symbols[relation].empty()) return std::nullopt;

  std::vector<ComparisonForm> forms;
  for (const bool negated : {false, true}) {
    if (negated && is_real && relation != equal && relation != (less | greater)) continue;
    const unsigned own = negated ? relation ^ ordered : relation;
    forms.push_back({relation_symbols[own], negated != is_opposite});
    if (is_real || !second_is_constant || own == equal || own == (less | greater)) continue;
    const int added = own == less || own == (greater | equal) ? -1 : 1;
    forms.push_back({relation_symbols[own ^ equal], negated, false, added});
  }
  const std::string_view text = operator_text(site);
  const std::string_view symbol = text.substr(0, text.size() > 1 && text[1] == '=' ? 2 : 1);
  const auto found = std::ranges::find(forms, symbol, &ComparisonForm::symbol);
  ComparisonForm form = found == forms.end() ? forms.front() : *found;
  // A number that stands alone as a condition.
  if (form.symbol == "==" && !site.source.empty() && !has_word(site.source, "=="))
    form = forms.back();
  // With its constant first, `0 < x` has become `x > 0`, or its opposite.
  if (second_is_constant && !symbol.empty() && (symbol[0] == '<' || symbol[0] == '>') &&
      number_at_end(site.source.substr(0, site.column - 1))) {
    const std::string mirrored = (symbol[0] == '<' ? ">" : "<") + std::string(symbol.substr(1));
    if (const auto other = std::ranges::find(forms, mirrored, &ComparisonForm::symbol);
        other != forms.end())
      form = {*std::ranges::find(relation_symbols, symbol), other->is_negated, true, other->added};
  }
  return form;
}

bool has_operator(const Site& site, std::string_view symbol) {
  return operator_text(site).starts_with(symbol);
}

bool has_number_first(const Site& site, std::string_view symbol, double number) {
  const auto is_it = [&](std::optional<double> written) {
    return written && static_cast<float>(*written) == static_cast<float>(number);
  };
  if (has_operator(site, symbol))
    return is_it(number_at_end(site.source.substr(0, site.column - 1)));
  bool is_first = false;
  for (std::size_t at = site.source.find(symbol); at != std::string_view::npos;
       at = site.source.find(symbol, at + 1)) {
    if (is_it(number_at_start(site.source.substr(at + symbol.size())))) return false;
    is_first = is_first || is_it(number_at_end(site.source.substr(0, at)));
  }
  return is_first;
}

std::optional<ReducedOperation> find_reduced(const WalkRecord& record, NodeId node, int lane) {
  const ValueGraph& graph = record.graph;
  const Site& site = record.code[graph[node].site];
  const char symbol = reduced_symbol(site);
  if (symbol == 0 || is_shared_rounding(record, node, lane)) return std::nullopt;
  OperatorGroup group;
  collect_group(record, site, node, lane, 0, group);
  // A remainder may also use the quotient of another line.
  if (symbol == '%' && site.instruction.op == Op::subtract)
    group.operands = {graph.input(node, 0, lane)};
  if (group.operands.size() != 1) return std::nullopt;
  const NodeId operand = *group.operands.begin();
  const int size = bytes_of(graph[node].type);
  const std::string_view text = operator_text(site).substr(1);
  const double written = number_at_start(text.substr(text.starts_with('=') ? 1 : 0)).value_or(0);
  for (const std::int64_t constant : {written < 1e18 ? static_cast<std::int64_t>(written) : 0,
                                      constant_of(group, symbol, size)}) {
    if (constant <= 0) continue;
    const auto gives_it = [&](auto value) {
      const auto by = static_cast<decltype(value)>(constant);
      const std::uint64_t result = symbol == '*'   ? static_cast<std::uint64_t>(value) * constant
                                   : symbol == '/' ? value / by
                                                   : value % by;
      return low_bytes(result, size) == graph.bits(node, lane);
    };
    if (gives_it(signed_bits(graph, operand, lane)) || gives_it(graph.bits(operand, lane)))
      return ReducedOperation{operand, symbol, constant};
  }
  return std::nullopt;
}

}  // namespace warpwalk::ptx::walk
