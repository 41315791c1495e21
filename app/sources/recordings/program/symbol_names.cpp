// Reads names as the Itanium C++ ABI mangles them.
#include "app/sources/recordings/program/symbol_names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <utility>

#include "app/sources/shown_as.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

/// Removes "6a_tile" from the front of `rest`, and returns "a_tile". Empty if there is none.
std::string_view take_identifier(std::string_view& rest) {
  std::size_t length = 0;
  const std::size_t digits =
      std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr - rest.data();
  if (length > rest.size() - digits) return {};
  const std::string_view identifier = rest.substr(digits, length);
  rest.remove_prefix(digits + length);
  return identifier;
}

/// A function's static variable follows the function's name and an E, and may have a number.
std::string_view local_name(std::string_view symbol) {
  for (std::size_t at = symbol.rfind('E'); at != symbol.npos && at > 0;
       at = symbol.rfind('E', at - 1)) {
    std::string_view rest = symbol.substr(at + 1);
    const std::string_view name = take_identifier(rest);
    if (!name.empty() && rest.find_first_not_of("_$0123456789") == rest.npos) return name;
  }
  return symbol;
}

std::string_view last_identifier(std::string_view symbol) {
  std::string_view rest = symbol.substr(2);
  const bool is_nested = rest.starts_with('N');
  rest.remove_prefix(is_nested ? 1 : 0);
  std::string_view last = symbol;
  do {
    rest.remove_prefix(rest.starts_with("St") ? 2 : rest.starts_with('L') ? 1 : 0);
    const std::string_view name = take_identifier(rest);
    if (name.empty()) break;
    last = name;
  } while (is_nested);
  return last;
}

std::optional<CellType> cell_type_in_cpp(std::string_view name) {
  // clang-format off
  constexpr std::array<std::pair<std::string_view, Scalar>, 26> scalars = {{
      {"float", Scalar::f32}, {"double", Scalar::f64}, {"bool", Scalar::boolean},
      {"int", Scalar::i32}, {"unsigned int", Scalar::u32}, {"uint", Scalar::u32},
      {"long", Scalar::i64}, {"unsigned long", Scalar::u64}, {"ulong", Scalar::u64},
      {"long long", Scalar::i64}, {"unsigned long long", Scalar::u64},
      {"longlong", Scalar::i64}, {"ulonglong", Scalar::u64},
      {"short", Scalar::i16}, {"unsigned short", Scalar::u16}, {"ushort", Scalar::u16},
      {"char", Scalar::i8}, {"signed char", Scalar::i8},
      {"unsigned char", Scalar::u8}, {"uchar", Scalar::u8},
      {"__half", Scalar::f16}, {"c10::Half", Scalar::f16}, {"_Float16", Scalar::f16},
      {"__nv_bfloat16", Scalar::bf16}, {"c10::BFloat16", Scalar::bf16}, {"__bf16", Scalar::bf16}}};
  // clang-format on
  for (const auto& [spelling, scalar] : scalars) {
    if (name == spelling) return number_type(scalar);
    if (name.size() == spelling.size() + 1 && name.starts_with(spelling) && name.back() >= '2' &&
        name.back() <= '4')
      return vector_type(scalar, name.back() - '0');
  }
  return std::nullopt;
}

std::optional<CellType> pointee_of(std::string_view parameter) {
  const std::size_t star = parameter.find('*');
  if (star == parameter.npos || star != parameter.rfind('*')) return std::nullopt;
  std::string_view pointee = trim(parameter.substr(0, star));
  for (const std::string_view qualifier : {" volatile", " const"})
    pointee.remove_suffix(pointee.ends_with(qualifier) ? qualifier.size() : 0);
  return cell_type_in_cpp(pointee);
}

struct NameParts {
  std::vector<std::string_view> identifiers;
  std::string type_codes;
};

/// It does not demangle, which can take exponential time.
NameParts parts_of_name(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return {{symbol}};
  NameParts parts;
  for (std::string_view rest = symbol; !rest.empty();) {
    // A literal, such as Li128E, or a reference to an earlier part, such as S1_, has other digits.
    const std::size_t end = rest.find_first_not_of("0123456789", rest[0] == 'L' ? 2 : 1);
    if (end != rest.npos && ((rest[0] == 'L' && rest[end] == 'E') || rest[end] == '_') &&
        std::isdigit(static_cast<unsigned char>(rest[0])) == 0) {
      if (rest[0] != 'L') parts.type_codes += rest[0];
      rest.remove_prefix(end + 1);
    } else if (const std::string_view name = take_identifier(rest); !name.empty()) {
      parts.identifiers.push_back(name);
    } else if (!rest.empty()) {
      parts.type_codes += rest[0];
      rest.remove_prefix(1);
    }
  }
  return parts;
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

}  // namespace

std::optional<Scalar> float_in_name(std::string_view symbol) {
  const NameParts parts = parts_of_name(symbol);
  const auto names = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(parts.identifiers, [&](auto name) { return has_any(name, words); });
  };
  if (names({"copy_kernel", "Cast", "Compare"})) return std::nullopt;
  if (names({"BFloat16", "bfloat16", "_bf16"})) return Scalar::bf16;
  if (names({"Half", "__half", "_f16", "_fp16", "_float16", "hgemm", "_hsh_"})) return Scalar::f16;
  if (has_any(parts.type_codes, {"f"}) || names({"_f32", "_float32", "sgemm"})) return Scalar::f32;
  if (names({"_f64", "_float64", "dgemm"}) || has_any(parts.type_codes, {"IdE", "Ud", "ldE"}))
    return Scalar::f64;
  return std::nullopt;
}

std::string operation_in_name(std::string_view symbol) {
  const std::string own = unqualified_name(symbol);
  if (!has_any(own, {"elementwise", "reduce_kernel", "static_kernel", "Kernel2"})) return "";
  std::string_view found;
  for (const std::string_view name : parts_of_name(symbol).identifiers) {
    if (name.starts_with("gpu_kernel") || name.ends_with("naryFunctor") || name == "functor" ||
        !has_any(name, {"unctor", "KernelImpl", "kernel_cuda", "kernel_impl", "launch_", "Ops",
                        "cutlass_", "__uninitialized", "__tabulate"}))
      continue;
    found = name;
    break;
  }
  return std::string(found.substr(0, 80));
}

std::string unqualified_name(std::string_view symbol) {
  constexpr std::size_t longest = 80;
  const std::string_view name = symbol.starts_with("_ZZ")  ? local_name(symbol)
                                : symbol.starts_with("_Z") ? last_identifier(symbol)
                                                           : symbol;
  return std::string(name.substr(0, longest));
}

std::vector<std::optional<CellType>> pointees_in_signature(const std::string& symbol) {
  // The demangled text can grow exponentially with the name's length.
  constexpr std::size_t longest = 192;
  if (!symbol.starts_with("_Z") || symbol.size() > longest) return {};
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::string_view text = demangled != nullptr ? demangled.get() : "";
  if (!text.ends_with(')')) return {};
  std::vector<std::optional<CellType>> pointees;
  int depth = 0;
  for (std::size_t end = text.size() - 1, at = end; at-- > 0;) {
    const char letter = text[at];
    if (depth == 0 && (letter == ',' || letter == '(')) {
      pointees.insert(pointees.begin(), pointee_of(text.substr(at + 1, end - at - 1)));
      if (letter == '(') return pointees;
      end = at;
    }
    depth += letter == ')' || letter == '>' ? 1 : letter == '(' || letter == '<' ? -1 : 0;
  }
  return {};
}

}  // namespace warpwalk
