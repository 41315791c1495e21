// Reads --kernels and --launches, and applies them.
#include "gpu/capture/format/selection.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "gpu/base/error.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk::format {
namespace {

/// "scale" of "void tools::scale<float>(float*)".
std::string bare_name(std::string_view declaration) {
  std::string name;
  int depth = 0;
  for (const char c : declaration) {
    depth += c == '<' || c == '(';
    if (depth == 0 && (c == ' ' || c == ':'))
      name.clear();
    else if (depth == 0)
      name += c;
    depth -= c == '>' || c == ')';
  }
  return name;
}

}  // namespace

Selection::Selection(const std::string& kernels, const std::string& launches)
    : has_pattern_(!kernels.empty()) {
  if (!launches.empty()) {
    const std::size_t dots = launches.find("..");
    const std::string from = launches.substr(0, dots);
    const std::string to = dots == launches.npos ? from : launches.substr(dots + 2);
    if (!from.empty()) first_ = parse_index(from).value_or(-1);
    if (!to.empty()) last_ = parse_index(to).value_or(-1);
    if (first_ < 0 || last_ < first_ || last_ == 0)
      throw BadInput(fmt::format(
          "--launches {} is not a range of launches. They count from 1: write 3..5, 3.. or 3.",
          launches));
  }
  if (const int error = regcomp(&pattern_, kernels.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 100> cause{};
    regerror(error, &pattern_, cause.data(), cause.size());
    throw BadInput(fmt::format("--kernels {}: {}. Write a regular expression, as for grep -E.",
                               kernels, cause.data()));
  }
}

Selection::~Selection() { regfree(&pattern_); }

bool Selection::matches(const std::string& mangled) const {
  const auto is_in = [&](const char* name) { return regexec(&pattern_, name, 0, nullptr, 0) == 0; };
  if (is_in(mangled.c_str())) return true;
  if (!mangled.starts_with("_Z")) return false;
  const std::unique_ptr<char, void (*)(void*)> declaration(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return declaration && (is_in(declaration.get()) || is_in(bare_name(declaration.get()).c_str()));
}

bool Selection::keep_next() {
  ++count_;
  return count_ >= first_ && !is_over();
}

}  // namespace warpwalk::format
