// Demangles names, and drops what qualifies them.
#include "gpu/ptx/debug/names.hpp"

#include <cxxabi.h>
#include <dwarf.h>

#include <cstdlib>
#include <memory>

namespace warpwalk::ptx {
namespace {

std::string demangled(std::string_view symbol) {
  constexpr std::size_t longest_mangled = 1000;
  std::string name(symbol.substr(0, longest_mangled));
  if (name.starts_with("_Z")) {
    const std::unique_ptr<char, decltype(&std::free)> plain(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
    if (plain != nullptr) name = plain.get();
  }
  return name;
}

/// Drops the scopes, a function's result and parameters, and the arguments of templates.
std::string unqualified(std::string_view name) {
  std::string kept;
  int nesting = 0;
  for (const char& c : name) {
    if (c == '<' || c == '(') ++nesting;
    if (nesting == 0 && c == ' ' && name.find('(') != std::string_view::npos) {
      if (name.find_first_of("(:", &c - name.data()) == std::string_view::npos) break;
      kept.clear();
      continue;
    }
    if (nesting == 0) kept += c > ' ' && c <= '~' ? c : '_';
    if (nesting == 0 && c == ':') kept.clear();
    if (nesting > 0 && (c == '>' || c == ')')) --nesting;
  }
  return kept.substr(0, longest_name);
}

}  // namespace

std::string declared_name(DebugEntry entry) {
  return unqualified(demangled(entry.text(DW_AT_name)));
}

std::string function_name(std::string_view name) {
  const std::string plain = demangled(name);
  for (const std::string_view special : {"operator()", "operator[]", "operator<"}) {
    if (plain.find(special) != std::string::npos && unqualified(plain).starts_with("operator"))
      return std::string(special);
  }
  const std::string kept = unqualified(plain);
  return kept.empty() ? "function" : kept;
}

}  // namespace warpwalk::ptx
