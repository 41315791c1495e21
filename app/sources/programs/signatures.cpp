// Reads the words around each __global__.
#include "app/sources/programs/signatures.hpp"

#include <algorithm>
#include <span>

#include "app/sources/code/bare_code.hpp"

namespace warpwalk {
namespace {

using WordSpan = std::span<const std::string_view>;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// The index of the bracket that closes the one at `open`, or the size if none does.
std::size_t closing(WordSpan words, std::size_t open, std::string_view closer) {
  int depth = 0;
  for (std::size_t at = open; at < words.size(); ++at) {
    depth += words[at] == words[open] ? 1 : words[at] == closer ? -1 : 0;
    if (depth == 0) return at;
  }
  return words.size();
}

KernelParameter parameter_from(WordSpan words) {
  KernelParameter parameter;
  for (std::size_t at = 0; at < words.size() && words[at] != "="; ++at) {
    const std::string_view word = words[at];
    if (word == "*" || word == "[") {
      ++parameter.pointers;
      if (word == "[") at = closing(words, at, "]");
    } else if (word == "const") {
      parameter.is_const |= parameter.pointers == 0;
    } else if (!is_among(word, {"volatile", "__restrict__", "__restrict", "__grid_constant__", "&",
                                "(", ")"})) {
      parameter.type.emplace_back(word);
    }
  }
  std::vector<std::string>& type = parameter.type;
  if (type.size() > 1 && is_name_letter(type.back().front()) && type[type.size() - 2] != ":" &&
      !is_among(type.back(), {"int", "long", "short", "char", "double"})) {
    parameter.name = type.back();
    type.pop_back();
  }
  return parameter;
}

std::vector<KernelParameter> parameters_from(WordSpan words) {
  std::vector<KernelParameter> parameters;
  if (words.empty() || (words.size() == 1 && words[0] == "void")) return parameters;
  int depth = 0;
  for (std::size_t first = 0, at = 0; at <= words.size(); ++at) {
    if (at == words.size() || (depth == 0 && words[at] == ",")) {
      parameters.push_back(parameter_from(words.subspan(first, at - first)));
      first = at + 1;
    } else {
      depth += is_among(words[at], {"<", "("}) ? 1 : is_among(words[at], {">", ")"}) ? -1 : 0;
    }
  }
  return parameters;
}

/// `words` begin with the declaration, and its __global__ is at `global`. The name is empty if it
/// is not a definition.
KernelSignature signature_from(WordSpan words, std::size_t global) {
  KernelSignature kernel{};
  const auto head = std::ranges::find(words.first(global), "template") - words.begin();
  if (head + 1 < static_cast<std::ptrdiff_t>(global) && words[head + 1] == "<") {
    const std::size_t end = std::min(closing(words, head + 1, ">"), global);
    if (end <= static_cast<std::size_t>(head) + 2) return kernel;  // A specialization.
    kernel.template_parameters = parameters_from(words.subspan(head + 2, end - head - 2));
  }
  std::size_t open = global;
  for (; open < words.size() && (words[open] != "(" || words[open - 1].starts_with("__")); ++open) {
    if (words[open] == "(") open = closing(words, open, ")");
  }
  const std::size_t body = open < words.size() ? closing(words, open, ")") + 1 : open;
  if (body >= words.size() || words[body] != "{") return kernel;
  kernel.name = words[open - 1];
  kernel.parameters = parameters_from(words.subspan(open + 1, body - open - 2));
  const WordSpan inside = words.subspan(body, closing(words, body, "}") - body);
  kernel.body.assign(inside.begin(), inside.end());
  return kernel;
}

}  // namespace

std::vector<KernelSignature> kernels_in(const SourceFile& file) {
  const std::string code = bare_code(file);
  const std::vector<std::string_view> words = words_of(code);
  std::vector<KernelSignature> kernels;
  std::vector<std::string> scopes = {""};  // For each open brace, the prefix of the names in it.
  for (std::size_t first = 0, at = 0; at < words.size(); ++at) {
    if (words[at] == "{") {
      std::string name;
      const auto before = WordSpan(words).subspan(first, at - first);
      for (auto word = std::ranges::find(before, "namespace"); word != before.end(); ++word) {
        name += *word;
        if (*word == "namespace") name.clear();
      }
      scopes.push_back(scopes.back() + name + (name.empty() ? "" : "::"));
    }
    if (words[at] == "}" && scopes.size() > 1) scopes.pop_back();
    if (is_among(words[at], {"{", "}", ";"})) first = at + 1;
    if (words[at] != "__global__") continue;
    KernelSignature kernel = signature_from(WordSpan(words).subspan(first), at - first);
    if (kernel.name.empty()) continue;
    kernel.name.insert(0, scopes.back());
    kernel.line = line_of(code, words[at]);
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

}  // namespace warpwalk
